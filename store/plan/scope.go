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

const (
	maxHops  = 4 // joins that one step of a column's name may stand for
	maxSteps = 8 // of a column's name
	maxWays  = 8 // equally short paths to a dataset that are followed further
)

// A Scope resolves the names in a question about one dataset.
type Scope struct {
	Datasets table.Datasets
	Dataset  *table.Dataset
	Calendar Calendar // by which a filter reads FY2026
}

// Field resolves "revenue", "orders.revenue" or "regions.manager", ignoring case. A joined column goes by the
// shortest path to its dataset. Where several are as short, the name must say which: each step before the
// column is a joining column or a dataset, as in "origin.city" and "origin.countries.name".
func (s Scope) Field(name string) (Field, error) {
	column, unknown := s.Dataset.Column(name)
	if unknown == nil {
		return Field{Column: column}, nil
	}
	if f, isPath, err := s.follow(name, nil, 0); isPath {
		return f, err
	}
	var joinedNames []string
	for _, path := range s.Paths() {
		joined := path.end(s.Dataset)
		if column, err := joined.Column(name); err == nil && len(joinedNames) < maxWays {
			prefix := joined.Name
			if ways := s.shortest(prefix); len(ways) > 1 || !ways[0].Equal(path) {
				prefix = path.written()
			}
			joinedNames = append(joinedNames, strconv.Quote(prefix+"."+column.Name))
		}
	}
	if joinedNames != nil {
		return Field{}, fmt.Errorf("Unknown column %q in %s. For the joined column, write %s.",
			name, s.Dataset.Name, strings.Join(joinedNames, " or "))
	}
	return Field{}, unknown
}

// follow resolves the rest of a name, whose earlier steps have led along via.
// isPath is false if the rest does not start with a dataset or a joining column.
func (s Scope) follow(name string, via Path, steps int) (f Field, isPath bool, err error) {
	here := Scope{Datasets: s.Datasets, Dataset: via.end(s.Dataset)}
	for at, r := range name {
		if r != '.' || steps == maxSteps {
			continue
		}
		step, rest := name[:at], name[at+1:]
		ways := here.shortest(step)
		if steps == 0 && strings.EqualFold(step, s.Dataset.Name) {
			ways = []Path{nil}
		}
		if len(ways) > 1 {
			return f, true, ambiguous(step, rest, via, ways)
		}
		if len(ways) == 0 {
			if other, err := s.Datasets.Find(step); err == nil {
				return f, true, fmt.Errorf("%s is not joined to %s. Join them in SQL, or declare the join in "+
					"reckon.yaml: tables: {%[1]s: {joins: {COLUMN: %[2]s.KEY}}}", here.Dataset.Name, other.Name)
			}
			continue
		}
		via = slices.Concat(via, ways[0])
		column, unknown := via.end(s.Dataset).Column(rest)
		if unknown != nil {
			if f, isPath, err := s.follow(rest, via, steps+1); isPath {
				return f, true, err
			}
		}
		return Field{Via: via, Column: column}, true, unknown
	}
	return f, false, nil
}

func ambiguous(step, rest string, via Path, ways []Path) error {
	var names []string
	for _, way := range ways[:min(len(ways), maxWays)] {
		names = append(names, strconv.Quote(slices.Concat(via, way).written()+"."+rest))
	}
	return fmt.Errorf("%s is joined in more than one way. Say which by the joining columns: %s.",
		step, strings.Join(names, " or "))
}

// end returns the dataset that the path leads to from start.
func (p Path) end(start *table.Dataset) *table.Dataset {
	if len(p) == 0 {
		return start
	}
	return p[len(p)-1].To
}

// written returns the steps that name just this path: its joining columns.
func (p Path) written() string {
	var steps []string
	for _, hop := range p {
		steps = append(steps, hop.From.Name)
	}
	return strings.Join(steps, ".")
}

// shortest returns the paths with the fewest joins among those whose last join has that joining column,
// or leads to that dataset.
func (s Scope) shortest(step string) []Path {
	var byColumn, byDataset []Path
	hops := 0
	for _, path := range s.Paths() {
		if len(byColumn)+len(byDataset) > 0 && len(path) > hops {
			break
		}
		hops = len(path)
		if last := path[len(path)-1]; strings.EqualFold(last.From.Name, step) {
			byColumn = append(byColumn, path)
		} else if strings.EqualFold(last.To.Name, step) {
			byDataset = append(byDataset, path)
		}
	}
	// The dataset's own joining column wins over a dataset of the same name. Otherwise that join could not be named.
	if len(byColumn) == 1 && len(byColumn[0]) == 1 {
		return byColumn
	}
	return slices.Concat(byColumn, byDataset)
}

// Paths returns the chains of joins that lead from the dataset, shortest first.
// A dataset is left only by the shortest paths that reach it.
func (s Scope) Paths() []Path {
	type arrival struct{ hops, ways int }
	paths := []Path{nil}
	reached := map[*table.Dataset]arrival{}
	for i := 0; i < len(paths); i++ {
		path, from := paths[i], paths[i].end(s.Dataset)
		first := reached[from]
		if len(path) == maxHops || first.ways == maxWays || first.ways > 0 && first.hops < len(path) {
			continue
		}
		reached[from] = arrival{len(path), first.ways + 1}
		for _, join := range from.Joins {
			if hop, err := s.hop(from, join); err == nil {
				paths = append(paths, append(slices.Clip(path), hop))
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
		return Aggregate{}, fmt.Errorf("%q holds dates, so it has no %s. Use min, max, count or count_distinct.",
			f.Column.Name, function)
	default:
		return Aggregate{}, f.isText("it has no " + string(function) + ". Use count or count_distinct")
	}
	return Aggregate{Func: function, Of: f}, nil
}

// isText explains a refusal, with whatever the import knows about why the column is text.
func (f Field) isText(consequence string) error {
	sentence := fmt.Sprintf("%q is text, so %s.", f.Column.Name, consequence)
	why := cmp.Or(strings.Join(f.Column.Doubts, " "),
		"If it is empty but meant for numbers or dates, give it a type in reckon.yaml.")
	return errors.New(sentence + " " + why)
}
