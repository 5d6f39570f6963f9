package folder

import (
	"fmt"
	"slices"

	"reckon/store/internal/doubt"
	"reckon/store/internal/ingest"
	"reckon/store/table"
)

// checkAgain looks at the files once more after they were read. One that has only grown was read as far as it
// went. After any other change the tables may mix two versions, and are dropped. So are tables with a hidden
// column, since a longer version may have it in another place.
func (im *imported) checkAgain() {
	hides := slices.ContainsFunc(im.tables, func(t ingest.Table) bool { return len(t.Hidden) > 0 })
	im.seen = slices.Clone(im.seen)
	for i, f := range im.seen {
		if f.info == nil || ingest.IsDatabase(f.Name) { // the copy of a database is whole, whatever came after it
			continue
		}
		now := f.current()
		if now.unchanged(f) {
			continue
		}
		im.seen[i].writing = true
		grown := now.sameFile(f) && now.info.Size() > f.info.Size()
		if hides || !grown {
			problem := table.Problem{File: f.Name, Reason: f.Name + " changed while it was read."}
			im.problems = append(im.problems, problem)
			im.tables, im.files, im.mixed = nil, nil, true
			f.access.refused.Store(true) // read it again even if it turns out to be as it was
		}
	}
}

// stillWriting returns the doubt on files that may be incomplete, and reports whether there are any.
func (im *imported) stillWriting() (doubt.Doubt, bool) {
	writing := slices.DeleteFunc(slices.Clone(im.seen), func(f file) bool { return !f.writing })
	if len(writing) == 0 {
		return doubt.Doubt{}, false
	}
	files := writing[0].Name
	if len(writing) > 1 {
		files = fmt.Sprintf("%d files, such as %s,", len(writing), writing[0].Name)
	}
	return doubt.Doubt{
		Kind:   doubt.File,
		Fact:   files + " may still be changing, so rows may be missing or cut short.",
		Remedy: "Ask again in a few seconds.",
	}, true
}
