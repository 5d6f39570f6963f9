package pages

// A Part is one column of a table. The zero Part is a column of NULLs.
type Part struct {
	Table *Table
	Index int
}

// Parts returns the table's first columns.
func (t *Table) Parts(count int) []Part {
	parts := make([]Part, count)
	for i := range parts {
		parts[i] = Part{t, i}
	}
	return parts
}

// A run is some parts that lie side by side in one table, so that their cells can be copied at once.
type run struct {
	Part
	count int
	leaf  int // that holds the present row
}

// Zip writes the rows from first up to end of a table that has the parts as its columns.
// If keep is not nil, it writes only the rows for which that is true.
func (w *Writer) Zip(parts []Part, first, end int, keep []bool) {
	var runs []run
	for _, part := range parts {
		switch last := len(runs) - 1; {
		case part.Table == nil:
			runs = append(runs, run{})
		case last >= 0 && part == Part{runs[last].Table, runs[last].Index + runs[last].count}:
			runs[last].count++
		default:
			runs = append(runs, run{part, 1, part.Table.leafOf(int64(first))})
		}
	}
	for row := first; row < end; row++ {
		if keep != nil && !keep[row] {
			continue
		}
		for i := range runs {
			w.copyCells(&runs[i], row)
		}
		w.EndRow()
	}
}

func (w *Writer) copyCells(from *run, row int) {
	if from.Table == nil {
		w.Null()
		return
	}
	leaves := from.Table.leaves
	for from.leaf+1 < len(leaves) && leaves[from.leaf+1].first <= int64(row) {
		from.leaf++
	}
	r := leaves[from.leaf].record(row - int(leaves[from.leaf].first))
	start := r.start()
	if from.Index > 0 {
		start = r.skip(start, from.Index)
	}
	end := r.skip(start, from.count)
	w.serials = append(w.serials, r.bytes(int(start.serial), int(end.serial-start.serial))...)
	w.values = append(w.values, r.bytes(int(start.value), int(end.value-start.value))...)
}
