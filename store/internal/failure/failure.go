// Package failure makes errors whose causes errors.Is can find but whose text does not quote them.
// It also holds the errors that both engines return.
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
