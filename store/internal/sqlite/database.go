// Package sqlite owns the read-only SQLite database over a snapshot's pages: its
// connections, their limits and authorizer, its dialect and its added functions.
package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"modernc.org/sqlite"

	"reckon/guard"
	"reckon/store/internal/calendar"
	"reckon/store/internal/compile"
	"reckon/store/internal/failure"
	"reckon/store/internal/pages"
	"reckon/store/plan"
	"reckon/store/table"
)

const (
	maxValue   = 1 << 20  // bytes in a stored or computed value
	maxRow     = 32 << 20 // bytes in a row of a result
	maxPattern = 256      // bytes in a LIKE or GLOB pattern, which keeps one match under half a second
	maxIdle    = 8        // connections kept open between queries

	// The last layer of the guard, and the tuning: a second thread sorts, and sorts spill to tempFiles.
	connectionOptions = "mode=ro&immutable=1&_defensive=1&_dqs=0" +
		"&_pragma=query_only(1)&_pragma=temp_store(file)&_pragma=threads(2)"
)

// A Database answers guarded SELECTs over tables, any number at once.
type Database struct {
	name     string // of its image
	dsn      string
	driver   *sqlite.Driver
	datasets table.Datasets
	idle     chan driver.Conn
}

var (
	opened  atomic.Int64 // names the images
	running atomic.Int32 // queries in all databases, which share the memory limit
)

// Open presents the tables, which hold the rows of the datasets, as one database.
func Open(datasets table.Datasets, tables []*pages.Table, cal calendar.Calendar, indexes ...Index) (*Database, error) {
	vfsName, err := registerVFS()
	if err != nil {
		return nil, err
	}
	entries := make([]pages.Entry, len(datasets))
	for i, d := range datasets {
		entries[i] = pages.Entry{Name: d.Name, SQL: createTable(d), Table: tables[i]}
	}
	if len(indexes) > 0 {
		entries = withIndexes(entries, indexes)
	}
	name := fmt.Sprint("snapshot-", opened.Add(1))
	images.Store(name, pages.NewImage(entries))
	dsn := "file:" + name + "?vfs=" + vfsName + "&" + connectionOptions
	db := &Database{name, dsn, driverFor(cal), datasets, make(chan driver.Conn, maxIdle)}
	if len(indexes) == 0 {
		return db, nil
	}
	// SQLite refuses a schema that has an index on a function which it does not trust to stay the same.
	if err := db.use(context.Background(), func(driver.Conn) error { return nil }); err != nil {
		db.Close()
		return Open(datasets, tables, cal)
	}
	return db, nil
}

// Dates are declared TEXT: a DATE column has numeric affinity,
// which makes '2024-01-05' >= '2025' true.
func createTable(d *table.Dataset) string {
	columns := make([]string, len(d.Columns))
	for i, c := range d.Columns {
		declared := " TEXT"
		if c.Whole {
			declared = " INTEGER"
		} else if c.Type == table.Number {
			declared = " REAL"
		}
		columns[i] = compile.Name(c.Name) + declared
	}
	return "CREATE TABLE " + compile.Name(d.Name) + " (" + strings.Join(columns, ", ") + ")"
}

// Close frees the database. No query may be running.
func (db *Database) Close() {
	close(db.idle)
	for conn := range db.idle {
		conn.Close()
	}
	images.Delete(db.name)
}

