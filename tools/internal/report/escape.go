package report

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

var (
	lineEnds   = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	entities   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	listMarker = regexp.MustCompile(`^(\d*)([-+.)])`)
	backticks  = regexp.MustCompile("`+")
)

// visible writes as \uXXXX each character that would act on a terminal or change the direction of the text.
func visible(text string) string {
	var b strings.Builder
	for _, r := range lineEnds.Replace(text) {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// escape returns Markdown that shows text as it is, anywhere but at the start of a line.
func escape(text string) string {
	text = entities.Replace(visible(text))
	var b strings.Builder
	last := ' '
	for i, r := range text {
		next, _ := utf8.DecodeRuneInString(text[i+utf8.RuneLen(r):])
		switch {
		case strings.ContainsRune("\\`*[]|~$#@", r),
			r == '_' && (!isWordPart(last) || !isWordPart(next)), // inside a word it is plain
			r == ':' && next == '/',                              // a bare address would become a link
			r == '.' && i >= 3 && strings.EqualFold(text[i-3:i], "www"):
			b.WriteByte('\\')
		}
		b.WriteRune(r)
		last = r
	}
	return b.String()
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// inline escapes text for a heading or a sentence.
func inline(text string) string { return escape(oneLine(text)) }

// paragraph escapes text that starts a line, where it could also open a list or make a rule.
func paragraph(text string) string { return listMarker.ReplaceAllString(inline(text), `$1\$2`) }

// cell escapes text for a table, whose rows cannot hold a line end.
func cell(text string) string { return strings.ReplaceAll(escape(text), "\n", "<br>") }

// fence returns at least that many backticks, and more than any run of them in text.
func fence(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// fenced returns a code block that nothing in text can close.
func fenced(language, text string) string {
	ticks := fence(text, 3)
	return ticks + language + "\n" + strings.TrimSpace(visible(text)) + "\n" + ticks
}

// code returns text as a code span.
func code(text string) string {
	text = visible(oneLine(text))
	ticks := fence(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " " // keeps a backtick at either end apart from the fence
	}
	return ticks + text + ticks
}
