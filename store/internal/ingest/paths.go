package ingest

import (
	"path"
	"strings"
)

// partsSuffix ends the name of a folder whose files are the parts of one table, as Spark and others write it.
const partsSuffix = ".parquet"

// PartsFolder returns the folder of Parquet parts that a file lies in, at any depth, or "".
func PartsFolder(fileName string) string {
	end := 0
	for _, step := range strings.SplitAfter(fileName, "/") {
		end += len(step)
		folder, isFolder := strings.CutSuffix(step, "/")
		if isFolder && strings.EqualFold(path.Ext(folder), partsSuffix) {
			return fileName[:end-1]
		}
	}
	return ""
}

// MustBeNamed reports whether the file is of a kind that is read only on request, since many such files are not data.
func MustBeNamed(fileName string) bool {
	_, f, _ := splitName(fileName)
	return f.onRequest
}

// IsDatabase reports whether the file is a database, whose tables have names of their own.
func IsDatabase(fileName string) bool {
	_, f, _ := splitName(fileName)
	return f.isDatabase
}
