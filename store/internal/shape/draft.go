package shape

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/table"
)

// A draft is a dataset while it is being shaped. A computed column is among its columns before it has values.
type draft struct {
	*table.Dataset
	settings config.Table
	bySQL    bool

	computed map[string]string        // the key in the settings of each computed column, by its name in lower case
	stored   int                      // how many of the columns were there before any was computed
	ownJoins []table.Join             // those that it came with. Until the end, Joins also has the declared ones
	doubts   map[string][]doubt.Doubt // by the name of their column; "" for the dataset's
	needs    []need

	err   error // why it is left out, with the line at fault
	cause error // the first fault that led to that, which may be another dataset's
}

// A need is another dataset that the step at path reads.
type need struct {
	path string
	on   *draft
}

// leftOutError says that a dataset is not served.
type leftOutError struct {
	name       string
	err, cause error
}

func (e *leftOutError) Error() string { return fmt.Sprintf("%s is left out. %s", e.name, e.err) }
func (e *leftOutError) Unwrap() error { return e.err }

// leftOut returns why the draft is not served, or nil.
func (d *draft) leftOut() error {
	if d.err == nil {
		return nil
	}
	return &leftOutError{d.Name, d.err, d.cause}
}

// fail notes the draft's first fault. err may be nil.
func (d *draft) fail(path string, err error) {
	if err == nil || d.err != nil {
		return
	}
	// Only the first fault of a chain is repeated, so that messages do not grow along it.
	if other, ok := errors.AsType[*leftOutError](err); ok {
		d.err = d.settings.Wrap(path, fmt.Errorf("It needs %s, which is left out too. %w", other.name, other.cause))
		d.cause = other.cause
		return
	}
	d.err = d.settings.Wrap(path, err)
	d.cause = d.err
}

// startDrafts returns a draft of each dataset, with those that sql is to make, ordered by name.
func (s *shaper) startDrafts() []*draft {
	s.drafts = map[string]*draft{}
	var all []*draft
	add := func(d *table.Dataset) *draft {
		added := &draft{Dataset: d, ownJoins: d.Joins, doubts: map[string][]doubt.Doubt{}}
		s.drafts[fold(d.Name)] = added
		all = append(all, added)
		return added
	}
	for _, d := range s.Datasets {
		add(d)
	}
	for _, t := range s.config.Tables {
		t.Calendar = s.config.Calendar
		d := s.drafts[fold(t.Name)]
		isTaken := d != nil || s.Failed[fold(t.Name)] != nil
		if d == nil && t.SQL == "" {
			continue
		} else if d == nil {
			d = add(&table.Dataset{Name: fold(t.Name)})
		}
		d.settings, d.bySQL = t, t.SQL != ""
		if d.bySQL {
			d.fail("sql", checkMadeBySQL(t, isTaken))
		}
	}
	for _, raised := range s.Doubts {
		if d := s.drafts[fold(raised.Dataset)]; d != nil {
			d.doubts[raised.Column] = append(d.doubts[raised.Column], raised)
		}
	}
	slices.SortFunc(all, func(a, b *draft) int { return cmp.Compare(a.Name, b.Name) })
	s.Datasets = nil
	for _, d := range all {
		s.Datasets = append(s.Datasets, d.Dataset)
		d.Joins = config.WithBuiltInJoins(d.Name, s.config.Joins(d.Dataset))
		for i := range d.Columns {
			d.setDoubts(&d.Columns[i], d.doubts[d.Columns[i].Name])
		}
	}
	for _, d := range all {
		s.addJoinColumns(d)
	}
	return all
}

var plainName = regexp.MustCompile(`^[\pL\pN\pM_]+$`)

func checkMadeBySQL(t config.Table, nameIsTaken bool) error {
	if nameIsTaken {
		return errors.New("sql makes a new dataset, but there is already one of this name. " +
			"Give the new one another name, or change this one with where and columns.")
	}
	if !plainName.MatchString(t.Name) || strings.HasPrefix(fold(t.Name), "sqlite_") {
		return errors.New("The name of a sql dataset takes only letters, digits and underscores, " +
			"and cannot start with sqlite_. Rename it.")
	}
	if keys := t.FileKeys(); keys != nil {
		return fmt.Errorf("%s applies to files, and this dataset is made by sql. Remove one of the two.", keys[0])
	}
	return nil
}

// addJoinColumns gives placeholder columns, for both ends of d's joins, to the sql datasets that are not made yet.
// An expression that follows such a join can then be bound, which in turn has the dataset made.
func (s *shaper) addJoinColumns(d *draft) {
	add := func(d *draft, column string) {
		if d != nil && d.err == nil && d.bySQL {
			d.Columns = append(d.Columns, table.Column{Name: column})
		}
	}
	for _, join := range d.Joins {
		add(d, join.Column)
		add(s.drafts[fold(join.Dataset)], join.Key)
	}
}

// declare adds the computed columns, except for those that replace a column of the same name.
func (d *draft) declare() error {
	d.stored, d.computed = len(d.Columns), map[string]string{}
	d.Columns = slices.Clip(d.Columns)
	for _, name := range d.settings.Computed() {
		if len(d.Columns) == grid.MaxColumns {
			return errors.New("With its computed columns, the dataset passes the limit of 2,000 columns. Remove some.")
		}
		if d.settings.Columns[name].Hide {
			return fmt.Errorf("%.60q is hidden, so it cannot have a value. "+
				"Give the computed column another name.", name)
		}
		d.computed[fold(name)] = name
		if d.place(name) < 0 {
			d.Columns = append(d.Columns, table.Column{Name: name, Type: table.Number})
		}
	}
	return checkNames(d.ColumnNames()[d.stored:])
}

// checkNames refuses names that the columns of one dataset cannot have.
func checkNames(names []string) error {
	seen := map[string]bool{}
	for _, name := range names {
		if name == "" || strings.Contains(name, "\x00") {
			return fmt.Errorf("%.60q cannot be the name of a column. Give it another.", name)
		}
		if seen[fold(name)] {
			return fmt.Errorf("There would be two columns named %.60q. Give one of them another name.", name)
		}
		seen[fold(name)] = true
	}
	return nil
}

// place returns the index of the named column, or -1.
func (d *draft) place(name string) int {
	return slices.IndexFunc(d.Columns, func(c table.Column) bool { return fold(c.Name) == fold(name) })
}

// request returns what reckon.yaml says of the type of a column.
func (d *draft) request(column string) infer.Request {
	c := d.settings.Column(column)
	return infer.Request{
		Dataset: d.Name, Column: column, Calendar: d.settings.Calendar,
		Type: table.Type(c.Type), Dates: c.Dates, Decimal: c.Decimal,
	}
}

// requestBeforeValue is like request for a column that sql or unpivot makes.
// If the column also has a value, its type settings apply to that value, and are left out here.
func (d *draft) requestBeforeValue(column string) infer.Request {
	if d.settings.Column(column).Value != "" {
		return infer.Request{Dataset: d.Name, Column: column, Calendar: d.settings.Calendar}
	}
	return d.request(column)
}

// setDoubts makes the doubts those of one of the draft's columns. The binder's errors quote them.
func (d *draft) setDoubts(c *table.Column, doubts []doubt.Doubt) {
	d.doubts[c.Name], c.Doubts = doubts, doubt.Notices(doubts)
}

func withoutRepeats(doubts []doubt.Doubt) []doubt.Doubt {
	seen := map[doubt.Doubt]bool{}
	return slices.DeleteFunc(doubts, func(d doubt.Doubt) bool {
		repeat := seen[d]
		seen[d] = true
		return repeat
	})
}
