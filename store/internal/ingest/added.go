package ingest

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"reckon/store/internal/ingest/grid"
	"reckon/store/internal/ingest/infer"
	"reckon/store/table"
)

// noValue is how Hive and Spark write NULL in the name of a folder.
const noValue = "__HIVE_DEFAULT_PARTITION__"

// A Partition is what a folder named key=value says of all the rows in it.
type Partition struct{ Key, Value string }

// Partitions returns the partitions that a file's path names, from the top folder down.
func Partitions(fileName string) []Partition {
	unescape := func(text string) string {
		plain, err := url.PathUnescape(text)
		if err != nil {
			plain = text
		}
		return strings.ToValidUTF8(plain, "\ufffd")
	}
	var partitions []Partition
	for folder := range strings.SplitSeq(path.Dir(fileName), "/") {
		if name, value, found := strings.Cut(folder, "="); found && key(name) != "" {
			if value == noValue {
				value = ""
			}
			partitions = append(partitions, Partition{unescape(name), unescape(value)})
		}
	}
	return partitions
}

// An added column has one value in all the rows of a part, which comes from the path of its file.
type added struct {
	field
	value string
}

// addedPlace maps the index of an added column to a negative place, which no cell has. It is its own inverse.
func addedPlace(i int) int { return -1 - i }

// addColumns gives the part a column for each partition that its file does not hold itself, and then the file column.
func (p *part) addColumns(s Settings, settings columnSettings) error {
	p.added = nil
	has := func(name string) bool {
		return slices.ContainsFunc(p.fields, func(f field) bool { return key(f.name) == key(name) }) ||
			slices.ContainsFunc(p.added, func(a added) bool { return key(a.name) == key(name) })
	}
	for _, partition := range Partitions(p.file.Name) {
		if f := settings.fieldFor(partition.Key); !has(f.name) {
			p.added = append(p.added, added{f, partition.Value})
		}
	}
	if s.FileColumn == "" {
		return nil
	}
	if has(s.FileColumn) {
		return fmt.Errorf("already has a column %q, so file_column cannot add one. "+
			"Give file_column another name.", s.FileColumn)
	}
	f := field{s.FileColumn, settings[key(s.FileColumn)].ColumnSettings}
	f.Type = table.String
	p.added = append(p.added, added{f, strings.ToValidUTF8(p.file.Name, "\ufffd")})
	return nil
}

func (a added) tally() *infer.Tally {
	tally := infer.NewTally(a.Type)
	if a.value != "" {
		tally.Add([]byte(a.value), grid.Untyped, 1)
	}
	return &tally
}

// addedSlots returns the slots that the added columns would have if the part stood alone.
func (p *part) addedSlots() []slot {
	var slots []slot
	for i, a := range p.added {
		if !a.Hide {
			d := infer.Decide(a.request(""), []*infer.Group{{Tally: *a.tally(), Separator: p.Separator}})
			slots = append(slots, p.slotAt(addedPlace(i), d.Readers[0]))
		}
	}
	return slots
}

// slotAt returns the slot for a place of the part's rows, or for an added column.
func (p *part) slotAt(place int, reader infer.Reader) slot {
	if place >= 0 {
		return slot{place: place, Reader: reader}
	}
	return slot{place: noPlace, constant: p.added[addedPlace(place)].value, Reader: reader}
}
