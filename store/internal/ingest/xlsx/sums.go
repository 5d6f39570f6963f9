package xlsx

import (
	"bytes"
	"regexp"
)

// maxSums bounds the memory for a sheet's sums. A few are enough for a doubt.
const maxSums = 10_000

var sumOfRange = regexp.MustCompile(`^[=+]*(?:SUM\(|SUBTOTAL\((?:9|109), ?)([A-Z]+\d+):([A-Z]+\d+)\)$`)

// noteSum notes the cell being read if its formula sums other rows of its own column.
func (r *sheetReader) noteSum(formula []byte) {
	if len(r.sums) == maxSums || !bytes.Contains(formula, []byte("SU")) {
		return
	}
	match := sumOfRange.FindSubmatch(bytes.ReplaceAll(formula, []byte("$"), nil))
	if match == nil {
		return
	}
	left, _ := splitReference(string(match[1]))
	right, _ := splitReference(string(match[2]))
	if left == r.column+1 && right == left {
		r.sums[r.row.Line] = r.column
	}
}
