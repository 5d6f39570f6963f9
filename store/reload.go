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

// watch loads the first snapshot, and another after each change, until ctx ends.
func (s *Store) watch(ctx context.Context) {
	defer close(s.stopped)
	defer s.publish(&Snapshot{err: errClosed})
	s.publish(s.source.load(ctx))

	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if !s.source.changed() {
			continue
		}
		// New calls wait from here on, so that none is answered from files known to be old.
		s.mu.Lock()
		s.loading = make(chan struct{})
		listeners := s.onReload
		s.mu.Unlock()
		s.publish(s.source.load(ctx))
		for _, f := range listeners {
			f()
		}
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
