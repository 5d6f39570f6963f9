package tools

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/kpi"
	"reckon/store"
	"reckon/store/table"
	"reckon/tools/internal/export"
)

type exportArgs struct {
	Title string `json:"title" jsonschema:"Gives the file name"`
	source
	Format export.Format `json:"format,omitempty" oneof:"csv xlsx" jsonschema:"csv by default"`
}

// An Export is a result that was saved whole.
type Export struct {
	Path    string   `json:"path"`
	Rows    int64    `json:"rows"`
	Notices []string `json:"notices,omitempty"`
}

type exportResult struct {
	Export
	Total *record `json:"total,omitempty" jsonschema:"Of a KPI. The file has only the rows"`
}

func exportRows(dir string) *tool {
	return spec[exportArgs, exportResult]{
		name:  "export",
		title: "Export rows",
		description: "Save the whole result of a KPI or a SELECT, with no row cap, as a CSV or Excel file " +
			"in the user's reports folder. Use it only when the user asks for a file. It never overwrites one.",
		writes: &mcp.ToolAnnotations{DestructiveHint: new(false)},
		handle: func(ctx context.Context, c call, args exportArgs) (out exportResult, err error) {
			save := func(q export.Query, amounts map[string]table.Format) (export.File, error) {
				return export.ToFolder(dir, args.Title, cmp.Or(args.Format, export.CSV), q, amounts)
			}
			switch {
			case (args.SQL == "") == (args.KPI == nil):
				return out, errors.New(`Give exactly one of "sql" and "kpi".`)
			case args.KPI != nil:
				return c.exportKPI(ctx, kpi.Request(*args.KPI), save)
			}
			out.Export, err = c.exportSelect(ctx, args.SQL, save)
			return out, err
		},
	}.build()
}

// ExportTo saves the whole result of a SELECT as a new .csv or .xlsx file.
func (s *Server) ExportTo(ctx context.Context, path, sql string) (saved Export, err error) {
	save := func(q export.Query, _ map[string]table.Format) (export.File, error) { return export.ToFile(path, q) }
	err = s.runCommand(ctx, "export", func(ctx context.Context, c call) error {
		saved, err = c.exportSelect(ctx, sql, save)
		return err
	})
	return saved, err
}

// WriteCSV writes a result as CSV in which no text can run as a formula, and returns the notices on that.
func WriteCSV(out io.Writer, result *table.Result) ([]string, error) {
	return export.Print(out, result)
}

// A saveFunc writes the result of a query to a file, with a number format for each column that amounts names.
type saveFunc func(q export.Query, amounts map[string]table.Format) (export.File, error)

func (c call) exportSelect(ctx context.Context, sql string, save saveFunc) (Export, error) {
	var notices []string
	file, err := save(func(sink table.Sink) (err error) {
		notices, err = c.Stream(ctx, store.Statement{SQL: sql}, sink)
		return err
	}, nil)
	c.record.add(sql, int(file.Rows))
	return Export{file.Path, file.Rows, fitNotices(append(notices, file.Notices...))}, err
}

func (c call) exportKPI(ctx context.Context, r kpi.Request, save saveFunc) (exportResult, error) {
	found, err := kpi.Compute(ctx, c.Snapshot, r)
	if err != nil {
		return exportResult{}, err
	}
	var onStream []string
	file, err := save(func(sink table.Sink) (err error) {
		onStream, err = c.Stream(ctx, store.Statement{SQL: found.SQL, Printed: true}, sink)
		return err
	}, formatsOf(found))
	c.record.add(found.SQL, int(file.Rows))
	isOnRowCap := func(notice string) bool { return strings.HasPrefix(notice, cutNotice) }
	notices := slices.DeleteFunc(slices.Clone(found.Notices), isOnRowCap)
	if found.Total == nil { // a sql KPI is a person's SELECT, which its own LIMIT may cut
		isKnown := func(notice string) bool { return slices.Contains(notices, notice) }
		notices = append(slices.DeleteFunc(onStream, isKnown), notices...)
	}
	saved := Export{file.Path, file.Rows, fitNotices(append(notices, file.Notices...))}
	return exportResult{saved, kpiResultOf(found).Total}, err
}

// formatsOf returns the format of each measure, with its decimals.
// The total counts towards those, since it shows if rows past the row cap have fractions.
func formatsOf(found *kpi.Result) map[string]table.Format {
	formats := map[string]table.Format{}
	for i, total := range found.Total {
		column := len(found.Columns) - len(found.Total) + i
		values := []table.Value{total}
		for _, row := range found.Rows {
			values = append(values, row[column])
		}
		name := found.Columns[column]
		formats[name] = found.Formats[name].For(values)
	}
	return formats
}

// cutNotice starts the notice on the row cap, which an export does not have.
const cutNotice = "The result has more than "
