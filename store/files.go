package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"reckon/guard"
	"reckon/store/internal/advice"
	"reckon/store/internal/columns"
	"reckon/store/internal/folder"
	"reckon/store/internal/ingest"
	"reckon/store/internal/sqlite"
	"reckon/store/plan"
	"reckon/store/table"
)

// maxUnsettled is for how many polls a file may keep changing before it is read anyway.
const maxUnsettled = 5

// fileSource makes snapshots of folders.
type fileSource struct {
	watcher *folder.Watcher
	options Options
	loader  folder.Loader

	loaded, latest folder.Listing
	unsettled      int
	started        bool
	done, total    atomic.Int64
}

func openFiles(watcher *folder.Watcher, o Options) (*Store, error) {
	if err := errors.Join(ingest.CheckEncoding(o.Encoding), o.checkConfig()); err != nil {
		return nil, err
	}
	sqlite.LimitMemory(o.MaxMemory)
	src := &fileSource{watcher: watcher, options: o}
	src.loader.Options = ingest.Options{Encoding: o.Encoding, MaxBytes: o.MaxData, Progress: func(n int64) { src.done.Add(n) }}
	return start(src, o), nil
}

func (o Options) checkConfig() error {
	if _, err := os.Stat(o.Config); o.Config != "" && err != nil {
		return fmt.Errorf("Cannot open the settings file: %w", err)
	}
	return nil
}

func (src *fileSource) dialect() string { return "SQLite" }

func (src *fileSource) progress() (done, total int64) {
	total = src.total.Load()
	return min(src.done.Load(), total), total
}

// changed waits for files to stand still for one poll, so that few are read half saved.
func (src *fileSource) changed() bool {
	before := src.latest
	src.latest = src.watcher.Look()
	if src.latest.Equal(src.loaded) {
		src.unsettled = 0
		return false
	}
	src.unsettled++
	return src.latest.Equal(before) || src.unsettled >= maxUnsettled
}

// read imports the files as they are now.
func (src *fileSource) read(ctx context.Context) (*folder.Contents, error) {
	src.loaded, src.unsettled = src.watcher.Look(), 0
	src.done.Store(0)
	src.total.Store(src.loaded.Bytes())
	contents, err := src.loader.Load(ctx, src.loaded)
	if err != nil || src.started {
		return contents, err
	}
	// One look cannot show that a file is being written, and a command may end before the first poll.
	src.started = true
	time.Sleep(time.Until(src.loaded.NextWriteBy()))
	if src.watcher.Look().Equal(src.loaded) {
		return contents, nil
	}
	return src.read(ctx)
}

func (src *fileSource) load(ctx context.Context) *Snapshot {
	contents, err := src.read(ctx)
	if err != nil {
		return &Snapshot{err: err}
	}
	s := &Snapshot{problems: slices.Concat(contents.Config.Problems, contents.Problems), err: contents.Config.Err()}
	if s.err != nil {
		return s
	}
	db, err := sqlite.Open(contents.Datasets, contents.Tables)
	if err != nil {
		return &Snapshot{err: err}
	}
	s.datasets, s.config, s.failed = contents.Datasets, contents.Config, contents.Failed
	s.engine = &fileEngine{db, columns.New(s.datasets, contents.Tables, src.options.MaxMemory), s, summarizeFrom}
	s.dialect = sqlite.Dialect{}
	s.rules = guard.Rules{Dialect: guard.SQLite, Tables: s.datasets.Names(), Schema: []string{"main"}}
	s.advisor = advice.Advisor{Dialect: guard.SQLite, Datasets: s.datasets, Functions: sqlite.Functions, Facts: s.engine}
	return s
}

// fileEngine answers SQL with SQLite, and all else with the columns where they can.
type fileEngine struct {
	*sqlite.Database
	*columns.Engine
	snapshot      *Snapshot
	summarizeFrom int64
}

func (e *fileEngine) Shortcut(ctx context.Context, p plan.Plan) (*table.Result, error) {
	result, err := e.Run(ctx, p)
	if errors.Is(err, columns.ErrDeclined) {
		return nil, nil
	}
	return result, err
}

func (e *fileEngine) Find(ctx context.Context, text string, in table.Datasets, limit int) (matches []table.Match, notices []string, err error) {
	var hits []columns.Hit
	for _, d := range in {
		for i := range d.Columns {
			column := &d.Columns[i]
			found, err := e.Search(ctx, d, column, text, limit)
			if errors.Is(err, columns.ErrDeclined) {
				notices = append(notices, fmt.Sprintf("%s.%s has too many different values to search within the memory limit. Use query with a contains filter on it.", d.Name, column.Name))
			} else if err != nil {
				return nil, nil, err
			}
			hits = columns.Best(append(hits, found...), limit)
		}
	}
	for _, hit := range hits {
		matches = append(matches, hit.Match)
	}
	return matches, notices, nil
}
