package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"reckon/store/internal/exec"
	"reckon/store/internal/folder"
	"reckon/store/internal/ingest"
	"reckon/store/internal/profile"
	"reckon/store/internal/shape"
	"reckon/store/internal/sqlite"
)

// maxUnsettled is the number of polls for which a file may keep changing before it is read anyway.
const maxUnsettled = 5

// fileSource makes snapshots of folders.
type fileSource struct {
	watcher *folder.Watcher
	options Options
	loader  folder.Loader
	shaper  shape.Files
	expires time.Time // of the last snapshot, or zero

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
	watcher.Recursive, watcher.Reports = o.Recursive, o.Reports
	src := &fileSource{watcher: watcher, options: o}
	src.loader.Options = ingest.Options{
		Encoding: o.Encoding,
		MaxBytes: o.MaxData,
		Progress: func(n int64) { src.done.Add(n) },
	}
	src.shaper.Limits = shape.Limits{Time: o.Timeout, Memory: o.MaxMemory, Data: o.MaxData}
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

// changed reports a change only once the files have stayed the same for one poll, so that few are read half saved.
func (src *fileSource) changed() bool {
	if !src.watcher.Due() {
		return false
	}
	before := src.latest
	src.latest = src.watcher.Look()
	if src.latest.Equal(src.loaded) {
		src.unsettled = 0
		return hasPassed(src.expires)
	}
	src.unsettled++
	return src.latest.Equal(before) || src.unsettled >= maxUnsettled
}

// hasPassed reports whether a time has come. The zero time never does.
func hasPassed(t time.Time) bool { return !t.IsZero() && !time.Now().Before(t) }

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
	src.expires = time.Time{}
	contents, err := src.read(ctx)
	if err != nil {
		return &Snapshot{err: err}
	}
	problems := slices.Concat(contents.Config.Problems, contents.Problems)
	if err := contents.Config.Err(); err != nil {
		return &Snapshot{problems: problems, err: err}
	}
	data := &shape.Data{
		Datasets: contents.Datasets, Doubts: contents.Doubts, Problems: problems, Failed: contents.Failed,
	}
	tables := src.shaper.Shape(ctx, data, contents.Tables, contents.Config)
	if ctx.Err() != nil {
		return &Snapshot{err: context.Cause(ctx)}
	}
	src.expires = data.Expires
	x, err := exec.OnFiles(data.Datasets, tables, contents.Config.Calendar, src.options.MaxMemory)
	if err != nil {
		return &Snapshot{err: err}
	}
	s := newSnapshot(data, contents.Config, x, profile.Files{Executor: x})
	s.notices = contents.Notices
	return s
}
