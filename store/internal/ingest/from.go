package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"reckon/store/internal/ingest/infer"
)

// maxCompared is the most columns among which a renamed one is looked for, since each is compared with all the others.
const maxCompared = 300

// columnSettings map the key of each header to the field that it fills. A field's name is "" unless from gives one.
type columnSettings map[string]field

// newColumnSettings lets each header under from stand for its column. A hide on either holds for both.
func newColumnSettings(s Settings) (columnSettings, error) {
	settings := columnSettings{}
	names := slices.Sorted(maps.Keys(s.Columns))
	for _, name := range names {
		c := s.Columns[name]
		c.Hide = c.Hide || settings[key(name)].Hide
		settings[key(name)] = field{"", c}
	}
	own := maps.Clone(settings)
	claimed := map[string]string{}
	for _, name := range names {
		f := own[key(name)]
		if len(f.From) == 0 {
			continue
		}
		f.name = cmp.Or(f.Name, name)
		f.Hide = f.Hide || slices.ContainsFunc(f.From, func(header string) bool { return own[key(header)].Hide })
		if claimed[key(name)] == "" {
			settings[key(name)] = f
		}
		for _, header := range f.From {
			if other := claimed[key(header)]; other != "" && other != f.name {
				return nil, fmt.Errorf("cannot be read while both %q and %q are from %q. "+
					"Leave that header under one of them in reckon.yaml, and give the other a value.",
					other, f.name, header)
			}
			claimed[key(header)], settings[key(header)] = f.name, f
		}
	}
	return settings, nil
}

// fieldFor returns the field that a header of that name fills.
func (s columnSettings) fieldFor(header string) field {
	f := s[key(header)]
	if f.name == "" {
		f.name = header
	}
	return f
}

// rename gives the part's fields the names that from asks for.
func (p *part) rename(settings columnSettings) error {
	headers := map[string]string{}
	for i, f := range p.fields {
		name := settings.fieldFor(f.name).name
		first, taken := headers[key(name)]
		switch {
		case !taken:
			headers[key(name)], p.fields[i].name = f.name, name
		case !settings[key(f.name)].Hide:
			return fmt.Errorf("has both %q and %q, which from makes the one column %q. "+
				"Remove one of them from the file or from the setting. "+
				"To take whichever is filled, use a value with coalesce in place of from.", first, f.name, name)
		}
	}
	return nil
}

// likelyTwin returns the column that c may go by in the parts that lack it, or nil.
// It is never in one part with c, and is the only such column or stands where c does.
func (c *column) likelyTwin(columns []*column) *column {
	if len(columns) > maxCompared {
		return nil
	}
	var twins, inPlace []*column
	for _, other := range columns {
		if c.meets(other) {
			continue
		}
		twins = append(twins, other)
		if other.firstPlace == c.firstPlace {
			inPlace = append(inPlace, other)
		}
	}
	switch {
	case len(inPlace) > 0:
		return inPlace[0]
	case len(twins) == 1:
		return twins[0]
	}
	return nil
}

// meets reports whether some part has both columns.
func (c *column) meets(other *column) bool {
	for p := range c.places {
		if _, both := other.places[p]; both {
			return true
		}
	}
	return false
}

// offerFrom returns the remedy for a column that some parts lack: the setting that makes it one with its likely twin.
func (c *column) offerFrom(dataset string, columns []*column) string {
	twin := c.likelyTwin(columns)
	if twin == nil {
		return "If it has another header there, list its headers under the column's from in reckon.yaml."
	}
	kept, merged := c, twin
	isEarlier := slices.Index(columns, twin) < slices.Index(columns, c)
	if len(twin.From) > len(c.From) || len(twin.From) == len(c.From) && isEarlier {
		kept, merged = twin, c
	}
	var headers []string
	for _, header := range slices.Concat(kept.From, []string{merged.name}, merged.From) {
		headers = append(headers, strconv.Quote(header))
	}
	request := infer.Request{Dataset: dataset, Column: kept.name}
	setting := request.Setting("from: [" + strings.Join(headers, ", ") + "]")
	return fmt.Sprintf("If it is %q there, put %s", twin.name, setting)
}
