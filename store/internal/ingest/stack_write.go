package ingest

import (
	"cmp"
	"context"
	"hash/maphash"
	"io"
	"slices"

	"reckon/store/internal/ingest/grid"
)

// A stackWriter gives the parts of a stack their pages in the whole table, file by file.
type stackWriter struct {
	columns []*column
	parts   []*part // that are still to be written, in order
	rows    int64
	options Options
}

// add writes the parts that come from a file. The survey is nil if none does.
func (w *stackWriter) add(ctx context.Context, f File, survey *Survey) error {
	var file *openFile
	var sheets []grid.Sheet
	for survey != nil && len(w.parts) > 0 && slices.Contains(survey.parts, w.parts[0]) {
		p := w.parts[0]
		slots := p.slotsIn(w.columns)
		if file == nil && !slices.Equal(slots, p.slots) {
			var err error
			file, sheets, err = reopen(ctx, f, survey.hash, w.options)
			if err != nil {
				return err
			}
			defer file.Close()
		}
		if file != nil {
			p.Source = p.view.Of(sheets[p.index].Source)
		}
		if err := p.write(ctx, slots, w.rows); err != nil {
			return err
		}
		p.Source = nil
		w.parts, w.rows = w.parts[1:], w.rows+p.found.rows
	}
	return nil
}

// reopen returns the sheets of a file, unless its bytes no longer have the hash. The caller must close it.
func reopen(ctx context.Context, f File, hash uint64, o Options) (*openFile, []grid.Sheet, error) {
	file, err := open(f, o)
	if err != nil {
		return nil, nil, err
	}
	sheets, err := file.sheets(ctx, f.Name, o)
	// The hash is taken last, so that it also proves that the sheets which were read whole are unchanged.
	now, unreadable := file.hash()
	if unreadable == nil && now != hash {
		err = grid.ErrChanged
	}
	if err := cmp.Or(unreadable, err); err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, sheets, nil
}

func (file *openFile) hash() (uint64, error) {
	var hash maphash.Hash
	hash.SetSeed(seed)
	size := file.data.Size()
	_, err := io.CopyBuffer(&hash, io.NewSectionReader(file.data, 0, size), make([]byte, min(size, 128<<10)))
	return hash.Sum64(), err
}
