package transport

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxOwed is the number of unanswered calls at which reading pauses, so that a
// long file of requests is not all held in memory.
const maxOwed = 4096

// replies writes the output, and knows which calls are still owed an answer.
type replies struct {
	// settled has a value when a call was answered or a write failed since it was last read.
	settled chan struct{}

	writing sync.Mutex // keeps lines whole; never taken while mu is held
	out     io.Writer

	mu        sync.Mutex // protects the fields below, and every call and batch
	calls     map[jsonrpc.ID]*call
	owed      int   // calls that are neither cancelled nor answered in full
	listening int   // how many of those are subscriptions
	err       error // why the output can no longer be written
}

// A call is a request that the server has not yet answered.
type call struct {
	batch        *batch // nil if the call had a line to itself
	subscription bool   // it lasts until it is cancelled
	cancelled    bool
}

// A batch collects the answers to calls that came as one JSON array.
type batch struct {
	waiting int
	answers [][]byte
}

func newReplies(out io.Writer) *replies {
	return &replies{out: out, calls: map[jsonrpc.ID]*call{}, settled: make(chan struct{}, 1)}
}

// expect records the calls of m, or none of them if one has an id that is in use.
func (r *replies) expect(m message) *refusal {
	r.mu.Lock()
	defer r.mu.Unlock()
	var together *batch
	if m.batch {
		together = new(batch)
	}
	fresh := map[jsonrpc.ID]*call{}
	for _, request := range m.requests {
		if !request.IsCall() {
			continue
		}
		if r.calls[request.ID] != nil || fresh[request.ID] != nil {
			// Under its id, this error would be taken for the answer to the first call.
			return invalid(nil, fmt.Sprintf("The id %#v belongs to a call that is still running. "+
				"Give each call its own id.", request.ID.Raw()))
		}
		fresh[request.ID] = &call{batch: together, subscription: request.Method == methodListen}
	}
	for id, c := range fresh {
		r.calls[id] = c
		r.owed++
		if c.subscription {
			r.listening++
		}
		if together != nil {
			together.waiting++
		}
	}
	return nil
}

// answer writes the server's answer to a call, unless the call was cancelled.
func (r *replies) answer(id jsonrpc.ID, data []byte) {
	r.mu.Lock()
	c := r.calls[id]
	delete(r.calls, id)
	wanted := c != nil && !c.cancelled
	r.mu.Unlock()
	if wanted {
		r.settle(c, data)
	}
}

// cancel gives up on a call. Its id stays in use until its handler returns.
func (r *replies) cancel(id jsonrpc.ID) {
	r.mu.Lock()
	c := r.calls[id]
	running := c != nil && !c.cancelled
	if running {
		c.cancelled = true
	}
	r.mu.Unlock()
	if running {
		r.settle(c, nil)
	}
}

// settle ends the wait for c. The answer is nil for a cancelled call.
func (r *replies) settle(c *call, answer []byte) {
	if c.batch != nil {
		r.mu.Lock()
		answer = c.batch.add(answer)
		r.mu.Unlock()
	}
	if answer != nil {
		r.send(answer)
	}
	r.mu.Lock()
	r.owed--
	if c.subscription {
		r.listening--
	}
	r.mu.Unlock()
	r.wake()
}

// add takes one call's answer, and returns the whole batch's once that is complete.
func (b *batch) add(answer []byte) []byte {
	if answer != nil {
		b.answers = append(b.answers, answer)
	}
	b.waiting--
	if b.waiting > 0 || len(b.answers) == 0 {
		return nil
	}
	return slices.Concat([]byte("["), bytes.Join(b.answers, []byte(",")), []byte("]"))
}

func (r *replies) refuse(why *refusal) { r.send(why.encode()) }

// send writes one line.
func (r *replies) send(data []byte) {
	r.writing.Lock()
	defer r.writing.Unlock()
	if r.failed() {
		return
	}
	if _, err := r.out.Write(append(data, '\n')); err != nil {
		r.mu.Lock()
		r.err = err
		r.mu.Unlock()
		r.wake()
	}
}

func (r *replies) wake() {
	select {
	case r.settled <- struct{}{}:
	default:
	}
}

func (r *replies) failed() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.err != nil
}

// full reports whether reading should pause. Subscriptions do not count: only
// further input can end them.
func (r *replies) full() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.owed-r.listening >= maxOwed
}

// subscriptions returns the ids of the subscriptions that are open.
func (r *replies) subscriptions() []jsonrpc.ID {
	r.mu.Lock()
	defer r.mu.Unlock()
	var ids []jsonrpc.ID
	for id, c := range r.calls {
		if c.subscription && !c.cancelled {
			ids = append(ids, id)
		}
	}
	return ids
}

// finish waits until no answer is owed, or a write fails. Nothing is written after it returns.
func (r *replies) finish() error {
	for {
		r.mu.Lock()
		done := r.owed == 0 || r.err != nil
		r.mu.Unlock()
		if done {
			break
		}
		<-r.settled
	}
	r.writing.Lock()
	defer r.writing.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	err := r.err
	r.err = io.ErrClosedPipe
	return err
}
