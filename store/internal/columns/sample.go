package columns

import "reckon/store/table"

// Sample returns up to so many values of a text column that are not NULL, from all over it. It builds no array.
func (e *Engine) Sample(c *table.Column, size int) []string {
	const patience = 64 // rows in which to find each value
	p, known := e.places[c]
	if !known {
		return nil
	}
	var values []string
	size = min(size, p.Rows())
	for i := range size {
		first, end := p.Rows()*i/size, p.Rows()*(i+1)/size
		for _, cell := range p.Table.Column(p.Index, first, min(end, first+patience)) {
			if !cell.IsNull() {
				values = append(values, cell.Value().String())
				break
			}
		}
	}
	return values
}
