package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/header"
	"reckon/store/internal/ingest/infer"
)

// A field is a place in the rows of a part, with the column that it fills.
type field struct {
	name string
	ColumnSettings
}

func (f field) request(dataset string) infer.Request {
	return infer.Request{Dataset: dataset, Column: f.name, Type: f.Type, Dates: f.Dates, Decimal: f.Decimal}
}

// key is what names are matched by. Going through upper case joins the Greek sigmas.
func key(name string) string { return strings.ToLower(strings.ToUpper(header.Name([]byte(name)))) }

// nameFields names every place that a row could fill, also past the header's end.
func (p *part) nameFields(s Settings) {
	settings := map[string]ColumnSettings{}
	for name, c := range s.Columns {
		c.Hide = c.Hide || settings[key(name)].Hide
		settings[key(name)], p.hides = c, p.hides || c.Hide
	}
	reserved := map[string]bool{} // so that a made-up name never takes one that the file has further on
	for _, name := range p.layout.Names {
		reserved[key(name)] = true
	}
	given, repeats := map[string]bool{}, map[string]int{}
	p.fields = make([]field, grid.MaxColumns)
	for i, spare := range spareNames() {
		written := ""
		if i < len(p.layout.Names) {
			written = p.layout.Names[i]
		}
		if written == "" && !reserved[spare] {
			p.fields[i] = field{spare, settings[spare]}
			continue
		}
		base := cmp.Or(written, spare)
		name, k := base, key(base)
		for given[key(name)] || name != written && reserved[key(name)] {
			repeats[k]++
			name = fmt.Sprintf("%s_%d", base, repeats[k]+1)
		}
		given[key(name)] = true
		f := field{name, settings[key(name)]}
		// A repeated header hides all of its columns, and so does either row of a header of two.
		f.Hide = f.Hide || settings[k].Hide
		for _, row := range []*grid.Row{p.layout.Header, p.layout.Groups} {
			f.Hide = f.Hide || row != nil && settings[key(string(row.Cell(i)))].Hide
		}
		p.fields[i] = f
	}
	p.firstHidden = slices.IndexFunc(p.fields, func(f field) bool { return f.Hide })
}

// spareNames are for the columns that a file does not name.
var spareNames = sync.OnceValue(func() []string {
	names := make([]string, grid.MaxColumns)
	for i := range names {
		names[i] = fmt.Sprintf("column_%d", i+1)
	}
	return names
})

// used returns the places that are columns: all but those at either side that have no name and no value.
func (p *part) used(f *findings) []int {
	var places []int
	for i := range f.tallies {
		places = append(places, i)
	}
	isMargin := func(i int) bool {
		return f.tallies[i].Filled() == 0 && (i >= len(p.layout.Names) || p.layout.Names[i] == "")
	}
	for len(places) > 1 && isMargin(places[len(places)-1]) {
		places = places[:len(places)-1]
	}
	for len(places) > 1 && isMargin(places[0]) {
		places = places[1:]
	}
	return places
}
