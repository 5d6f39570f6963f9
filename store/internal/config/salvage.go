package config

import (
	"fmt"
	"regexp"
	"strings"
)

const syntaxAdvice = `Indent with spaces. Put parentheses around an expression that starts with a quote, ` +
	`as in where: ("Unit Price" > 5), ` +
	"and quotes around a text that holds a colon."

var (
	kpisLine  = regexp.MustCompile(`^\x{feff}?kpis:\s*(#.*)?\s*$`)
	nameLine  = regexp.MustCompile(`^( +)([\pL\pN_][^:#]*):`)
	blankLine = regexp.MustCompile(`^\s*(#.*)?\s*$`)
	hideKey   = regexp.MustCompile(`(?i)\b(hid|hide|hidd?en|tables|columns)\W*:`)
)

// withoutBrokenKPIs blanks each entry under kpis that is not valid YAML by itself, so that a mistake
// such as where: "Unit Price" > 5 breaks only its own KPI. An entry that may hold a hide is left in.
func withoutBrokenKPIs(file string, text []byte) (rest []byte, broken []KPI) {
	lines := strings.SplitAfter(string(text), "\n")
	for _, e := range kpiEntries(lines) {
		entry := lines[e.first:e.end]
		if isYAML(entry) || hideKey.MatchString(strings.Join(entry, "")) {
			continue
		}
		good := min(len(entry)-1, maxSearched) // the parser itself names only the line on which the entry starts
		for good > 0 && !isYAML(entry[:good]) {
			good--
		}
		err := fmt.Errorf("%s line %d, %s: This is not valid YAML. %s", file, e.first+good+1, e.name, syntaxAdvice)
		broken = append(broken, KPI{Entry: Entry{Name: e.name, File: file, Err: err}})
		for i := range entry {
			entry[i] = "\n"
		}
	}
	return []byte(strings.Join(lines, "")), broken
}

// maxSearched is how many lines of an entry are searched for the faulty one.
const maxSearched = 100

func isYAML(lines []string) bool {
	_, err := parse([]byte(strings.Join(lines, "")))
	return err == nil
}

// A kpiEntry is the lines of one KPI, from first up to end.
type kpiEntry struct {
	name       string
	first, end int
}

// kpiEntries finds the entries under kpis by their indentation alone.
func kpiEntries(lines []string) (entries []kpiEntry) {
	inKPIs, indent := false, ""
	for n, line := range lines {
		name := nameLine.FindStringSubmatch(line)
		switch {
		case blankLine.MatchString(line):
		case line[0] != ' ' && line[0] != '\t':
			inKPIs, indent = kpisLine.MatchString(line), ""
		case inKPIs && name != nil && (indent == "" || name[1] == indent):
			indent = name[1]
			entries = append(entries, kpiEntry{strings.TrimSpace(name[2]), n, n + 1})
		case inKPIs && indent != "":
			entries[len(entries)-1].end = n + 1
		}
	}
	return entries
}
