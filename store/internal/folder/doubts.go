package folder

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"reckon/store/internal/doubt"
	"reckon/store/table"
)

// maxFileDoubts is how many of a stack's unreadable files each result names.
const maxFileDoubts = 3

// fileDoubts returns the doubts that the state of the unit's files casts on one of its datasets.
func (im *imported) fileDoubts(dataset string) []doubt.Doubt {
	var doubts []doubt.Doubt
	raise := func(fact, remedy string) {
		doubts = append(doubts, doubt.Doubt{Kind: doubt.File, Dataset: dataset, Fact: fact, Remedy: remedy})
	}
	for _, p := range im.problems[:min(len(im.problems), maxFileDoubts)] {
		effect := fmt.Sprintf("%s lacks the rows of %s, which cannot be read", dataset, p.File)
		if im.stale {
			effect = fmt.Sprintf("%s is its last good version, of %s, because %s cannot be read now",
				dataset, im.modified().UTC().Format("2006-01-02 15:04:05 UTC"), p.File)
		}
		fault, remedy := splitReason(p)
		raise(effect+": "+fault, remedy)
	}
	if len(im.problems) > maxFileDoubts {
		raise(fmt.Sprintf("In all, %d files of %s cannot be read.", len(im.problems), dataset), "")
	}
	if writing, ok := im.stillWriting(); ok {
		raise(writing.Fact, writing.Remedy)
	}
	return doubts
}

// splitReason splits a problem's reason into its first sentence, which names the fault, and the rest, the remedy.
func splitReason(p table.Problem) (fault, remedy string) {
	_, remedy, _ = strings.Cut(strings.TrimPrefix(p.Reason, p.File), ". ") // a file's name may hold a full stop
	return strings.TrimSuffix(p.Reason, " "+remedy), remedy
}

// modified returns when the latest of the files that were read last changed.
func (im *imported) modified() time.Time {
	var latest time.Time
	for _, f := range im.files {
		if f.info.ModTime().After(latest) {
			latest = f.info.ModTime()
		}
	}
	return latest
}

// offerEncoding adds an example of the encoding setting to each problem that a wrong encoding caused.
func offerEncoding(problems []table.Problem, unit, encoding string) {
	other := "windows-1252"
	if strings.EqualFold(encoding, other) {
		other = "utf-8"
	}
	for i, p := range problems {
		if errors.Is(p.Err, table.ErrEncoding) {
			problems[i].Err = fmt.Errorf("%w For example: tables: {%s: {encoding: %s}}", p.Err, unit, other)
			problems[i].Reason = problems[i].Err.Error()
		}
	}
}
