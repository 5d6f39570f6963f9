package xlsx

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"reckon/store/internal/ingest/grid"
)

// maxTables bounds the work on a sheet's Excel Tables. It is more than a sheet is ever split into.
const maxTables = 1000

// readTables returns the Excel Tables of a worksheet that has the ids in its list of them.
// Their columns are counted from the margin.
func (w *workbook) readTables(sheet string, ids []string, margin int) ([]grid.Table, error) {
	folder, name := path.Split(sheet)
	if len(ids) == 0 || w.parts[strings.ToLower(folder+"_rels/"+name+".rels")] == nil {
		return nil, nil
	}
	links, err := w.links(sheet)
	if err != nil {
		return nil, err
	}
	var tables []grid.Table
	for _, id := range ids {
		part := strings.ToLower(links[id])
		if w.parts[part] == nil {
			continue // the cells are whole without it
		}
		var declared struct {
			Name        string `xml:"name,attr"`
			DisplayName string `xml:"displayName,attr"`
			Range       string `xml:"ref,attr"`
			HeaderRows  string `xml:"headerRowCount,attr"`
			TotalsRows  uint8  `xml:"totalsRowCount,attr"`
		}
		if err := w.decode(part, &declared); err != nil {
			return nil, err
		}
		delete(w.parts, part) // no part is unpacked twice
		from, to, _ := strings.Cut(strings.ReplaceAll(declared.Range, "$", ""), ":")
		left, top := splitReference(from)
		right, bottom := splitReference(to)
		t := grid.Table{
			Name:      cmp.Or(declared.DisplayName, declared.Name),
			HasHeader: declared.HeaderRows != "0", Totals: int(declared.TotalsRows),
			Top: top, Bottom: bottom, Left: max(0, left-1-margin), Right: right - margin,
		}
		if t.Top > 0 && t.Top <= t.Bottom && t.Left < t.Right && !slices.ContainsFunc(tables, t.Overlaps) {
			tables = append(tables, t)
		}
	}
	return tables, nil
}
