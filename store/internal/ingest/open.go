package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"reckon/store/internal/ingest/database"
	"reckon/store/internal/ingest/delimited"
	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
	"reckon/store/internal/ingest/objects"
	"reckon/store/internal/ingest/parquet"
	"reckon/store/internal/ingest/text"
	"reckon/store/internal/ingest/xlsx"
)

// A format reads one kind of file.
type format struct {
	isText bool // so it may be packed with gzip, and has an encoding
	read   func(context.Context, *io.SectionReader, *grid.Budget) ([]grid.Sheet, error)

	onRequest  bool // see MustBeNamed
	isDatabase bool
}

var formats = map[string]format{
	".csv":     {isText: true, read: readDelimited},
	".tsv":     {isText: true, read: readDelimited},
	".txt":     {isText: true, read: readDelimited, onRequest: true},
	".json":    {isText: true, read: objects.ReadArray},
	".jsonl":   {isText: true, read: objects.ReadLines},
	".ndjson":  {isText: true, read: objects.ReadLines},
	".xlsx":    {read: xlsx.Read},
	".xlsm":    {read: xlsx.Read},
	".parquet": {read: parquet.Read},
	".sqlite":  sqliteFormat,
	".sqlite3": sqliteFormat,
	".db":      sqliteFormat,
}

var sqliteFormat = format{read: database.Read, onRequest: true, isDatabase: true}

func readDelimited(_ context.Context, text *io.SectionReader, _ *grid.Budget) ([]grid.Sheet, error) {
	sheet, err := delimited.Open(text)
	return []grid.Sheet{sheet}, err
}

// splitName returns a file's stem and its format, whose read is nil if there is none.
func splitName(fileName string) (stem string, f format, packed bool) {
	stem = path.Base(cmp.Or(PartsFolder(fileName), fileName))
	packed = strings.EqualFold(path.Ext(stem), ".gz")
	if packed {
		stem = stem[:len(stem)-len(".gz")]
	}
	extension := path.Ext(stem)
	f = formats[strings.ToLower(extension)]
	if packed && !f.isText {
		f = format{}
	}
	return strings.TrimSuffix(stem, extension), f, packed
}

// Supports reports whether the file's extension, in any case, is one that Read knows.
func Supports(fileName string) bool {
	_, f, _ := splitName(fileName)
	return f.read != nil
}

// Stem returns the file's name without its folders and extensions: "old/Sales.csv.gz" gives "Sales".
// A part has the stem of its folder.
func Stem(fileName string) string {
	stem, _, _ := splitName(fileName)
	return stem
}

var errEmpty = errors.New("is empty. Export it again, with at least a header row.")

// An openFile is a file whose sheets can be read.
type openFile struct {
	fs.File
	data   *io.SectionReader
	budget *grid.Budget
}

func open(f File, o Options) (*openFile, error) {
	if !Supports(f.Name) {
		return nil, errors.New("is not a kind of file that reckon reads. " +
			"Save it as .csv, .tsv, .xlsx, .parquet, .json, .jsonl or .sqlite.")
	}
	file, err := f.FS.Open(f.Name)
	if err != nil {
		return nil, err
	}
	opened := &openFile{File: file, budget: grid.NewBudget(o.MaxBytes)}
	err = opened.measure()
	if err == nil && IsDatabase(f.Name) {
		opened.data, err = database.Copy(f.FS, f.Name, &opened.budget.Unpacked)
	}
	if err != nil {
		file.Close()
		return nil, err
	}
	return opened, nil
}

// measure sets data. It fails if the file is not an ordinary one, is empty or is too large.
func (file *openFile) measure() error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	at, ok := file.File.(io.ReaderAt)
	switch {
	case !ok || !info.Mode().IsRegular():
		return errors.New("is not an ordinary file. Save its data as one.")
	case info.Size() == 0:
		return errEmpty
	}
	file.data = io.NewSectionReader(at, 0, info.Size())
	return file.budget.Unpacked.Check(info.Size())
}

// parts locates a table in each of the sheets to read. It clears the name of a sheet that is the only one.
func (file *openFile) parts(ctx context.Context, f File, o Options) ([]*part, error) {
	var reported int64
	if o.Progress != nil {
		file.budget.Reading.Tell = func(share float64) {
			const ofReading = 0.8 // of the import, for a format that is read whole
			now := int64(share * ofReading * float64(file.data.Size()))
			o.Progress(now - reported)
			reported = now
		}
	}
	sheets, err := file.sheets(ctx, f.Name, o)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, sheet := range sheets {
		if sheet.Name != "" {
			names = append(names, sheet.Name)
		}
	}
	if err := f.checkSheets(names); err != nil {
		return nil, err
	}
	var parts []*part
	for i, sheet := range sheets {
		if !f.reads(sheet.Name) {
			continue
		}
		p := &part{
			Sheet: sheet, file: File{FS: f.FS, Name: f.Name}, index: i, options: o, budget: file.budget,
			size: (file.data.Size() - reported) / int64(len(sheets)), end: math.MaxInt64,
			origin: origin{view: grid.Everything(), sheetNames: names},
		}
		if err := p.locate(); err != nil {
			return nil, err
		}
		if p.layout != nil {
			parts = append(parts, p)
		}
	}
	if len(parts) == 0 {
		return nil, errEmpty
	}
	if IsDatabase(f.Name) {
		return parts, nil
	}
	if !f.Sheets.Limited {
		parts = withoutNotes(parts)
	}
	listShownSheets(parts)
	if len(parts) == 1 {
		parts[0].Name = ""
	}
	return parts, nil
}

func (file *openFile) sheets(ctx context.Context, name string, o Options) (sheets []grid.Sheet, err error) {
	// The libraries for binary formats panic on some damaged files.
	defer func() {
		if recover() != nil {
			err = errors.New("is damaged. Export it again.")
		}
	}()
	data := file.data
	_, f, packed := splitName(name)
	if f.isText {
		options := text.Options{Gzip: packed, Encoding: o.Encoding, Unpacked: &file.budget.Unpacked}
		data, err = text.Open(ctx, data, options)
		if err != nil {
			return nil, err
		}
	}
	return f.read(ctx, data, file.budget)
}

// locate sets the layout, unless the sheet is empty.
func (p *part) locate() error {
	if p.Columns != nil {
		p.layout = &header.Layout{Notes: math.MaxInt64}
		for _, name := range p.Columns {
			p.layout.Names = append(p.layout.Names, header.Name([]byte(name)))
		}
		return nil
	}
	return p.locateIn(p.view, header.Start{})
}

// withoutNotes leaves out the sheets of a workbook that only hold a few lines of prose.
func withoutNotes(parts []*part) []*part {
	var notes []string
	for _, p := range parts {
		if p.layout.Prose {
			notes = append(notes, fmt.Sprintf("%q", p.Name))
		}
	}
	if len(notes) == 0 || len(notes) == len(parts) {
		return parts
	}
	parts = slices.DeleteFunc(parts, func(p *part) bool { return p.layout.Prose })
	parts[0].notice("Sheets that hold notes and no table were left out: %s.", strings.Join(notes, ", "))
	return parts
}
