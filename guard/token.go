package guard

import (
	"slices"
	"strings"
)

// Kind is what a Token is.
type Kind int

// The kinds of token.
const (
	Word   Kind = iota // a keyword or a bare name
	Name               // a quoted name
	String             // a text in single quotes
	Number             // a number, without its sign
	Blob               // x'6f616b'
	Param              // :name, ?, ?1, @name or $name
	Symbol             // punctuation or a whole operator, such as "," or "->>"
	Group              // parentheses and what they hold; on Trino, brackets too
)

// A Token is one piece of a SQL text.
type Token struct {
	Kind  Kind
	Text  string  // as written, with any quotes or parentheses
	Pos   int     // the byte offset of Text in the SQL text
	Inner []Token // of a Group
}

// Value returns a Name or a String without its quotes, and any other token as
// written. The escapes of Trino's U&'...' strings are left as they are.
func (t Token) Value() string {
	if t.Kind != Name && t.Kind != String || len(t.Text) < 2 {
		return t.Text
	}
	quoted := strings.TrimLeft(t.Text, "Uu&")
	quote, inner := quoted[:1], quoted[1:len(quoted)-1]
	if quote == "[" {
		return inner
	}
	return strings.ReplaceAll(inner, quote+quote, quote)
}

// Is reports whether t is that Word, ignoring case, or that Symbol.
func (t Token) Is(text string) bool {
	// Equal lengths keep letters such as ſ, which Unicode folds to s, out of keywords.
	return (t.Kind == Word || t.Kind == Symbol) && len(t.Text) == len(text) && strings.EqualFold(t.Text, text)
}

func (t Token) isGroup() bool { return t.Kind == Group }

func (t Token) isAny(texts ...string) bool { return slices.ContainsFunc(texts, t.Is) }

// isName reports whether t can name a table. SQLite takes a String for a name where it expects one.
func (t Token) isName() bool { return t.Kind == Word || t.Kind == Name || t.Kind == String }

// at returns tokens[i], or an empty Symbol where there is none.
func at(tokens []Token, i int) Token {
	if i < 0 || i >= len(tokens) {
		return Token{Kind: Symbol}
	}
	return tokens[i]
}

// lowerASCII lowers the letters A to Z, the only ones whose case SQLite ignores in a name.
func lowerASCII(name string) string {
	b := []byte(name)
	for i, c := range b {
		if 'A' <= c && c <= 'Z' {
			b[i] += 'a' - 'A'
		}
	}
	return string(b)
}
