package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"reckon/store/internal/failure"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
	"reckon/store/table"
)

// perSlot is the bytes of working memory that each part of a stack takes for each column of the whole.
const perSlot = 40

var seed = maphash.MakeSeed()

// A Survey is what Stack learned from one file. It never changes and holds no
// open file. Its rows are the pages of the table that it came with, not a copy.
type Survey struct {
	parts          []*part // filterWithout their sources
	hash           uint64  // of the file's bytes
	size, unpacked int64
}

// Stack imports files as one table, matching their columns by name and
// inferring types over all rows. A file that cannot be read is left out and
// reported, and the caller must say so with every result. It is an error when none can be read,
// when together they pass the limit, or when one changes on the way.
//
// Where the files hold several tables, those with one header make a further table. Stack calls
// settings once for each, in order, and also for one whose files then turn out to be unreadable.
//
// One file is open at a time. Its rows are written as if it stood alone, and
// it is read again only if the other files give the table other columns or types.
func Stack(
	ctx context.Context, files []File, settings func(Place) Settings, o Options,
) ([]Table, []table.Problem, error) {
	k := &stack{
		files: files, options: o, router: newRouter(settings),
		budget: grid.NewBudget(o.MaxBytes), rows: map[string]int64{},
	}
	if err := k.survey(ctx); err != nil {
		return nil, k.problems, err
	}
	var tables []*Table
	for i, s := range k.router.datasets {
		parts := slices.DeleteFunc(slices.Clone(k.parts), func(p *part) bool { return p.dataset != s.Dataset })
		parts = keepHidden(parts, func(f File, err error) { k.leaveOut(ctx, f, err) })
		if len(parts) == 0 && i == 0 {
			return nil, k.problems, noneRead(s.Dataset, k.problems)
		}
		if len(parts) > 0 {
			t, err := k.write(ctx, parts, s)
			if err != nil {
				return nil, k.problems, err
			}
			tables = append(tables, &t)
		}
	}
	tables[0].Surveys = k.surveys
	mentionOthers(tables, "The files of "+tables[0].Name+" hold", nil)
	var all []Table
	for _, t := range tables {
		all = append(all, *t)
	}
	return all, k.problems, nil
}

// A stack is the state of one call of Stack.
type stack struct {
	files   []File
	options Options
	router  *router
	budget  *grid.Budget

	surveys  []*Survey
	parts    []*part
	rows     map[string]int64 // so far, by dataset
	problems []table.Problem
}

func (k *stack) leaveOut(ctx context.Context, f File, err error) {
	err = named(ctx, f, err)
	k.problems = append(k.problems, table.Problem{File: f.Name, Reason: err.Error(), Err: err})
}

// failed is like named for an error of the whole stack.
func (k *stack) failed(ctx context.Context, err error) error {
	return named(ctx, File{Name: "The dataset " + k.router.datasets[0].Dataset}, err)
}

func (k *stack) survey(ctx context.Context) error {
	k.surveys = make([]*Survey, len(k.files))
	for i, f := range k.files {
		survey, err := k.surveyOf(ctx, f)
		if ctx.Err() != nil {
			k.problems = nil
			return ctx.Err()
		}
		if err != nil {
			k.leaveOut(ctx, f, err)
			continue
		}
		if err := survey.moveTo(k.budget); err != nil {
			return k.failed(ctx, err)
		}
		k.surveys[i] = survey
		k.parts = append(k.parts, survey.parts...)
		for _, p := range survey.parts {
			k.rows[p.dataset] += p.found.rows
		}
	}
	return nil
}

// write makes one table of surveyed parts.
func (k *stack) write(ctx context.Context, parts []*part, s Settings) (Table, error) {
	t, columns, err := assemble(parts, s)
	if err == nil {
		err = k.budget.Working.Spend(perSlot * int64(len(parts)) * int64(len(columns)))
	}
	if err != nil {
		return Table{}, k.failed(ctx, err)
	}
	w := &stackWriter{columns: columns, parts: parts, options: k.options}
	for i, survey := range k.surveys {
		err := w.add(ctx, k.files[i], survey)
		if _, tooLarge := errors.AsType[grid.SizeError](err); tooLarge {
			return Table{}, k.failed(ctx, err)
		}
		if err != nil {
			return Table{}, named(ctx, k.files[i], err)
		}
	}
	t.Pages, t.Files = join(parts), rowsByFile(parts)
	t.doubtOverlaps(s.FileColumn)
	for i, p := range parts {
		if i == 0 || p.file.Name != parts[i-1].file.Name {
			t.Sheets = append(t.Sheets, p.sheetNames...)
		}
	}
	return t, nil
}

