package table

import "errors"

// These are the causes, for errors.Is, of the errors whose way out is an option or another call.
// Only the program that uses the store knows what its users call that, so it is the one to add it.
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
