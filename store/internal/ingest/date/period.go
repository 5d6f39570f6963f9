package date

// MonthOf returns the month that a word names, in any case and language, or 0.
func MonthOf(word string) int {
	month, _ := lookUp([]byte(word))
	return month
}
