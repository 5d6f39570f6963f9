package guard

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

const (
	maxBytes = 100 << 10
	maxDepth = 100
	bom      = "\uFEFF"
)

// Longest first. "::" is an operator in neither dialect: it is kept whole so that the error can name it.
var symbols = [...][]string{
	SQLite: strings.Fields("->> -> || <= >= <> != == << >> :: + - * / % < > = , . ; & | ~"),
	Trino:  strings.Fields("-> => || <= >= <> != :: + - * / % < > = , . ; : | ^ $ { }"),
}

var (
	number = regexp.MustCompile(`^(0[xX][0-9a-fA-F_]+|0[oObB][0-7_]+|` +
		`(\d[\d_]*(\.[\d_]*)?|\.\d[\d_]*)([eE][+-]?\d[\d_]*)?)`)

	// In SQLite a parameter can go on with :: and with a parenthesis in which quotes mean nothing.
	params = [...]*regexp.Regexp{
		SQLite: regexp.MustCompile(`^(\?\d*|[:@$#](::)*[\w$[:^ascii:]]([\w$[:^ascii:]]|::)*(\([^)\s]*\)?)?)`),
		Trino:  regexp.MustCompile(`^(\?|:[A-Za-z_]\w*)`),
	}
)

// Lex splits sql into tokens by the rules of d. It drops comments and nests what
// parentheses hold. It refuses a text of more than 100 KB or 100 levels, a NUL,
// a character that d does not know, and a quote or parenthesis with no partner.
func Lex(sql string, d Dialect) ([]Token, error) { return lex(sql, d, maxBytes) }

func lex(sql string, d Dialect, limit int) ([]Token, error) {
	switch {
	case d != SQLite && d != Trino:
		return nil, fmt.Errorf("There is no SQL dialect %d.", d)
	case len(sql) > limit:
		return nil, fmt.Errorf("The SQL is too long: %d bytes, where the limit is %d KB. "+
			"Shorten it, for example by replacing a long list with a subquery.", len(sql), limit>>10)
	case strings.Contains(sql, "\x00"):
		return nil, errors.New("The SQL holds a NUL character, at which the engine would stop reading. Remove it.")
	}
	l := lexer{sql: sql, dialect: d, pos: len(sql) - len(strings.TrimPrefix(sql, bom))}
	tokens, err := l.tokens(0)
	if err != nil {
		return nil, err
	}
	if l.pos < len(sql) {
		return nil, fmt.Errorf("Nothing opens the %c in %.40q. Remove it or add its partner.", sql[l.pos], sql[l.pos:])
	}
	return tokens, nil
}

type lexer struct {
	sql     string
	dialect Dialect
	pos     int
}

// tokens reads up to the end of the text or of the enclosing group.
func (l *lexer) tokens(depth int) ([]Token, error) {
	if depth > maxDepth {
		return nil, errors.New("The SQL is nested too deeply: the limit is 100 levels of parentheses. " +
			"Move inner parts into a WITH clause.")
	}
	var tokens []Token
	for l.pos < len(l.sql) {
		start, rest := l.pos, l.sql[l.pos:]
		switch n := l.space(rest); {
		case n > 0:
			l.pos += n
		case rest[0] == ')' || rest[0] == ']':
			return tokens, nil
		case rest[0] == '(' || rest[0] == '[' && l.dialect == Trino:
			l.pos++
			inner, err := l.tokens(depth + 1)
			if err != nil {
				return nil, err
			}
			if l.pos == len(l.sql) || (rest[0] == '(') != (l.sql[l.pos] == ')') {
				return nil, fmt.Errorf("The %c in %.40q is never closed. Add its partner.", rest[0], rest)
			}
			l.pos++
			tokens = append(tokens, Token{Kind: Group, Text: l.sql[start:l.pos], Pos: start, Inner: inner})
		default:
			kind, n, err := l.token(rest)
			if err != nil {
				return nil, err
			}
			l.pos += n
			tokens = append(tokens, Token{Kind: kind, Text: rest[:n], Pos: start})
		}
	}
	return tokens, nil
}

// space returns the length of the white space or comment that s starts with.
func (l *lexer) space(s string) int {
	switch {
	case strings.IndexByte(" \t\n\r\f", s[0]) >= 0:
		return 1
	case l.dialect == SQLite && strings.HasPrefix(s, bom):
		return len(bom)
	case strings.HasPrefix(s, "--"):
		ends := "\n"
		if l.dialect == Trino {
			ends = "\r\n"
		}
		if i := strings.IndexAny(s, ends); i >= 0 {
			return i
		}
		return len(s)
	case strings.HasPrefix(s, "/*"):
		if i := strings.Index(s[2:], "*/"); i >= 0 {
			return i + 4
		}
		if l.dialect == SQLite {
			return len(s)
		}
	}
	return 0
}

// token returns the kind and the length of the token that s starts with.
func (l *lexer) token(s string) (Kind, int, error) {
	switch c := s[0]; {
	case c == '\'':
		return quoted(String, s, 0)
	case c == '"', l.dialect == SQLite && (c == '`' || c == '['):
		return quoted(Name, s, 0)
	case strings.HasPrefix(s, "x'"), strings.HasPrefix(s, "X'"):
		return quoted(Blob, s, 1)
	case l.dialect == Trino && (strings.HasPrefix(s, "u&'") || strings.HasPrefix(s, "U&'")):
		return quoted(String, s, 2)
	case strings.HasPrefix(s, "/*"):
		return 0, 0, fmt.Errorf("The comment %.40q is never closed. End it with */.", s)
	}
	if n := len(number.FindString(s)); n > 0 {
		if more := l.word(s[n:]); more > 0 {
			return 0, 0, fmt.Errorf("%.40q is not a number. "+
				"Put a name that starts with a digit in double quotes, and text in single quotes.", s[:n+more])
		}
		return Number, n, nil
	}
	if n := len(params[l.dialect].FindString(s)); n > 0 {
		return Param, n, nil
	}
	if n := l.word(s); n > 0 {
		return Word, n, nil
	}
	for _, symbol := range symbols[l.dialect] {
		if strings.HasPrefix(s, symbol) {
			return Symbol, len(symbol), nil
		}
	}
	r, _ := utf8.DecodeRuneInString(s)
	return 0, 0, fmt.Errorf("The character %q in %.40q has no meaning in this SQL. "+
		"Put text in single quotes and unusual names in double quotes.", r, s)
}

// word returns the length of the bare name that s starts with.
func (l *lexer) word(s string) int {
	for i := range len(s) {
		c := s[i]
		plain := c == '_' || '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !plain && (l.dialect == Trino || c != '$' && c < utf8.RuneSelf) {
			return i
		}
	}
	return len(s)
}

// quoted measures a token whose opening quote is s[open]. The only escape is a
// doubled quote, and brackets have none: a backslash is a plain character.
func quoted(kind Kind, s string, open int) (Kind, int, error) {
	quote := s[open]
	if quote == '[' {
		quote = ']'
	}
	for i := open + 1; i < len(s); i++ {
		if s[i] != quote {
			continue
		}
		if quote == ']' || kind == Blob || i+1 == len(s) || s[i+1] != quote {
			return kind, i + 1, nil
		}
		i++
	}
	return 0, 0, fmt.Errorf("The quote that opens %.40q is never closed. "+
		"Inside quotes, write a quote twice, as in 'O''Brien'; a backslash does not escape it.", s)
}
