package sqlite

import (
	"context"
	"regexp"
	"strings"

	"reckon/guard"
	"reckon/store/table"
)

// A Loop is one pass over a table in SQLite's plan for a statement.
type Loop struct {
	Label string // the table's alias or name
	Way   Way
	// Outermost says that it belongs to the statement's own SELECT. Those are listed from the outside in.
	Outermost bool
	// Repeats says that it runs again for each row of another loop.
	Repeats bool
}

// A Way is how a loop finds its rows.
type Way uint8

// The ways.
const (
	OtherWay Way = iota
	Scan         // all rows, in the stored order
	// OwnIndex is one that SQLite builds for the statement. Rows of one key are in the order
	// of the other columns that the statement reads, and then in the stored order.
	OwnIndex
)

var loopLine = regexp.MustCompile(`(?s)^(SCAN|SEARCH) (.*?)( EXISTS)?( USING .*?)?( LEFT-JOIN)?$`)

// Loops returns those of a statement, without running it.
func (db *Database) Loops(ctx context.Context, s guard.Select) ([]Loop, error) {
	plan := &planReader{correlated: map[int64]bool{}, hasLoop: map[int64]bool{}}
	err := db.run(ctx, "EXPLAIN QUERY PLAN "+s.SQL(), nil, plan)
	return plan.loops, err
}

// A planReader takes the lines of a plan. Each has its number, that of the line above it in the outline, and a text.
type planReader struct {
	loops []Loop
	// These say of a line whether it is within a correlated subquery, and whether a loop was listed under it.
	correlated, hasLoop map[int64]bool
}

func (*planReader) Columns([]string) error { return nil }

func (p *planReader) Row(row []table.Value) error {
	line, parent, text := row[0].Int(), row[1].Int(), row[3].String()
	parts := loopLine.FindStringSubmatch(text)
	if parts == nil {
		p.correlated[line] = strings.HasPrefix(text, "CORRELATED") || p.correlated[parent]
		return nil
	}
	loop := Loop{Label: parts[2], Outermost: parent == 0, Repeats: p.correlated[parent] || p.hasLoop[parent]}
	switch using := parts[4]; {
	case using == "":
		loop.Way = Scan
	case strings.HasPrefix(using, " USING AUTOMATIC"):
		loop.Way = OwnIndex
	}
	p.loops, p.hasLoop[parent] = append(p.loops, loop), true
	return nil
}
