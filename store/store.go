// Package store owns a user's data. It opens folders of files or a Trino schema,
// keeps up with their changes, and lends out snapshots that answer guarded SQL
// and plans within limits. Nothing in it can write to the data: the one file that it writes is reckon.saved.yaml.
package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"time"

	"reckon/store/internal/config"
	"reckon/store/internal/failure"
	"reckon/store/internal/folder"
	"reckon/store/table"
)

// The limits that apply where Options give none.
const (
	DefaultMaxRows   = 200
	DefaultTimeout   = 30 * time.Second
	DefaultMaxMemory = 1 << 30
	DefaultMaxData   = 4 << 30
)

// Options say how data is read and what a call may cost. The zero value is ready to use.
type Options struct {
	Config    string        // the path of reckon.yaml, in place of the one beside the data
	Encoding  string        // of every text file without a byte order mark; UTF-8 if empty
	MaxRows   int           // in a result
	Timeout   time.Duration // for one View, including its wait in the queue
	MaxMemory int64         // bytes of working memory, shared by all queries of the process
	MaxData   int64         // bytes in one dataset, after unpacking

	// AllowMissing lets Open succeed while at least one of its paths can be opened.
	// The others are listed as problems, and are read when they appear.
	AllowMissing bool

	Recursive bool // read subfolders too
	// Reports is the folder that reports are saved in, which is never read as a subfolder.
	// For OpenFS and for Trino, reckon.saved.yaml lies there too, unless there is a Config for it to lie beside.
	Reports string
}

// A Store serves the latest snapshot of some data. It is safe for concurrent use.
type Store struct {
	options Options
	source  source
	slots   chan struct{} // one for each View that may run at once
	stop    context.CancelFunc
	stopped chan struct{}

	life     context.Context // ends at Close
	busy     gate            // is held to use the source
	defining gate            // is held by a Define

	// mu guards the fields below and each snapshot's count of users.
	mu       sync.Mutex
	current  *Snapshot
	loading  chan struct{} // closed when the load under way ends; nil if there is none
	onReload []func()
}

// A source makes snapshots. Only the holder of the store's busy gate calls its methods,
// except for progress and dialect, which anyone may call.
type source interface {
	// changed reports whether the last snapshot is out of date.
	changed() bool
	// load returns a snapshot, whose err says if it has no data to show.
	load(ctx context.Context) *Snapshot
	// savedFile returns the file that definitions go into, as the last load saw it.
	savedFile() config.SavedFile
	// try is like load with another text in that file. The source stays as it
	// was, unless keep is called, after which it reuses what the trial has read.
	try(ctx context.Context, saved string) (s *Snapshot, keep func())
	// progress returns the bytes read and to be read by the load under way.
	progress() (done, total int64)
	dialect() string
}

// Open starts importing the given folders and files, or connects to one
// trino://user@host:port/catalog/schema URL. It returns before the import ends.
func Open(paths []string, o Options) (*Store, error) {
	if slices.ContainsFunc(paths, isTrino) {
		return openTrino(paths, o.withDefaults())
	}
	watcher := &folder.Watcher{Settings: o.Config}
	var missing []error
	for _, path := range paths {
		_, err := os.Stat(path)
		if system, ok := errors.AsType[*fs.PathError](err); ok {
			missing = append(missing,
				fmt.Errorf("Cannot open %s: %w. Give a folder of data files, or one file.", path, system.Err))
		}
		absolute, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		watcher.Paths = append(watcher.Paths, absolute)
	}
	if missing != nil && (!o.AllowMissing || len(missing) == len(paths)) {
		return nil, missing[0]
	}
	return openFiles(watcher, o.withDefaults())
}

// OpenFS is like Open for the files at the root of fsys, which must implement io.ReaderAt.
func OpenFS(fsys fs.FS, o Options) (*Store, error) {
	return openFiles(&folder.Watcher{FS: fsys, Settings: o.Config, Reports: o.Reports}, o.withDefaults())
}

func (o Options) withDefaults() Options {
	o.MaxRows = cmp.Or(max(o.MaxRows, 0), DefaultMaxRows)
	o.Timeout = cmp.Or(max(o.Timeout, 0), DefaultTimeout)
	o.MaxMemory = cmp.Or(max(o.MaxMemory, 0), DefaultMaxMemory)
	o.MaxData = cmp.Or(max(o.MaxData, 0), DefaultMaxData)
	return o
}

func start(src source, o Options) *Store {
	ctx, stop := context.WithCancel(context.Background())
	s := &Store{
		options: o, source: src, stop: stop,
		// More than the cores, so that a few slow queries do not hold up a quick one.
		slots:   make(chan struct{}, max(16, 2*runtime.GOMAXPROCS(0))),
		stopped: make(chan struct{}),
		loading: make(chan struct{}),
		life:    ctx, busy: newGate(), defining: newGate(),
	}
	s.busy <- struct{}{} // until the first load has ended
	go s.watch()
	return s
}

// Close stops watching the data and frees it once the last View has returned.
func (s *Store) Close() {
	s.stop()
	<-s.stopped
}

// Dialect names the SQL that the engine speaks: "SQLite" or "Trino".
func (s *Store) Dialect() string { return s.source.dialect() }

// Progress returns how many bytes the import under way has read, and of how many.
// It reports false if there is none.
func (s *Store) Progress() (done, total int64, importing bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	done, total = s.source.progress()
	return done, total, s.loading != nil
}

// OnReload arranges for f to be called each time a new snapshot replaces an older one.
func (s *Store) OnReload(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onReload = append(s.onReload, f)
}

// An UnavailableError says why a store shows no data at all.
type UnavailableError struct {
	Err      error
	Problems []table.Problem
}

func (e *UnavailableError) Error() string { return e.Err.Error() }
func (e *UnavailableError) Unwrap() error { return e.Err }

// View waits for any import under way, and then calls f with the latest snapshot and
// a context that ends at the time limit. The snapshot is valid until f returns.
// If there is no data to show, the error is an *UnavailableError and f is not called.
func (s *Store) View(ctx context.Context, f func(context.Context, *Snapshot) error) error {
	snapshot, err := s.acquire(ctx)
	if err != nil {
		return err
	}
	defer s.release(snapshot)
	if snapshot.err != nil {
		return &UnavailableError{snapshot.err, snapshot.problems}
	}
	return s.limited(ctx, func(ctx context.Context) error { return f(ctx, snapshot) })
}

// limited calls f when it has a slot, with a context that ends at the time limit.
func (s *Store) limited(ctx context.Context, f func(context.Context) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, s.options.Timeout, timeLimit(s.options.Timeout))
	defer cancel()
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return fmt.Errorf("The call spent its time waiting for other queries to end. Send fewer at once. %w",
			context.Cause(ctx))
	}
	err := f(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// timeLimit returns the error of a call that ran out of time.
func timeLimit(limit time.Duration) error {
	text := fmt.Sprintf("The call was stopped at the time limit of %s. "+
		"Filter or aggregate earlier, and check that every join has a condition and every recursion an end.", limit)
	return failure.New(text, table.ErrTimeLimit, context.DeadlineExceeded)
}
