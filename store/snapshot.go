package store

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"reckon/store/internal/advice"
	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
	"reckon/store/internal/exec"
	"reckon/store/internal/failure"
	"reckon/store/internal/ingest"
	"reckon/store/internal/shape"
	"reckon/store/plan"
	"reckon/store/table"
)

// An explorer finds out about the values in the datasets of one snapshot.
type explorer interface {
	advice.Facts
	Profile(ctx context.Context, d *table.Dataset, columns []*table.Column) (*table.Profile, error)
	Find(
		ctx context.Context, text string, in table.Datasets, limit int,
	) (matches []table.Match, notices []string, err error)
}

// A Snapshot is the data as it was at one moment. It is safe for concurrent use.
type Snapshot struct {
	executor *exec.Executor
	explorer explorer
	advisor  advice.Advisor
	datasets table.Datasets
	config   *config.Config
	problems []table.Problem
	notices  []table.Notice
	failed   map[string]error // why each dataset that has a file or a definition is absent
	err      error            // why there is no data to show

	maxRows    int
	users      int      // guarded by the store's mutex
	keys       sync.Map // from a join's *table.Column key to the error that it repeats a value, or nil
	facts      sync.Map // from the SQL of an Inquiry's Fact to its rows
	keysByName func() keyIndex
}

// newSnapshot puts together a snapshot of shaped data, to which it applies the other settings.
func newSnapshot(data *shape.Data, settings *config.Config, x *exec.Executor, e explorer) *Snapshot {
	datasets := data.Datasets
	misfits, doubts := settings.Apply(datasets)
	index := doubt.NewIndex(datasets, markSaved(datasets, slices.Concat(data.Doubts, doubts), settings))
	return &Snapshot{
		executor: x, explorer: e, datasets: datasets, config: settings,
		problems: slices.Concat(data.Problems, misfits), failed: data.Failed,
		advisor: advice.Advisor{
			Dialect: x.Rules.Dialect, Datasets: datasets, Doubts: index, Facts: e,
			Config: settings, Memory: &advice.Memory{},
		},
		keysByName: sync.OnceValue(func() keyIndex { return indexKeys(datasets) }),
	}
}

// Datasets returns the datasets, ordered by name. They must not be changed.
func (s *Snapshot) Datasets() table.Datasets { return s.datasets }

// Dataset returns the dataset of that name, ignoring case, or an error that says why there is none.
func (s *Snapshot) Dataset(name string) (*table.Dataset, error) {
	d, err := s.datasets.Find(name)
	if err != nil {
		return nil, s.whyAbsent(name, err)
	}
	return d, nil
}

// whyAbsent returns the error for an unknown dataset. If an unreadable file is or may be the cause, it says so.
func (s *Snapshot) whyAbsent(name string, unknown error) error {
	if why := s.failed[strings.ToLower(name)]; why != nil {
		return why
	}
	for _, p := range s.problems {
		if ingest.IsDatabase(p.File) && p.Err != nil {
			text := unknown.Error() + " It may be in a database that could not be read: " + p.Reason
			return failure.New(text, unknown, p.Err)
		}
	}
	return unknown
}

// About returns what the settings say of the data as a whole, or "", and whether that comes from reckon.saved.yaml.
func (s *Snapshot) About() (text string, isSaved bool) {
	return s.config.About, s.config.IsSaved("about")
}

// Notices returns what to know about the data as a whole, such as files that were passed over.
// They must not be changed.
func (s *Snapshot) Notices() []table.Notice {
	notices := slices.Clip(s.notices)
	for _, d := range s.config.LeftOut() {
		notices = append(notices, table.Notice{Text: d.String()})
	}
	return notices
}

// Calendar returns the calendar of reckon.yaml.
// If that has a mistake, the error says which, and no period may depend on it.
func (s *Snapshot) Calendar() (plan.Calendar, error) {
	if fault := s.config.Calendar.Fault; fault != "" {
		return plan.Calendar{}, errors.New(fault)
	}
	return plan.Calendar(s.config.Calendar), nil
}

// MaxRows returns the row cap.
func (s *Snapshot) MaxRows() int { return s.maxRows }

// Problems returns the files and table settings that could not be used.
func (s *Snapshot) Problems(ctx context.Context) []table.Problem {
	return attributed(slices.Concat(s.problems, s.joinProblems(ctx)))
}

// Find returns the stored values that contain the text or are close to it, best first.
func (s *Snapshot) Find(
	ctx context.Context, text string, in table.Datasets, limit int,
) (matches []table.Match, notices []string, err error) {
	matches, notices, err = s.explorer.Find(ctx, text, in, limit)
	return matches, append(doubt.Notices(s.config.LeftOut()), notices...), err
}
