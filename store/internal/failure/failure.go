// Package failure makes errors that have causes but do not quote them, and holds those that both engines give.
package failure

import "errors"

// New returns an error that says only the text, and in which errors.Is finds each of the causes. Any may be nil.
func New(text string, causes ...error) error { return &failure{text, errors.Join(causes...)} }

type failure struct {
	text  string
	cause error
}

func (f *failure) Error() string { return f.text }
func (f *failure) Unwrap() error { return f.cause }
