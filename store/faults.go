package store

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"reckon/store/internal/config"
	"reckon/store/internal/failure"
	"reckon/store/table"
)

var (
	entryLine = regexp.MustCompile(` line (\d+), (.+?): `)
	savedLine = regexp.MustCompile(regexp.QuoteMeta(config.SavedName) + ` line \d+[,:] `)
)

// A subject is what a problem is about.
// It does not change with the rest of the problem's text, or with the lines of the saved file.
type subject struct {
	file  string
	entry string // the table or KPI in that file, in lower case; "" for the file as a whole
	line  string // in reckon.yaml
}

func subjectOf(p table.Problem) subject {
	at := entryLine.FindStringSubmatchIndex(p.Reason)
	if at == nil {
		return subject{file: p.File}
	}
	start, line, entry := p.Reason[:at[0]], p.Reason[at[2]:at[3]], strings.ToLower(p.Reason[at[4]:at[5]])
	switch {
	case strings.HasSuffix(start, config.SavedName):
		return subject{config.SavedName, entry, ""}
	case strings.HasSuffix(start, p.File):
		return subject{p.File, entry, line}
	default:
		return subject{file: p.File}
	}
}

// attributed corrects the file of each problem that lies in a saved key of an entry that starts in reckon.yaml.
func attributed(problems []table.Problem) []table.Problem {
	for i, p := range problems {
		problems[i].File = subjectOf(p).file
	}
	return problems
}

// Faults compares the problems of the data before and after. It returns, as an error, those that forbid saving: any
// in what is being defined, and any that the definitions cause. Where they only remove keys, a file may become
// unreadable again, for which it returns a notice.
func (t *Trial) Faults(before, after []table.Problem) (notices []string, err error) {
	known := map[subject]int{}
	for _, p := range before {
		known[subjectOf(p)]++
	}
	setsAny := slices.ContainsFunc(t.Changes, func(c Change) bool { return c.Sets })
	var mistakes, broken []error
	for _, p := range after {
		about := subjectOf(p)
		known[about]--
		isDefined := slices.ContainsFunc(t.Changes, func(c Change) bool {
			return c.Sets && strings.ToLower(c.Name) == about.entry
		})
		switch {
		case isDefined && about.file == config.SavedName:
			mistakes = append(mistakes, restated("", p))
		case known[about] >= 0:
		case about.entry != "":
			broken = append(broken, restated("This would break another definition: ", p))
		case setsAny || about.file == config.SavedName:
			mistakes = append(mistakes, restated("", p))
		default:
			notices = append(notices, p.Reason)
		}
	}
	if mistakes != nil { // what they break follows from them
		return nil, errors.Join(mistakes...)
	}
	for _, change := range t.Changes {
		why := t.After.failed[strings.ToLower(change.Name)]
		if why != nil && change.Part == "tables" && change.Sets && broken == nil {
			return nil, why
		}
	}
	return notices, errors.Join(broken...)
}

// restated returns a problem as an error, without its line in a saved file that does not exist.
func restated(start string, p table.Problem) error {
	text := start + savedLine.ReplaceAllString(p.Reason, "")
	if p.Err == nil {
		return errors.New(text)
	}
	return failure.New(text, p.Err)
}
