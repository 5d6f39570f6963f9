package tools_test

import (
	"bytes"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store"
	"reckon/tools"
)

var update = flag.Bool("update", false, "rewrite the snapshots in testdata/schemas")

const byRegion = `"SELECT region, sum(revenue) AS revenue FROM orders GROUP BY 1 ORDER BY 2 DESC"`

// demoCalls has, for each tool, arguments and a part of the right answer.
var demoCalls = map[string][2]string{
	"list_datasets":    {`{}`, `"name":"orders","rows":120`},
	"describe_dataset": {`{"name": "visits"}`, `"name":"duration_min","type":"number"`},
	"find_values":      {`{"text": "nrth"}`, `"column":"region","value":"North"`},
	"get_kpi":          {`{"name": "target_attainment", "period": "2026-07", "compare": "previous"}`, `"previous":null`},
	"explain_change":   {`{"name": "revenue_by_region", "period": "2026-08"}`, `"value":51591`},
	"query": {
		`{"dataset": "orders", "group_by": ["region"], "aggregate": [{"op": "sum", "column": "revenue"}]}`,
		`{"region":"North","sum_revenue":68572}`,
	},
	"run_select": {`{"sql": "SELECT 1 AS a, NULL AS a, 9007199254740993, 1e999"}`, `[[1,null,"9007199254740993","Infinity"]]`},
	"chart":      {`{"kind": "bar", "sql": ` + byRegion + `}`, `["North",68572]`},
	"save_report": {
		`{"title": "Q3 revenue", "markdown": "North leads.", "figures": [{"title": "By region", "kind": "bar", "sql": ` + byRegion + `}]}`,
		"Saved reports/q3-revenue.md",
	},
	"export": {`{"title": "Orders", "sql": "SELECT * FROM orders, regions"}`, `"rows":480`},
	"define": {`{"yaml": "kpis: {sold: {from: orders, value: sum(revenue)}}", "preview": true}`, `{"name":"sold","total":160090}`},
}

func (c client) tools() []*mcp.Tool {
	c.t.Helper()
	listed, err := c.ListTools(c.t.Context(), nil)
	if err != nil {
		c.t.Fatal(err)
	}
	return listed.Tools
}

func TestEveryToolInBothEras(t *testing.T) {
	for _, era := range eras {
		c := connectAs(t, tools.NewServer(openData(t, "", store.Options{Reports: t.TempDir()}), tools.Options{Reports: t.TempDir(), Define: true}), era, nil)
		if got := c.InitializeResult(); got.ProtocolVersion != era || got.Instructions == "" || len(got.Instructions) > 2048 {
			t.Errorf("%s: the server says %+v", era, got)
		}
		if len(c.tools()) != len(demoCalls) {
			t.Errorf("%d tools are listed, and %d tried", len(c.tools()), len(demoCalls))
		}
		for _, tool := range c.tools() {
			r := c.call(tool.Name, demoCalls[tool.Name][0])
			r.wants(t, demoCalls[tool.Name][1])
			if (tool.OutputSchema == nil) != (r.StructuredContent == nil) {
				t.Errorf("%s: an output schema and structured content go together", tool.Name)
			} else if tool.OutputSchema != nil {
				checkAgainst(t, tool.OutputSchema, r.StructuredContent)
			}
			c.call(tool.Name, `{"colour": "red"}`).fails(t, `Unknown argument "colour"`)
		}
		c.call("list_tables", `null`).wants(t, `"name":"orders"`)
		c.call("describe_table", `{"table": "Regions"}`).wants(t, `"rows":4`)
		c.call("run_selct", `{}`).fails(t, `Did you mean "run_select"?`)
	}
}

