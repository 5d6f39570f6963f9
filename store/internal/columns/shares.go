package columns

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"
)

const (
	blockRows = 1024    // are worked on at once, so that they stay in the processor's cache
	shareRows = 1 << 14 // are the least that is worth a core of its own
)

// Shares returns among how many cores the rows are shared.
func Shares(rows int) int { return max(1, min(runtime.GOMAXPROCS(0), 8, rows/shareRows)) }

// ShareStart returns the first row of one of count shares, from 0. Past the last share, it returns rows.
func ShareStart(rows, share, count int) int { return rows * share / count }

// InBlocks calls work for each block of rows, in order within each of count parallel shares.
func InBlocks(ctx context.Context, rows, count int, work func(share, first, end int) error) error {
	return inParallel(ctx, count, func(ctx context.Context, share int) error {
		end := ShareStart(rows, share+1, count)
		for first := ShareStart(rows, share, count); first < end; first += blockRows {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := work(share, first, min(first+blockRows, end)); err != nil {
				return err
			}
		}
		return nil
	})
}

// inParallel does count shares of some work at once, and returns the first error.
func inParallel(ctx context.Context, count int, work func(ctx context.Context, share int) error) error {
	if count == 1 {
		return safely(func() error { return work(ctx, 0) })
	}
	group, ctx := errgroup.WithContext(ctx)
	for share := range count {
		group.Go(func() error { return safely(func() error { return work(ctx, share) }) })
	}
	return group.Wait()
}

// safely turns a panic into an error. The arrays also run on goroutines where no caller could recover it.
func safely(work func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("internal error: %v", p)
		}
	}()
	return work()
}
