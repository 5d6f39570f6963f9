package export

import (
	"fmt"
	"strings"
)

// A caveat is a way in which a file, or a spreadsheet's reading of it, differs from the result.
type caveat int

const (
	formulaMarked caveat = iota
	excelWillAlter
	numberAsText
	characterReplaced
)

// wording holds each caveat's notice, with a place for the columns.
var wording = [...]string{
	formulaMarked: "Text in %s that a spreadsheet would run as a formula has an apostrophe (') put before it. " +
		"Export as xlsx to keep it unchanged.",
	excelWillAlter: "Excel will change values in %s when it opens this CSV: " +
		"it drops leading zeros, rounds to 15 digits, and reads some codes as numbers or dates. " +
		"The file has the true values. For Excel, export as xlsx.",
	numberAsText: "Numbers in %s that Excel cannot hold (over 15 digits, or infinite) " +
		"are stored as text to keep them exact. Excel leaves text out of sums.",
	characterReplaced: "Characters in %s that this format cannot hold were replaced with \ufffd.",
}

const maxColumnsNamed = 10 // in one notice

// caveats records which columns each caveat applies to.
type caveats struct {
	columns []string
	found   [][len(wording)]bool // by column
}

func newCaveats(columns []string) *caveats {
	return &caveats{columns: columns, found: make([][len(wording)]bool, len(columns))}
}

func (c *caveats) add(column int, which caveat) { c.found[column][which] = true }

func (c *caveats) notices() []string {
	var notices []string
	for which, sentence := range wording {
		var names []string
		for i, name := range c.columns {
			if c.found[i][which] {
				names = append(names, fmt.Sprintf("%.60q", name))
			}
		}
		if more := len(names) - maxColumnsNamed; more > 0 {
			names = append(names[:maxColumnsNamed], fmt.Sprintf("and %d more", more))
		}
		if len(names) > 0 {
			notices = append(notices, fmt.Sprintf(sentence, strings.Join(names, ", ")))
		}
	}
	return notices
}
