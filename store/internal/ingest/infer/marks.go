package infer

import (
	"bytes"
	"fmt"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest/grid"
	"reckon/store/table"
)

// marked counts the cells of a column by what their workbook says of them.
type marked struct {
	hidden, durations, cut int64
	formulas, zeros        int64 // results that may not have been calculated, and those of them that are 0
}

func (m *marked) merge(other marked) {
	m.hidden += other.hidden
	m.cut += other.cut
	m.durations += other.durations
	m.formulas += other.formulas
	m.zeros += other.zeros
}

// Mark counts the marks of a cell that was added.
func (t *Tally) Mark(cell []byte, marks grid.Marks) {
	if marks.Has(grid.InHiddenColumn) {
		t.marked.hidden++
	}
	if marks.Has(grid.Cut) {
		t.marked.cut++
	}
	if marks.Has(grid.Duration) {
		t.marked.durations++
	}
	if marks.Has(grid.Formula) {
		t.marked.formulas++
		figure, _, _ := bytes.Cut(cell, []byte(" ")) // a currency may follow
		if len(bytes.Trim(figure, "0.:")) == 0 {     // under a date's format, 0 is 00:00:00
			t.marked.zeros++
		}
	}
}

// doubtMarks raises the doubts that the marks of the column's cells call for.
func (j *judge) doubtMarks() {
	m := j.all.marked
	if 2*m.zeros > m.formulas {
		j.raise(doubt.Doubt{
			Kind: doubt.Missing, Rows: m.zeros,
			Fact: fmt.Sprintf("has %s saved with 0 as the result, by a program that may not have calculated any. "+
				"That 0 was read, and is likely a placeholder.", Count(m.zeros, "formula")),
			Remedy: "Open the workbook in a spreadsheet program, recalculate it and save it again.",
		})
	}
	if m.durations > 0 && j.Type == "" && j.Decision.Column.Type == table.Number {
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: m.durations,
			Fact:   "holds durations as numbers of days: what the workbook shows as 36:00 hours is 1.5.",
			Remedy: "Multiply by 24 for hours. To confirm days, put " + j.Setting("type: number"),
		})
	}
	if m.cut > 0 {
		j.raise(doubt.Doubt{
			Kind: doubt.Reading, Rows: m.cut,
			Fact: fmt.Sprintf("has %s larger than the limit of 1 MiB, cut to the first 1,000 bytes.",
				Count(m.cut, "value")),
		})
	}
	if m.hidden > 0 {
		j.raise(doubt.Doubt{
			Kind: doubt.Layout, Rows: m.hidden,
			Fact:   "is hidden in the workbook, but was read like any other.",
			Remedy: "Unhide it there or, to keep it back, put " + j.Setting("hide: true"),
		})
	}
}
