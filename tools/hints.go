package tools

import (
	"errors"
	"fmt"
	"strings"

	"reckon/store/table"
)

// hints name the flag or the tool that helps with an error. The store cannot, since it knows no flags and no tools.
var hints = []struct {
	cause    error
	sentence string
}{
	{table.ErrTimeLimit, "To allow more time, raise --timeout."},
	{table.ErrMemoryLimit, "To allow more memory, raise --max-memory."},
	{table.ErrDataLimit, "The limit is set with --max-data."},
	{table.ErrEncoding, "The flag --encoding names one encoding for all text files."},
	{table.ErrSubfolder, "The flag --recursive reads all subfolders."},
	{table.ErrMixedPaths, "Name reckon.yaml with --config."},
	{table.ErrNoCatalog, "Use list_datasets for the tables, and describe_dataset for a table's columns."},
}

// WithHint adds to an error from the store a sentence that names the flag or the tool that helps with it.
// If there is none, it returns err. The errors of a Server already have their hints.
func WithHint(err error) error {
	if hint := hintFor(err); hint != "" {
		return fmt.Errorf("%w%s", err, hint)
	}
	return err
}

// hintFor returns the sentences to add to the text of err, each after a space.
func hintFor(err error) string {
	var text strings.Builder
	for _, hint := range hints {
		if errors.Is(err, hint.cause) {
			text.WriteString(" " + hint.sentence)
		}
	}
	return text.String()
}
