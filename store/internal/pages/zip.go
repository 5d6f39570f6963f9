package pages

// A Part is one column of a table. The zero Part is a column of NULLs.
type Part struct {
	Table *Table
	Index int
}

// Rows returns the number of rows of a part that has a table.
func (p Part) Rows() int { return int(p.Table.rows) }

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
	cursor
}

// Zip writes the rows from first up to end of a table that has the parts as its columns.
// If keep is not nil, it writes only the rows for which that is true.
func (w *Writer) Zip(parts []Part, first, end int, keep []bool) {
	var runs []run
	for _, part := range parts {
		if last := len(runs) - 1; last >= 0 && part == (Part{runs[last].Table, runs[last].Index + runs[last].count}) {
			runs[last].count++
		} else {
			runs = append(runs, run{part, 1, cursor{table: part.Table}})
		}
	}
	for row := first; row < end; row++ {
		kept := keep == nil || keep[row]
		for i := range runs {
			from := &runs[i]
			if from.Table != nil && row >= from.end {
				from.moveTo(row)
			}
			switch {
			case from.Table != nil && from.leaf.loose != nil:
				if cell := from.rest.next(); kept {
					w.addSerial(cell.serial)
					w.values = append(w.values, cell.data...)
				}
			case !kept:
			case from.Table == nil:
				w.Null()
			default:
				r := record{local: from.leaf.shortRecord(row - int(from.leaf.first))}
				if r.local == nil {
					r = from.leaf.record(row - int(from.leaf.first))
				}
				w.copyCells(r, from.Index, from.count)
			}
		}
		if kept {
			w.EndRow()
		}
	}
}

// copyCells adds some cells of a record to the row.
func (w *Writer) copyCells(r record, first, count int) {
	if r.rest != nil {
		start := r.skip(r.start(), first)
		end := r.skip(start, count)
		w.serials = append(w.serials, r.bytes(int(start.serial), int(end.serial-start.serial))...)
		w.values = append(w.values, r.bytes(int(start.value), int(end.value-start.value))...)
		return
	}
	value, serial := varint(r.local, 0)
	serial, value = skipLocal(r.local, serial, value, first)
	lastSerial, lastValue := skipLocal(r.local, serial, value, count)
	w.serials = append(w.serials, r.local[serial:lastSerial]...)
	w.values = append(w.values, r.local[value:lastValue]...)
}

// skipLocal is the quick way past some cells of a record that lies whole in its leaf.
func skipLocal(local []byte, serialAt, valueAt, cells int) (int, int) {
	for range cells {
		var serial int
		serial, serialAt = varint(local, serialAt)
		valueAt += valueSize(serial)
	}
	return serialAt, valueAt
}
