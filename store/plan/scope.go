package plan

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"reckon/store/table"
)

// maxHops is how many joins a column's name may follow.
const maxHops = 4

// A Scope resolves the names in a question about one dataset.
type Scope struct {
	Datasets table.Datasets
	Dataset  *table.Dataset
}

// Field resolves "revenue", "orders.revenue" or "regions.manager", ignoring case.
// Where two joins lead to one dataset, the joining column tells them apart: "origin.city".
func (s Scope) Field(name string) (Field, error) {
	column, unknown := s.Dataset.Column(name)
	if unknown == nil {
		return Field{Column: column}, nil
	}
	for at, r := range name {
		if r != '.' {
			continue
		}
		prefix, rest := name[:at], name[at+1:]
		if strings.EqualFold(prefix, s.Dataset.Name) {
			column, err := s.Dataset.Column(rest)
			return Field{Column: column}, err
		}
		path, err := s.path(prefix)
		if err != nil {
			return Field{}, err
		}
		if path != nil {
			column, err := path[len(path)-1].To.Column(rest)
			return Field{Via: path, Column: column}, err
		}
	}
	var joinedNames []string
	for _, path := range s.Paths() {
		joined := path[len(path)-1].To
		if column, err := joined.Column(name); err == nil {
			prefix := joined.Name
			if _, err := s.path(prefix); err != nil { // it is joined in more than one way
				prefix = path[len(path)-1].From.Name
			}
			joinedNames = append(joinedNames, strconv.Quote(prefix+"."+column.Name))
		}
	}
	if joinedNames != nil {
		return Field{}, fmt.Errorf("Unknown column %q in %s. For the joined column, write %s.", name, s.Dataset.Name, strings.Join(joinedNames, " or "))
	}
	return Field{}, unknown
}

// path returns the shortest chain of joins that the prefix names, or nil.
func (s Scope) path(prefix string) (Path, error) {
	var found []Path
	for _, path := range s.Paths() {
		last := path[len(path)-1]
		named := strings.EqualFold(last.To.Name, prefix) || strings.EqualFold(last.From.Name, prefix)
		if named && (found == nil || len(path) == len(found[0])) {
			found = append(found, path)
		}
	}
	switch len(found) {
	case 0:
		if other, err := s.Datasets.Find(prefix); err == nil {
			return nil, fmt.Errorf("%s is not joined to %s. Use run_select, or declare the join in reckon.yaml: tables: {%[1]s: {joins: {COLUMN: %[2]s.KEY}}}",
				s.Dataset.Name, other.Name)
		}
		return nil, nil
	case 1:
		return found[0], nil
	default:
		a, b := found[0][len(found[0])-1].From.Name, found[1][len(found[1])-1].From.Name
		return nil, fmt.Errorf("%s is joined in more than one way. Put the joining column before the dot in its place: %q or %q.", prefix, a, b)
	}
}

// Paths returns the chains of joins that lead from the dataset, shortest first.
// A dataset is left only by the first path that reaches it.
func (s Scope) Paths() []Path {
	paths := []Path{nil}
	left := map[*table.Dataset]bool{}
	for i := 0; i < len(paths); i++ {
		from := s.Dataset
		if n := len(paths[i]); n > 0 {
			from = paths[i][n-1].To
		}
		if left[from] || len(paths[i]) == maxHops {
			continue
		}
		left[from] = true
		for _, join := range from.Joins {
			if hop, err := s.hop(from, join); err == nil {
				paths = append(paths, append(slices.Clip(paths[i]), hop))
			}
		}
	}
	return paths[1:]
}

func (s Scope) hop(from *table.Dataset, join table.Join) (Hop, error) {
	to, err := s.Datasets.Find(join.Dataset)
	if err != nil {
		return Hop{}, err
	}
	column, columnErr := from.Column(join.Column)
	key, keyErr := to.Column(join.Key)
	return Hop{From: column, To: to, Key: key}, errors.Join(columnErr, keyErr)
}

// Columns resolves names into outputs. A joined column loses its prefix unless
// its name would then clash with another, or with one of taken.
func (s Scope) Columns(names, taken []string) ([]Output, error) {
	var outputs []Output
	var written []string
	for _, name := range names {
		f, err := s.Field(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(outputs, func(o Output) bool { return f.Equal(o.Expr.(Field)) }) {
			outputs, written = append(outputs, Output{f.Column.Name, f}), append(written, name)
		}
	}
	uses := map[string]int{}
	for _, name := range slices.Concat(Plan{Keys: outputs}.Names(), taken) {
		uses[strings.ToLower(name)]++
	}
	for i, o := range outputs {
		switch f := o.Expr.(Field); {
		case len(f.Via) > 0 && uses[strings.ToLower(o.Name)] > 1:
			outputs[i].Name = written[i]
		case slices.ContainsFunc(taken, func(name string) bool { return strings.EqualFold(name, o.Name) }):
			outputs[i].Name = s.Dataset.Name + "." + o.Name
		}
	}
	return outputs, nil
}

// Aggregate checks that the function can be applied to the field.
func (f Field) Aggregate(function Function) (Aggregate, error) {
	switch kind := f.Column.Type; {
	case function == Count || function == CountDistinct || kind == table.Number:
	case kind == table.Date && (function == Min || function == Max):
	case kind == table.Date:
		return Aggregate{}, fmt.Errorf("%q holds dates, so it has no %s. Use min, max, count or count_distinct.", f.Column.Name, function)
	default:
		return Aggregate{}, f.isText("it has no " + string(function) + ". Use count or count_distinct")
	}
	return Aggregate{Func: function, Of: f}, nil
}

// isText explains a refusal, with whatever the import knows about why the column is text.
func (f Field) isText(consequence string) error {
	sentence := fmt.Sprintf("%q is text, so %s.", f.Column.Name, consequence)
	why := cmp.Or(strings.Join(f.Column.Doubts, " "), "If it is empty but meant for numbers or dates, give it a type in reckon.yaml.")
	return errors.New(sentence + " " + why)
}
