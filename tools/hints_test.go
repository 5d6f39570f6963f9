package tools_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"reckon/store"
	"reckon/tools"
)

func TestErrorsAndProblemsNameTheirFlagOrTool(t *testing.T) {
	const latin = "name\ncaf\xe9\n"
	dir := folderOf(t, map[string]string{
		"latin.csv": latin, "big.csv": "n\n" + strings.Repeat("1234567\n", 200_000),
		"some-1.csv": "name\nann\n", "some-2.csv": latin, "none-1.csv": latin,
		"reckon.yaml": "tables: {some: {files: [some-*.csv]}, none: {files: [none-*.csv]}}",
	})
	server := tools.NewServer(openData(t, dir, store.Options{MaxData: 1 << 20}), tools.Options{})
	namesOnce := func(err error, name string) bool { return err != nil && strings.Count(err.Error(), name) == 1 }
	for sql, name := range map[string]string{
		"SELECT * FROM latin":         "--encoding",
		`SELECT * FROM "none"`:        "--encoding",
		"SELECT * FROM big":           "--max-data",
		"SHOW TABLES":                 "list_datasets",
		"SELECT * FROM sqlite_master": "describe_dataset",
	} {
		arguments, _ := json.Marshal(map[string]string{"sql": sql}) // texts always encode
		if _, err := server.Call(t.Context(), "run_select", arguments); !namesOnce(err, name) {
			t.Errorf("%s gave %v, want %s", sql, err, name)
		}
		if _, err := server.ExportTo(t.Context(), filepath.Join(t.TempDir(), "out.csv"), sql); !namesOnce(err, name) {
			t.Errorf("exporting %s gave %v, want %s", sql, err, name)
		}
	}
	listing, err := server.Call(t.Context(), "list_datasets", json.RawMessage(`{}`))
	if err != nil || strings.Count(listing, "--encoding") != 3 || strings.Count(listing, "--max-data") != 1 {
		t.Errorf("want a flag in each of four problems, got %s and the error %v", listing, err)
	}
}

func TestTheLimitsOfACallNameTheirFlags(t *testing.T) {
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
	for _, c := range []struct {
		options   store.Options
		sql, flag string
	}{
		{store.Options{MaxMemory: 8 << 20}, endless + "SELECT printf('%9999d', i) FROM n ORDER BY 1", "--max-memory"},
		// The limit on memory is the whole process's, so the last case puts it back.
		{store.Options{Timeout: time.Millisecond}, endless + "SELECT count(*) FROM n", "--timeout"},
	} {
		server := tools.NewServer(openData(t, "", c.options), tools.Options{})
		_, err := server.Call(t.Context(), "run_select", json.RawMessage(`{"sql": "`+c.sql+`"}`))
		if err == nil || !strings.Contains(err.Error(), c.flag) {
			t.Errorf("%s gave %v, want %s", c.sql, err, c.flag)
		}
	}
}
