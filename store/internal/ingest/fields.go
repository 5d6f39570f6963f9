package ingest

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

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
	return infer.Request{
		Dataset: dataset, Column: f.name, Type: f.Type, Dates: f.Dates, Decimal: f.Decimal, Calendar: f.Calendar,
	}
}

// key is what names are matched by. Going through upper case joins the Greek sigmas.
func key(name string) string { return strings.ToLower(strings.ToUpper(header.Name([]byte(name)))) }

// field returns the field at any place that a row could fill, also past the header's end.
func (p *part) field(place int) field {
	if place < len(p.fields) {
		return p.fields[place]
	}
	return field{name: spareName(place)}
}

// nameFields gives each place of the header a unique name and its settings. It does the same for a place past the
// header's end whose spare name, such as column_7, is in the header or has settings.
func (p *part) nameFields(s Settings) error {
	settings, err := newColumnSettings(s)
	if err != nil {
		return err
	}
	p.hides = s.hides()
	// A hide settles which of two rows is the header. The lower could be a damaged row, with a hidden value.
	isHidden := func(cell []byte) bool { return settings[key(string(cell))].Hide }
	if l := p.layout; l.Groups != nil && l.Doubtful &&
		slices.ContainsFunc(l.Groups.Cells, isHidden) && !slices.ContainsFunc(l.Header.Cells, isHidden) {
		l.TakeUpperRow()
	}
	s.Wide.addYears(p.layout)
	reserved := map[string]bool{} // so that a made-up name never takes one that the file has further on
	for _, name := range p.layout.Names {
		reserved[key(name)] = true
	}
	given, repeats := map[string]bool{}, map[string]int{}
	places := max(len(p.layout.Names), reach(maps.Keys(reserved)), reach(maps.Keys(settings)))
	p.fields = make([]field, min(places, grid.MaxColumns))
	for i := range p.fields {
		written, spare := "", spareName(i)
		if i < len(p.layout.Names) {
			written = p.layout.Names[i]
		}
		if written == "" && !reserved[spare] {
			p.fields[i] = field{spare, settings[spare].ColumnSettings}
			continue
		}
		base := cmp.Or(written, spare)
		name, k := base, key(base)
		for given[key(name)] || name != written && reserved[key(name)] {
			repeats[k]++
			name = fmt.Sprintf("%s_%d", base, repeats[k]+1)
		}
		given[key(name)] = true
		f := field{name, settings[key(name)].ColumnSettings}
		// A repeated header hides all of its columns, and so does either row of a header of two.
		f.Hide = f.Hide || settings[k].Hide
		for _, row := range []*grid.Row{p.layout.Header, p.layout.Groups} {
			f.Hide = f.Hide || row != nil && isHidden(row.Cell(i))
		}
		p.fields[i] = f
	}
	if err := p.rename(settings); err != nil {
		return err
	}
	s.Wide.shareSettings(p.fields)
	return p.addColumns(s, settings)
}

const sparePrefix = "column_"

// spareName is for a column that its file does not name.
func spareName(place int) string { return sparePrefix + strconv.Itoa(place+1) }

// reach returns the highest number in the spare names among the keys: 7 for column_7, and 0 if there is none.
func reach(keys iter.Seq[string]) int {
	places := 0
	for k := range keys {
		if digits, ok := strings.CutPrefix(k, sparePrefix); ok {
			n, _ := strconv.Atoi(digits) // anything else reaches no place
			places = max(places, n)
		}
	}
	return places
}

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