func (db *Database) connect() (driver.Conn, error) {
	select {
	case conn := <-db.idle:
		return conn, nil
	default:
	}
	conn, err := db.driver.Open(db.dsn)
	if err != nil {
		return nil, err
	}
	// The schema is read first, since a table's definition may be longer than the limit on a value.
	_, err = conn.(driver.ExecerContext).ExecContext(context.Background(), "SELECT 1 FROM sqlite_schema LIMIT 0", nil)
	if err != nil {
		conn.Close()
		return nil, err
	}
	handleOf(conn).setLimits()
	if err := conn.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(db.authorize); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// use lends work a connection, and stops whatever it is doing when ctx ends.
func (db *Database) use(ctx context.Context, work func(driver.Conn) error) (err error) {
	conn, err := db.connect()
	if err != nil {
		return err
	}
	h, stopped := handleOf(conn), make(chan struct{})
	spare := context.AfterFunc(ctx, func() {
		h.stop()
		close(stopped)
	})
	defer func() {
		if !spare() {
			<-stopped
			h.forget()
			conn.Close()
			err = context.Cause(ctx)
			return
		}
		select {
		case db.idle <- conn:
		default:
			conn.Close()
		}
	}()
	return work(conn)
}

// Prepare reports what SQLite finds wrong with the statement, without running it.
func (db *Database) Prepare(ctx context.Context, s guard.Select) error {
	_, err := db.ColumnNames(ctx, s)
	return err
}

// ColumnNames returns the names of the statement's columns, without running it.
func (db *Database) ColumnNames(ctx context.Context, s guard.Select) (names []string, err error) {
	type describer interface {
		ColumnInfo(string) ([]sqlite.ColumnInfo, error)
	}
	err = db.use(ctx, func(conn driver.Conn) error {
		columns, err := conn.(describer).ColumnInfo(s.SQL())
		for _, c := range columns {
			names = append(names, c.Name)
		}
		return err
	})
	return names, explain(err)
}

// Select runs the statement, with params bound to its :names, into the sink.
func (db *Database) Select(ctx context.Context, s guard.Select, params map[string]plan.Literal, sink table.Sink) error {
	return db.run(ctx, s.SQL(), params, sink)
}

func (db *Database) run(ctx context.Context, sql string, params map[string]plan.Literal, sink table.Sink) error {
	var args []driver.NamedValue
	for name, literal := range params {
		args = append(args, driver.NamedValue{Name: name, Ordinal: len(args) + 1, Value: toDriver(literal.Value)})
	}
	running.Add(1)
	defer running.Add(-1)

	// Memory is shared, so a query can fail at once because of a runaway beside it.
	// That one is about to fail too, so a query that has only just begun tries again.
	const patience, pause = time.Second, 50 * time.Millisecond
	for start := time.Now(); ; time.Sleep(pause) {
		began, crowded := false, running.Load() > 1
		err := db.use(ctx, func(conn driver.Conn) error {
			rows, err := conn.(driver.QueryerContext).QueryContext(ctx, sql, args)
			if err != nil {
				return err
			}
			defer rows.Close()
			began = true
			return deliver(rows, sink)
		})
		if began || !crowded || !outOfMemory(err) || time.Since(start) > patience {
			return explain(err)
		}
	}
}

func deliver(rows driver.Rows, sink table.Sink) error {
	if err := sink.Columns(rows.Columns()); err != nil {
		return err
	}
	cells := make([]driver.Value, len(rows.Columns()))
	for {
		if err := rows.Next(cells); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		row, size := make([]table.Value, len(cells)), 0
		for i, cell := range cells {
			size += sizeOf(cell)
			if size > maxRow {
				return fmt.Errorf("A row of the result passed the limit of %d MiB. "+
					"Select fewer columns, or shorten them with substr().", maxRow>>20)
			}
			row[i] = fromDriver(cell)
		}
		if err := sink.Row(row); err != nil {
			return err
		}
	}
}

func sizeOf(v driver.Value) int {
	text, _ := v.(string)
	blob, _ := v.([]byte)
	return len(text) + len(blob)
}

func fromDriver(v driver.Value) table.Value {
	switch v := v.(type) {
	case int64:
		return table.Int(v)
	case float64:
		return table.Real(v)
	case string:
		return table.Text(v)
	case []byte:
		return table.Blob(v)
	default:
		return table.Value{}
	}
}

func toDriver(v table.Value) driver.Value {
	switch {
	case v.IsNull():
		return nil
	case v.Kind() == table.KindInt:
		return v.Int()
	case v.IsNumber():
		return v.Float()
	default:
		return v.String()
	}
}

// errNoMemory is what a Go function returns past the memory limit. SQLite hands back only its text.
var errNoMemory = errors.New("out of working memory")

func outOfMemory(err error) bool {
	e, ok := errors.AsType[*sqlite.Error](err)
	if !ok {
		return false
	}
	return e.Code()&0xff == codeNoMemory || e.Code() == codeFull || strings.Contains(e.Error(), errNoMemory.Error())
}

// driverWrapping is what the driver puts around SQLite's own message.
var driverWrapping = regexp.MustCompile(`^(SQL logic error|authorization denied): | \(\d+\)$`)

// explain names the limit that an error of SQLite's stands for, or strips it to its message.
func explain(err error) error {
	e, ok := errors.AsType[*sqlite.Error](err)
	switch {
	case !ok:
		return err
	case outOfMemory(e):
		text := fmt.Sprintf("The query passed the limit of %d MiB of working memory. "+
			"Filter or aggregate before sorting and joining, and check that every join has a condition.",
			memoryLimit()>>20)
		return failure.New(text, table.ErrMemoryLimit)
	case e.Code() == codeTooBig:
		return errors.New("A value, or a row being sorted, is too big: the limit is 1 MiB. " +
			"Shorten it with substr(), or aggregate fewer rows into it.")
	case strings.Contains(e.Error(), "pattern too complex"):
		return fmt.Errorf("A LIKE or GLOB pattern passed the limit of %d bytes. Use instr() or REGEXP.", maxPattern)
	case strings.Contains(e.Error(), "Recursion limit"), strings.Contains(e.Error(), "Expression tree is too large"):
		return errors.New("An expression passed SQLite's limit on nesting. " +
			"Use one CASE with several WHENs, or IN in place of a long chain of ORs.")
	default:
		return errors.New(driverWrapping.ReplaceAllString(e.Error(), ""))
	}
}
