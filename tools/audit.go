package tools

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"
	"time"
)

// An auditRecord is one line of the audit log. It holds no error text, which could quote the data.
type auditRecord struct {
	Time     time.Time `json:"time"`
	Tool     string    `json:"tool"`
	SQL      string    `json:"sql,omitempty"`
	YAML     string    `json:"yaml,omitempty"`
	Preview  bool      `json:"preview,omitempty"`
	Paths    []string  `json:"paths,omitempty"`
	Outcome  string    `json:"outcome"`
	Rows     int64     `json:"rows"`
	Duration float64   `json:"duration_ms"`

	mu sync.Mutex // guards Paths, since a call may run queries at once
}

// notePath records how a query ran, such as "arrays". Each way is recorded once for a call.
func (r *auditRecord) notePath(path string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.Paths, path) {
		r.Paths = append(r.Paths, path)
	}
}

func newAuditRecord(tool string) *auditRecord {
	return &auditRecord{Time: time.Now().UTC(), Tool: tool}
}

// add notes one more statement, and the rows that it gave.
func (r *auditRecord) add(sql string, rows int) {
	if r.SQL != "" {
		r.SQL += ";\n"
	}
	r.SQL += sql
	r.Rows += int64(rows)
}

type auditLog struct {
	mu  sync.Mutex // keeps lines whole
	out io.Writer
}

func (a *auditLog) write(record *auditRecord, err error) {
	if a.out == nil {
		return
	}
	switch {
	case err == nil:
		record.Outcome = "ok"
	case errors.Is(err, context.DeadlineExceeded):
		record.Outcome = "timeout"
	case errors.Is(err, context.Canceled):
		record.Outcome = "cancelled"
	default:
		record.Outcome = "error"
	}
	record.Duration = float64(time.Since(record.Time).Microseconds()) / 1000
	a.mu.Lock()
	defer a.mu.Unlock()
	if _, err := a.out.Write(append(encode(record), '\n')); err != nil {
		slog.Error("A call could not be written to the audit log.", "error", err)
	}
}
