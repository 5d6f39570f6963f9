package folder

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"

	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
	"reckon/store/internal/failure"
	"reckon/store/internal/ingest"
	"reckon/store/internal/pages"
	"reckon/store/table"
)

// A Loader imports listings, one at a time, and remembers what it read for the next.
type Loader struct {
	Options  ingest.Options // Encoding applies where reckon.yaml names none
	known    map[string]*imported
	settings Settings
	unsaved  map[string]*imported // like known, with the user's settings alone
}

// Contents are what a listing holds. If Config.Err is not nil, none of it may be shown.
type Contents struct {
	Datasets table.Datasets
	Tables   []*pages.Table // of each dataset
	Doubts   []doubt.Doubt
	Config   *config.Config
	Problems []table.Problem  // apart from those of Config
	Notices  []table.Notice   // for the list of datasets
	Failed   map[string]error // why each dataset that has a file is absent
}

// imported is a unit as it was last read.
type imported struct {
	unit     unit
	seen     []file // its files as they were at the last try
	encoding string
	namings  []naming
	problems []table.Problem // of the last try
	mixed    bool            // that try may have read parts of two versions

	// The last version that could be read.
	tables  []ingest.Table
	files   []file
	stale   bool    // the last try failed, so this version is out of date
	surveys surveys // of a stack's files
}

// surveys are what a stack learned from each of its files, by path.
type surveys map[string]surveyed

type surveyed struct {
	file   file
	survey *ingest.Survey
}

// load imports the files that changed since the last load, and reuses the others.
func (l *Loader) load(ctx context.Context, listing Listing, settings *config.Config) (*Contents, error) {
	c := &Contents{Config: settings, Problems: listing.problems(), Failed: map[string]error{}}
	if c.Config.Unsafe {
		return c, nil
	}
	listed := units(listing.data, c.Config)
	names, known := newNamer(c.Config, listed), map[string]*imported{}
	tables := map[*table.Dataset]*pages.Table{}
	var all []*imported
	for _, u := range listed {
		im := l.refresh(ctx, withSheets(u, c.Config), names)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		known[u.key] = im
		all = append(all, im)
		c.Problems = append(c.Problems, im.located(c.Config)...)
		if im.tables == nil && im.problems != nil {
			c.Failed[u.name] = im.locate(im.failure(), c.Config)
			names.taken[u.name] = true // no other file may pass for it
		}
		for _, t := range im.tables {
			d := im.dataset(t)
			c.Doubts = append(append(c.Doubts, t.Doubts...), im.fileDoubts(d.Name)...)
			c.Notices = append(c.Notices, t.Listed...)
			c.Doubts = append(c.Doubts, u.unmatchedPatterns(d.Name)...)
			if why := u.mayLack(listing); why != "" {
				c.Doubts = append(c.Doubts, doubt.Doubt{
					Kind: doubt.File, Dataset: d.Name,
					Fact: d.Name + " may lack the rows of some files. " + why,
				})
			}
			c.Datasets = append(c.Datasets, d)
			tables[d] = t.Pages
		}
	}
	l.known = known
	slices.SortFunc(c.Datasets, func(a, b *table.Dataset) int { return cmp.Compare(a.Name, b.Name) })
	c.checkSettings(listing, all)
	c.checkPartitions(listing)
	if c.Config.Unsafe {
		// Later problems would name the columns. Where a hide has failed, those names may be hidden values.
		return c, nil
	}
	c.checkChosen(all)
	c.withholdRenamed(all)
	c.withholdUnshaped(all)
	c.Notices = slices.Concat(listing.passedOver(), c.Notices, c.stackable(listing, all))
	for _, d := range c.Datasets {
		c.Tables = append(c.Tables, tables[d])
	}
	return c, nil
}

// refresh returns the unit as it is now, or as it last was if it can no longer be read.
func (l *Loader) refresh(ctx context.Context, u unit, names namer) *imported {
	encoding := cmp.Or(names.config.Table(u.name).Encoding, l.Options.Encoding)
	old := l.known[u.key]
	var renamed []naming
	if old != nil {
		for _, n := range old.namings {
			renamed = append(renamed, names.name(u, n.place))
		}
		sameSheets := readsSameSheets(slices.Concat(old.seen, old.files), u, names.config)
		if !sameSheets || !reflect.DeepEqual(renamed, old.namings) {
			old = nil // it was read with other settings, which may have hidden less
		} else if old.encoding == encoding && slices.EqualFunc(old.seen, u.files, file.unchanged) {
			l.Options.Progress(sizeOf(u.files))
			old.unit, old.seen = u, u.files
			return old
		}
		names.release(renamed)
	}

	var known surveys
	if old != nil && old.encoding == encoding {
		known = old.surveys
	}
	im := l.read(ctx, u, names, encoding, known)
	im.checkAgain()
	if old == nil || old.tables == nil || !im.lost(old) {
		return im
	}
	names.release(im.namings)
	for _, n := range old.namings {
		names.name(u, n.place)
	}
	im.namings, im.tables, im.files, im.stale = old.namings, old.tables, old.files, true
	im.surveys = known
	return im
}

