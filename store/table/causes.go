package table

import "errors"

// These are the causes, for errors.Is, of the errors that the user can fix with an option or another call.
// The store does not know the name of that option or call, so the program that uses it adds the hint.
var (
	ErrTimeLimit   = errors.New("the time limit was reached")
	ErrMemoryLimit = errors.New("the limit on working memory was reached")
	ErrDataLimit   = errors.New("the limit on the size of a dataset was reached")
	ErrEncoding    = errors.New("the encoding does not fit the data")
	ErrNoCatalog   = errors.New("SQL cannot read the catalog")
	ErrMixedPaths  = errors.New("a Trino URL was given beside other paths")
	ErrSubfolder   = errors.New("a subfolder is not read")
)

// ErrHiddenSheet is the cause of a Notice on a sheet that is served though its workbook hides it.
var ErrHiddenSheet = errors.New("a hidden sheet is served")
