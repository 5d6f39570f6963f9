package xlsx

import (
	"encoding/xml"
	"strconv"

	"reckon/store/internal/ingest/grid"
)

// isHidden reports whether a row or a column is hidden, or has no size in the named attribute.
func isHidden(element xml.StartElement, size string) bool {
	return isTrue(attribute(element, "hidden")) || attribute(element, size) == "0"
}

func isTrue(value string) bool { return value == "1" || value == "true" }

// hideColumns notes the columns of a <col> element that hides them.
func (r *sheetReader) hideColumns(element xml.StartElement) {
	first, _ := strconv.Atoi(attribute(element, "min"))
	last, _ := strconv.Atoi(attribute(element, "max"))
	for column := max(first, 1); column <= min(last, grid.MaxColumns); column++ {
		r.hiddenColumns[column-1] = true
	}
}

// marks returns the marks of the cell being read, which is of that kind.
func (r *sheetReader) marks(kind grid.Kind) grid.Marks {
	var marks grid.Marks
	if r.hiddenRow {
		marks |= grid.InHiddenRow
	}
	if r.hiddenColumns[r.column] {
		marks |= grid.InHiddenColumn
	}
	if r.style.meaning == duration && kind == grid.Number {
		marks |= grid.Duration
	}
	if r.hasFormula && !r.calculated {
		marks |= grid.Formula
	}
	return marks
}
