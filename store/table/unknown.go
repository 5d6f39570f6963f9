package table

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	maxChoices   = 60  // listed in one error
	maxNameShown = 100 // characters of the wrong name that are repeated
)

// An UnknownError reports a name that is not among the choices, with the nearest one.
type UnknownError struct {
	Kind    string // what was looked for, such as "column"
	Name    string
	In      string // where it was looked for, or ""
	Choices []string
}

func (e *UnknownError) Error() string {
	var b strings.Builder
	fmt.Fprintf(&b, "Unknown %s %.*q", e.Kind, maxNameShown, e.Name)
	if e.In != "" {
		b.WriteString(" in " + e.In)
	}
	b.WriteString(".")
	if len(e.Choices) == 0 {
		return b.String() + " There are none."
	}
	if near := e.Nearest(); near != "" {
		fmt.Fprintf(&b, " Did you mean %q?", near)
	}
	shown := e.Choices[:min(len(e.Choices), maxChoices)]
	fmt.Fprintf(&b, " %s%ss: %s", strings.ToUpper(e.Kind[:1]), e.Kind[1:], strings.Join(shown, ", "))
	if more := len(e.Choices) - len(shown); more > 0 {
		fmt.Fprintf(&b, " and %d more", more)
	}
	return b.String() + "."
}

// Nearest returns the choice that Name most likely misspells, or "" when none is close.
func (e *UnknownError) Nearest() string {
	name := strings.ToLower(e.Name)
	length := utf8.RuneCountInString(name)
	if length == 0 || length > maxNameShown {
		return ""
	}
	best, least := "", min(length/3+1, length-1, 3)+1
	part := ""
	for _, choice := range e.Choices {
		lower := strings.ToLower(choice)
		if d := levenshtein.ComputeDistance(name, lower); d < least {
			best, least = choice, d
		}
		overlaps := strings.Contains(lower, name) || strings.Contains(name, lower)
		if part == "" && overlaps && min(length, len(lower)) >= 3 {
			part = choice
		}
	}
	if best == "" {
		return part
	}
	return best
}