func checkAgainst(t *testing.T, listed, content any) {
	t.Helper()
	var schema jsonschema.Schema
	text, _ := json.Marshal(listed)
	if err := json.Unmarshal(text, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err == nil {
		err = resolved.Validate(content)
	}
	if err != nil {
		t.Error(err)
	}
}

// A change to a snapshot is a change to what clients were promised: add to one, but take nothing away.
func TestSchemaSnapshots(t *testing.T) {
	size := 0
	server := tools.NewServer(openData(t, "", store.Options{}), tools.Options{Reports: t.TempDir(), Define: true})
	for _, tool := range connectAs(t, server, eras[1], withApps()).tools() {
		if tool.Name == "draw_kpi" { // no model sees it, and only the view of the same build calls it
			continue
		}
		delete(tool.Meta, "ui") // it changes with each edit of the view
		got, _ := json.MarshalIndent(tool, "", "  ")
		got = append(got, '\n')
		path := filepath.Join("../testdata/schemas", tool.Name+".json")
		if *update {
			if err := os.WriteFile(path, got, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		if want, err := os.ReadFile(path); !bytes.Equal(got, want) {
			t.Errorf("%s differs (%v). If that is meant, run: go test ./tools -run Snapshots -update", path, err)
		}

		input, _ := json.Marshal(tool.InputSchema)
		size += len(tool.Name) + len(tool.Description) + len(input)
		for _, breaksAClient := range []string{`"anyOf"`, `"oneOf"`, `"allOf"`, `"$ref"`, `"additionalProperties"`, `"type":[`} {
			if bytes.Contains(input, []byte(breaksAClient)) {
				t.Errorf("the input schema of %s has %s", tool.Name, breaksAClient)
			}
		}
	}
	if size >= 13_000 {
		t.Errorf("the tools take %d bytes of a model's context", size)
	}
}

func TestNoToolWritesUnlessItIsAskedFor(t *testing.T) {
	data := openData(t, "", store.Options{})
	var writing []string
	for _, tool := range connect(t, data).tools() {
		if !tool.Annotations.ReadOnlyHint {
			writing = append(writing, tool.Name)
		}
	}
	if !slices.Equal(writing, []string{"define", "export", "save_report"}) {
		t.Errorf("these are marked as writing: %q", writing)
	}
	c := connectAs(t, tools.NewServer(data, tools.Options{}), eras[0], nil)
	for _, name := range writing {
		c.call(name, demoCalls[name][0]).fails(t, "Unknown tool")
	}
}

func TestResources(t *testing.T) {
	dir := folderOf(t, map[string]string{"Café Sales.csv": "day,n\n2026-01-02,1\n"})
	for _, era := range eras {
		c := connectAs(t, tools.NewServer(openData(t, dir, store.Options{}), tools.Options{Version: "1.2.3"}), era, nil)
		var texts []string
		for resource, err := range c.Resources(t.Context(), nil) {
			if err != nil {
				t.Fatal(err)
			}
			read, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: resource.URI})
			if err != nil {
				t.Fatal(err)
			}
			texts = append(texts, read.Contents[0].Text)
		}
		if len(texts) != 2 || !strings.HasPrefix(texts[0], `{"name":"reckon","version":"1.2.3","tools":["list_datasets"`) ||
			texts[1] != `[{"name":"day","type":"date"},{"name":"n","type":"number"}]` {
			t.Errorf("%s: got %q", era, texts)
		}
		if _, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "dataset://nope/schema"}); err == nil {
			t.Errorf("%s: an unknown dataset has a schema", era)
		}
	}
}

func TestClientsAreToldOfAReload(t *testing.T) {
	for _, era := range eras {
		dir, changed := folderOf(t, nil), make(chan struct{}, 10)
		c := connectAs(t, tools.NewServer(openData(t, dir, store.Options{}), tools.Options{}), era, &mcp.ClientOptions{
			ResourceListChangedHandler: func(context.Context, *mcp.ResourceListChangedRequest) { changed <- struct{}{} },
		})
		c.call("list_datasets", `{}`).wants(t, "There are no datasets")
		if err := os.WriteFile(filepath.Join(dir, "new.csv"), []byte("n\n5\n"), 0o600); err != nil {
			t.Fatal(err)
		}
		for !strings.Contains(c.sql("SELECT n FROM new").text, "[[5]]") {
			<-changed
		}
	}
}

func TestNothingMayBeCachedForOtherUsers(t *testing.T) {
	for _, era := range eras {
		c := connectAs(t, tools.NewServer(openData(t, "", store.Options{}), tools.Options{}), era, nil)
		check := func(result mcp.CacheableResult, err error) {
			t.Helper()
			if err != nil || result.GetCacheScope() != "private" {
				t.Errorf("%s: got %+v, %v", era, result, err)
			}
		}
		check(c.ListTools(t.Context(), nil))
		check(c.ListPrompts(t.Context(), nil))
		check(c.ListResources(t.Context(), nil))
		check(c.ListResourceTemplates(t.Context(), nil))
		check(c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "dataset://orders/schema"}))
	}
}

func TestPromptsAndCompletion(t *testing.T) {
	c := connect(t, openData(t, "", store.Options{}))
	prompt, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "analyze", Arguments: map[string]string{"question": "Who is at 100%s?"}})
	if err != nil || !strings.Contains(prompt.Messages[0].Content.(*mcp.TextContent).Text, "Who is at 100%s?\n") {
		t.Errorf("got %+v, %v", prompt, err)
	}
	if _, err := c.GetPrompt(t.Context(), &mcp.GetPromptParams{Name: "analyze"}); !strings.Contains(fmt.Sprint(err), `"question"`) {
		t.Errorf("with no question: %v", err)
	}
	for want, params := range map[string]*mcp.CompleteParams{
		"[regions]": {
			Ref:      &mcp.CompleteReference{Type: "ref/resource", URI: "dataset://{name}/schema"},
			Argument: mcp.CompleteParamsArgument{Name: "name", Value: "Re"},
		},
		"[completed_visits completion_rate]": {
			Ref:      &mcp.CompleteReference{Type: "ref/prompt", Name: "review_kpi"},
			Argument: mcp.CompleteParamsArgument{Name: "kpi", Value: "comp"},
		},
	} {
		if got, err := c.Complete(t.Context(), params); err != nil || fmt.Sprint(got.Completion.Values) != want {
			t.Errorf("got %+v, %v; want %s", got, err, want)
		}
	}
}
