package tools

import (
	"cmp"
	"context"
	"io"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store"
	"reckon/store/table"
	"reckon/tools/internal/export"
)

type exportArgs struct {
	Title  string        `json:"title" jsonschema:"Gives the file name"`
	SQL    string        `json:"sql" jsonschema:"One SELECT, as for run_select"`
	Format export.Format `json:"format,omitempty" oneof:"csv xlsx" jsonschema:"csv by default"`
}

// An Export is a result that was saved whole.
type Export struct {
	Path    string   `json:"path"`
	Rows    int64    `json:"rows"`
	Notices []string `json:"notices,omitempty"`
}

func exportRows(dir string) *tool {
	return spec[exportArgs, Export]{
		name:        "export",
		title:       "Export rows",
		description: "Save the whole result of a SELECT, with no row cap, as a CSV or Excel file in the user's reports folder. Use it only when the user asks for a file. It never overwrites one.",
		writes:      &mcp.ToolAnnotations{DestructiveHint: new(false)},
		handle: func(ctx context.Context, c call, args exportArgs) (Export, error) {
			c.record.SQL = args.SQL
			saved, err := stream(ctx, c.Snapshot, args.SQL, func(q export.Query) (export.File, error) {
				return export.ToFolder(dir, args.Title, cmp.Or(args.Format, export.CSV), q)
			})
			c.record.Rows = saved.Rows
			return saved, err
		},
	}.build()
}

// ExportTo saves the whole result of a SELECT as a new .csv or .xlsx file.
func (s *Server) ExportTo(ctx context.Context, path, sql string) (saved Export, err error) {
	record := newAuditRecord("export")
	err = s.data.View(ctx, func(ctx context.Context, snapshot *store.Snapshot) error {
		saved, err = stream(ctx, snapshot, sql, func(q export.Query) (export.File, error) { return export.ToFile(path, q) })
		return err
	})
	record.SQL, record.Rows = sql, saved.Rows
	s.audit.write(record, err)
	return saved, WithHint(err)
}

// WriteCSV writes a result as CSV in which no text can run as a formula, and returns the notices on that.
func WriteCSV(out io.Writer, result *table.Result) ([]string, error) {
	return export.Print(out, result)
}

func stream(ctx context.Context, snapshot *store.Snapshot, sql string, save func(export.Query) (export.File, error)) (Export, error) {
	var notices []string
	file, err := save(func(sink table.Sink) (err error) {
		notices, err = snapshot.Stream(ctx, store.Statement{SQL: sql}, sink)
		return err
	})
	return Export{file.Path, file.Rows, fitNotices(append(notices, file.Notices...))}, err
}
