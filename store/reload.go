package store

import (
	"context"
	"errors"
	"time"
)

// pollEvery is how often the source is asked for changes. Asking works on every
// file system, including network and synced folders, where events are not sent.
const pollEvery = 200 * time.Millisecond

var errClosed = errors.New("The store is closed.")

// A gate is a lock that one can give up waiting for.
type gate chan struct{}

func newGate() gate { return make(gate, 1) }

// with calls f while it holds the gate.
func (g gate) with(ctx context.Context, f func() error) error {
	select {
	case g <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	defer func() { <-g }()
	return f()
}

// watch loads the first snapshot, and another after each change, until the store is closed.
// The caller takes the busy gate for it, and watch releases that after the first load.
func (s *Store) watch() {
	defer close(s.stopped)
	s.publish(s.source.load(s.life))
	<-s.busy

	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		select {
		case <-s.life.Done():
			s.busy <- struct{}{} // never released, so nothing uses the source again
			s.publish(&Snapshot{err: errClosed})
			return
		case <-ticker.C:
		}
		s.busy <- struct{}{}
		if s.source.changed() {
			s.reload()
		}
		<-s.busy
	}
}

// reload replaces the snapshot. The caller holds the busy gate.
func (s *Store) reload() {
	// New calls wait from here on, so that none is answered from files known to be old.
	s.mu.Lock()
	s.loading = make(chan struct{})
	listeners := s.onReload
	s.mu.Unlock()
	s.publish(s.source.load(s.life))
	for _, f := range listeners {
		f()
	}
}

// publish makes next the current snapshot. The store counts as one of its users.
func (s *Store) publish(next *Snapshot) {
	next.users, next.maxRows = 1, s.options.MaxRows
	s.mu.Lock()
	old := s.current
	s.current = next
	if s.loading != nil {
		close(s.loading)
		s.loading = nil
	}
	s.mu.Unlock()
	if old != nil {
		s.release(old)
	}
}

func (s *Store) acquire(ctx context.Context) (*Snapshot, error) {
	s.mu.Lock()
	loading := s.loading
	s.mu.Unlock()
	if loading != nil {
		select {
		case <-loading:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.current.users++
	return s.current, nil
}

func (s *Store) release(snapshot *Snapshot) {
	s.mu.Lock()
	snapshot.users--
	last := snapshot.users == 0
	s.mu.Unlock()
	if last && snapshot.executor != nil {
		snapshot.executor.Database.Close()
	}
}
