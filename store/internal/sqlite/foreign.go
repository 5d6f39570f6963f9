package sqlite

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"strings"

	"modernc.org/sqlite"

	"reckon/store/internal/calendar"
	"reckon/store/internal/compile"
	"reckon/store/internal/failure"
	"reckon/store/table"
)

// foreignOptions also have SQLite check each page, which may be damaged or made to mislead.
const foreignOptions = "mode=ro&immutable=1&_defensive=1&_pragma=query_only(1)&_pragma=cell_size_check(1)"

// ErrUnsupported reports a sound table that only its own program can read, as with a collation of that program's.
var ErrUnsupported = errors.New("the table needs an extension")

// A Foreign is a database that another program wrote. Only what its tables store can be read from
// it: no view, trigger, virtual table or expression of its schema is run. It is for one goroutine.
type Foreign struct {
	name string // of its image
	conn driver.Conn
}

// An Object is an entry in the schema of a Foreign.
type Object struct {
	Name    string
	Stored  bool // a table with rows of its own
	Virtual bool // a table without them; if neither, it is a view
}

// A ForeignColumn is a column of a stored table.
type ForeignColumn struct {
	Name     string
	InKey    bool // it is part of the primary key
	Computed bool // its values are not stored, so it cannot be read
}

// A ForeignKey leads from one column to a column of a table.
type ForeignKey struct {
	From, Table string
	To          string // "" for the table's primary key
}

// OpenForeign opens the bytes of a database, which need no journal or log, and must not change.
func OpenForeign(data *io.SectionReader) (*Foreign, error) {
	vfsName, err := registerVFS()
	if err != nil {
		return nil, err
	}
	f := &Foreign{name: fmt.Sprint("foreign-", opened.Add(1))}
	images.Store(f.name, data)
	f.conn, err = driverFor(calendar.Calendar{}).Open("file:" + f.name + "?vfs=" + vfsName + "&" + foreignOptions)
	if err != nil {
		images.Delete(f.name)
		return nil, explainForeign(err)
	}
	handleOf(f.conn).dropModules()
	if err := f.conn.(sqlite.AuthorizerRegisterer).RegisterAuthorizer(authorizeForeign); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// authorizeForeign allows the statements of this file, unless one turns out to read through a view.
func authorizeForeign(action sqlite.AuthorizerActionCode, _, _, _, view string) sqlite.AuthorizerReturnCode {
	if view == "" && (action == sqlite.AuthSelect || action == sqlite.AuthRead || action == sqlite.AuthPragma) {
		return sqlite.AuthorizerOK
	}
	return sqlite.AuthorizerDeny
}

// Close frees the database.
func (f *Foreign) Close() {
	f.conn.Close()
	images.Delete(f.name)
}

// Objects returns the tables and views, apart from SQLite's own, in the order in which they were made.
func (f *Foreign) Objects() (objects []Object, err error) {
	const tables = "SELECT +name, type = 'table', rootpage > 0 FROM sqlite_schema WHERE type IN ('table', 'view')"
	err = f.each(tables, func(row []driver.Value) error {
		if name := fromDriver(row[0]).String(); !strings.HasPrefix(strings.ToLower(name), "sqlite_") {
			isTable, hasPages := row[1] == int64(1), row[2] == int64(1)
			objects = append(objects, Object{name, isTable && hasPages, isTable && !hasPages})
		}
		return nil
	})
	return objects, err
}

// Columns returns the columns of a stored table.
func (f *Foreign) Columns(tableName string) (columns []ForeignColumn, err error) {
	const name, placeInKey, kind, virtual = 1, 5, 6, int64(2)
	err = f.each("PRAGMA table_xinfo("+compile.Text(tableName)+")", func(row []driver.Value) error {
		isInKey := row[placeInKey] != int64(0)
		columns = append(columns, ForeignColumn{fromDriver(row[name]).String(), isInKey, row[kind] == virtual})
		return nil
	})
	return columns, err
}

// Keys returns those foreign keys of a stored table that have one column.
func (f *Foreign) Keys(tableName string) (keys []ForeignKey, err error) {
	const place, target, from, to = 1, 2, 3, 4
	err = f.each("PRAGMA foreign_key_list("+compile.Text(tableName)+")", func(row []driver.Value) error {
		switch row[place] {
		case int64(0):
			key := ForeignKey{From: fromDriver(row[from]).String(), Table: fromDriver(row[target]).String()}
			key.To, _ = row[to].(string)
			keys = append(keys, key)
		case int64(1): // the last key has a second column
			keys = keys[:len(keys)-1]
		}
		return nil
	})
	return keys, err
}

// Rows calls visit with each row of a stored table, in the order of its key. None of the columns may be computed.
// A value is nil, an int64, a float64, a string or a []byte.
func (f *Foreign) Rows(tableName string, columns []string, visit func([]driver.Value) error) error {
	values := make([]string, len(columns))
	for i, name := range columns {
		values[i] = "+" + compile.Name(name) // else the driver turns the text of a DATE column into a time
	}
	return f.each("SELECT "+strings.Join(values, ", ")+" FROM "+compile.Name(tableName)+" NOT INDEXED", visit)
}

func (f *Foreign) each(sql string, visit func([]driver.Value) error) error {
	rows, err := f.conn.(driver.QueryerContext).QueryContext(context.Background(), sql, nil)
	if err != nil {
		return explainForeign(err)
	}
	defer rows.Close()
	row := make([]driver.Value, len(rows.Columns()))
	for {
		if err := rows.Next(row); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return explainForeign(err)
		}
		if err := visit(row); err != nil {
			return err
		}
	}
}

// explainForeign returns an error whose text follows the name of a file.
// It leaves out SQLite's words, which can quote the schema.
func explainForeign(err error) error {
	if outOfMemory(err) {
		return failure.New(fmt.Sprintf("cannot be read within the limit of %d MiB of working memory. "+
			"Shorten its longest values.", memoryLimit()>>20), table.ErrMemoryLimit)
	}
	var cause error
	if e, ok := errors.AsType[*sqlite.Error](err); ok && e.Code()&0xff == codeError {
		cause = ErrUnsupported
	}
	return failure.New("is not a whole SQLite database: it is cut short or damaged. "+
		"Copy it again, or restore it from a backup.", cause)
}