// lost reports whether a file that old holds could not be read this time.
func (im *imported) lost(old *imported) bool {
	return im.mixed || slices.ContainsFunc(old.files, im.failed)
}

// failure says why the unit has no table.
func (im *imported) failure() error {
	p := im.problems[0]
	text := fmt.Sprintf("%s could not be read: %s", p.File, p.Reason)
	if writing, ok := im.stillWriting(); ok {
		text += " " + writing.String()
	}
	return failure.New(text, p.Err)
}

func (im *imported) failed(f file) bool {
	return slices.ContainsFunc(im.problems, func(p table.Problem) bool { return p.File == f.Name })
}

func (l *Loader) read(ctx context.Context, u unit, names namer, encoding string, known surveys) *imported {
	im, options := &imported{unit: u, seen: u.files, encoding: encoding}, l.Options
	options.Encoding = encoding
	settings := func(place ingest.Place) ingest.Settings {
		im.namings = append(im.namings, names.name(u, place))
		return im.namings[len(im.namings)-1].settings
	}
	var files []file
	for _, f := range u.files {
		if err := f.readable(); err != nil {
			im.problems = append(im.problems, table.Problem{File: f.Name, Reason: err.Error(), Err: err})
		} else {
			files = append(files, f)
		}
	}

	var err error
	switch {
	case files == nil:
	case u.stacked:
		err = im.stack(ctx, files, known, settings, options)
	default:
		im.tables, err = ingest.Read(ctx, files[0].File, settings, options)
	}
	for _, f := range u.files {
		switch {
		case im.failed(f):
		case err != nil:
			im.problems = append(im.problems, table.Problem{File: f.Name, Reason: err.Error(), Err: err})
		default:
			im.files = append(im.files, f)
		}
	}
	if err != nil {
		im.tables = nil
	}
	offerEncoding(im.problems, u.name, encoding)
	return im
}

// stack imports the files together, and reads only those of which no survey is known.
func (im *imported) stack(
	ctx context.Context, files []file, known surveys, settings func(ingest.Place) ingest.Settings, o ingest.Options,
) error {
	inputs := make([]ingest.File, len(files))
	for i, f := range files {
		inputs[i] = f.File
		if old, ok := known[f.path]; ok && old.file.unchanged(f) {
			inputs[i].Survey = old.survey
		}
	}
	tables, problems, err := ingest.Stack(ctx, inputs, settings, o)
	im.tables, im.problems, im.surveys = tables, append(im.problems, problems...), surveys{}
	if err != nil {
		clear(known) // a file may have changed without a sign
		return err
	}
	for i, survey := range tables[0].Surveys {
		im.surveys[files[i].path] = surveyed{files[i], survey}
	}
	im.namings = slices.DeleteFunc(im.namings, func(n naming) bool {
		return !slices.ContainsFunc(tables, func(t ingest.Table) bool { return t.Name == n.settings.Dataset })
	})
	return nil
}

// dataset describes one of the unit's tables. The result shares nothing that shaping changes.
func (im *imported) dataset(t ingest.Table) *table.Dataset {
	d := &table.Dataset{
		Name: t.Name, Rows: t.Pages.Rows(), Files: t.Files,
		Columns: slices.Clone(t.Columns), Notices: slices.Clone(t.Notices), Joins: slices.Clone(t.Joins),
	}
	for _, f := range im.files {
		d.Sources = append(d.Sources, table.Source{File: f.Name, Modified: f.info.ModTime()})
	}
	for _, n := range im.namings {
		if n.settings.Dataset == d.Name && n.wanted != d.Name {
			d.Notices = append(d.Notices, fmt.Sprintf("Another file also gives the name %s, so %s is called %s. "+
				"Rename one of them, or stack them with files: in reckon.yaml.", n.wanted, im.files[0].Name, d.Name))
		}
	}
	return d
}