// rowsByFile adds up the rows of each file's parts.
func rowsByFile(parts []*part) []table.FileRows {
	var files []table.FileRows
	for i, p := range parts {
		if i == 0 || p.file.Name != parts[i-1].file.Name {
			files = append(files, table.FileRows{File: p.file.Name})
		}
		files[len(files)-1].Rows += p.found.rows
	}
	return files
}

func noneRead(dataset string, problems []table.Problem) error {
	reasons := []string{fmt.Sprintf("None of the files of %s could be read.", dataset)}
	var causes []error
	for _, p := range problems[:min(len(problems), 3)] {
		reasons, causes = append(reasons, p.Reason), append(causes, p.Err)
	}
	return failure.New(strings.Join(reasons, " "), causes...)
}

// surveyOf returns a survey that the caller may change: a copy of the file's own, or else a new one
// whose rows are numbered on from those of the files before it.
func (k *stack) surveyOf(ctx context.Context, f File) (*Survey, error) {
	o := k.options
	if f.Survey != nil && k.router.stillRoutes(f.Survey) {
		if o.Progress != nil {
			o.Progress(f.Survey.size)
		}
		return f.Survey.clone(), nil
	}
	file, err := open(f, o)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	survey := &Survey{size: file.data.Size()}
	survey.hash, err = file.hash()
	if err != nil {
		return nil, err
	}
	sheets, err := file.parts(ctx, f, o)
	if err != nil {
		return nil, err
	}
	if IsDatabase(f.Name) && !f.Sheets.Limited {
		sheets, err = tableToStack(sheets, k.router.datasets[0])
		if err != nil {
			return nil, err
		}
	}
	survey.parts, err = k.router.survey(ctx, sheets)
	if err != nil {
		return nil, err
	}
	rows := maps.Clone(k.rows)
	for _, p := range survey.parts {
		if err := p.write(ctx, p.slotsFor(&p.found), rows[p.dataset]); err != nil {
			return nil, err
		}
		rows[p.dataset] += p.found.rows
		// Only what it takes to write the rows again is kept.
		p.Source, p.slips, p.options = nil, nil, Options{}
		p.layout = &header.Layout{Names: p.layout.Names, Body: p.layout.Body}
	}
	survey.unpacked = file.budget.Unpacked.Spent()
	return survey, nil
}

// tableToStack picks among the tables of a database, which unlike a workbook's sheets are seldom parts of one.
func tableToStack(parts []*part, s Settings) ([]*part, error) {
	if len(parts) == 1 {
		return parts, nil
	}
	at := slices.IndexFunc(parts, func(p *part) bool { return key(p.Name) == key(s.Dataset) })
	if at < 0 {
		return nil, fmt.Errorf("has no table %s. "+
			"To stack another of its tables, name that under sheets in reckon.yaml. "+
			"To have each of them as a dataset, give the file an entry of its own.", s.Dataset)
	}
	return parts[at : at+1], nil
}

// clone copies what writing changes. The findings and the pages are shared.
func (s *Survey) clone() *Survey {
	c := *s
	c.parts = slices.Clone(s.parts)
	for i, original := range s.parts {
		p := *original
		p.chunks = slices.Clone(p.chunks)
		for j, chunk := range p.chunks {
			p.chunks[j] = new(*chunk)
		}
		c.parts[i] = &p
	}
	return &c
}

// moveTo counts the file against the budget of its whole dataset.
func (s *Survey) moveTo(budget *grid.Budget) error {
	var stored, working int64
	for _, p := range s.parts {
		p.budget = budget
		working += p.surveySize()
		for _, c := range p.chunks {
			stored += c.charged
		}
	}
	return cmp.Or(budget.Unpacked.Spend(s.unpacked), budget.Stored.Spend(stored), budget.Working.Spend(working))
}
