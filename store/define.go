package store

import (
	"context"
	"errors"

	"reckon/store/internal/config"
	"reckon/store/internal/folder"
)

// A Change is what some definitions do to one table or KPI, or to another key of the top level, such as about.
type Change struct {
	Part string   // the key of the top level, such as tables or kpis
	Name string   // of the table or KPI, and otherwise Part
	Sets bool     // it does more than remove keys
	Keys []string // of the table or KPI, that it sets or removes
	Had  []string // that were saved before
}

// A Trial is the data with and without some new definitions. It is valid until the function that receives it returns.
type Trial struct {
	Before, After *Snapshot
	Path          string // of reckon.saved.yaml
	Changes       []Change
	Replaced      string // what the changed keys held before, as YAML; or ""
}

// Define merges a text in the format of reckon.yaml into reckon.saved.yaml, key by key. A key that is null is removed.
// It first loads the data with the result, and calls judge with a context that ends at the time limit.
// The file is written only if judge returns true, and then the next View sees the definitions.
// If someone else changes the file meanwhile, all of that starts again.
func (s *Store) Define(
	ctx context.Context, text string, judge func(context.Context, *Trial) (save bool, err error),
) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.life, func() { cancel(errClosed) })()
	return s.defining.with(ctx, func() error {
		for {
			if err := s.defineOnce(ctx, text, judge); !errors.Is(err, folder.ErrSavedChanged) {
				return err
			}
		}
	})
}

// An attempt is one try at saving a text.
type attempt struct {
	Trial
	old  config.SavedFile
	text string // of the whole new file
	keep func() // has the source reuse what the trial read
}

func (s *Store) defineOnce(ctx context.Context, text string, judge func(context.Context, *Trial) (bool, error)) error {
	a := &attempt{}
	defer func() {
		for _, snapshot := range []*Snapshot{a.Before, a.After} {
			if snapshot != nil {
				s.release(snapshot)
			}
		}
	}()
	if err := s.busy.with(ctx, func() error { return s.begin(ctx, a, text) }); err != nil {
		return err
	}
	var save bool
	err := s.limited(ctx, func(ctx context.Context) (err error) {
		save, err = judge(ctx, &a.Trial)
		return err
	})
	if err != nil || !save {
		return err
	}
	return s.busy.with(ctx, func() error {
		ctx, cancel := context.WithTimeout(ctx, s.options.Timeout)
		defer cancel()
		err := folder.Save(ctx, a.old, a.text)
		if err == nil {
			a.keep()
			s.reload()
		}
		return err
	})
}

// begin loads the data as it is and as it would be with the text.
// The caller holds the busy gate, and releases the snapshots.
func (s *Store) begin(ctx context.Context, a *attempt, text string) (err error) {
	if s.source.savedFile().Path == "" {
		return errors.New("This data has no folder in which to save definitions.")
	}
	if s.source.changed() || !folder.IsCurrent(s.source.savedFile()) {
		s.reload()
	}
	a.Before, err = s.acquire(ctx)
	if err != nil {
		return err
	}
	if a.Before.err != nil {
		return &UnavailableError{a.Before.err, a.Before.problems}
	}
	a.old = s.source.savedFile()
	edit, err := a.old.Edit(text)
	if err != nil {
		return err
	}
	a.Path, a.Replaced, a.text = a.old.Path, edit.Replaced, edit.Text
	for _, change := range edit.Changes {
		a.Changes = append(a.Changes, Change(change))
	}
	a.After, a.keep = s.source.try(ctx, edit.Text)
	a.After.users, a.After.maxRows = 1, s.options.MaxRows
	return a.After.err
}
