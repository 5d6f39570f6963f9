package report

import (
	"slices"
	"strings"

	"reckon/store/table"
	"reckon/tools/internal/figure"
)

// withSavedAsSource returns the report with the notes on saved definitions moved from its figures to one line
// among its sources. They say where the numbers come from, and are no warning to a reader.
func (r Report) withSavedAsSource() Report {
	var settings []string
	withoutSaved := func(f figure.Figure) figure.Figure {
		var others []string
		for _, note := range f.Notes {
			if list, isOnSaved := strings.CutPrefix(note, table.SavedNotice); isOnSaved {
				settings = append(settings, strings.Split(strings.TrimSuffix(list, "."), "; ")...)
			} else {
				others = append(others, note)
			}
		}
		f.Notes = others
		return f
	}
	r.Sections = slices.Clone(r.Sections)
	for i := range r.Sections {
		s := &r.Sections[i]
		if s.Summary != nil {
			s.Summary = new(withoutSaved(*s.Summary))
		}
		s.Figures = slices.Clone(s.Figures)
		for j, f := range s.Figures {
			s.Figures[j] = withoutSaved(f)
		}
	}
	if settings != nil {
		slices.Sort(settings)
		line := "reckon.saved.yaml, with the saved definitions: " + strings.Join(slices.Compact(settings), "; ")
		r.Sources = append(slices.Clip(r.Sources), table.Source{File: line})
	}
	return r
}
