package advice

// Review and Explain with no recover, so that a test sees a panic.
var (
	BareReview  = Advisor.review
	BareExplain = Advisor.explain
)
