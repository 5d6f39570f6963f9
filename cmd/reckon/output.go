package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"reckon/store/table"
	"reckon/tools"
)

// A format is the value of --format.
type format string

const (
	formatTable format = "table"
	formatCSV   format = "csv"
	formatJSON  format = "json"
)

func addFormatFlag(cmd *cobra.Command) *format {
	f := formatTable
	addChoice(cmd, (*string)(&f), "format", "how to print the result",
		string(formatTable), string(formatCSV), string(formatJSON))
	return &f
}

// print writes a tool's result to stdout: as it was sent, as rows, or as text for people. Notices go to stderr.
func (f format) print(cmd *cobra.Command, sent string, rows *table.Result, text string) (err error) {
	out := cmd.OutOrStdout()
	switch f {
	case formatJSON:
		_, err = fmt.Fprintln(out, escapeControls(sent))
	case formatCSV:
		if isTerminal(out) {
			out = safeWriter{out}
		}
		var csv strings.Builder
		var changed []string
		changed, err = tools.WriteCSV(&csv, rows)
		if err == nil {
			defer printNotices(cmd, changed)
			_, err = io.WriteString(out, csv.String())
		}
	default:
		_, err = io.WriteString(safeWriter{out}, text)
	}
	printNotices(cmd, rows.Notices)
	return err
}

// escapeControls escapes the control characters that JSON allows to stand raw.
func escapeControls(json string) string {
	var b strings.Builder
	for _, r := range json {
		if isControl(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func printNotices(cmd *cobra.Command, notices []string) {
	for _, notice := range notices {
		cmd.PrintErrln("Notice:", visible(notice, ""))
	}
}

// printSaved prints the notices on a file and says that it was saved. If err is not nil, it only returns err.
func printSaved(cmd *cobra.Command, path string, notices []string, err error) error {
	if err == nil {
		printNotices(cmd, notices)
		cmd.PrintErrln("Saved", path)
	}
	return err
}

// gridOf lays out a result, with text giving the text of each value.
func gridOf(result *table.Result, text func(column int, v table.Value) string) grid {
	g := grid{header: result.Columns, numeric: make([]bool, len(result.Columns))}
	for _, row := range result.Rows {
		line := make([]string, len(row))
		for i, v := range row {
			line[i], g.numeric[i] = text(i, v), g.numeric[i] || v.IsNumber()
		}
		g.rows = append(g.rows, line)
	}
	return g
}

func plain(_ int, v table.Value) string {
	if v.IsNull() {
		return "NULL"
	}
	return v.String()
}
