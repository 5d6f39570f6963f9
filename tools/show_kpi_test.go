package tools_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/store"
	"reckon/tools"
)

func withApps() *mcp.ClientOptions {
	capabilities := &mcp.ClientCapabilities{}
	capabilities.AddExtension("io.modelcontextprotocol/ui", map[string]any{"mimeTypes": []string{"text/html;profile=mcp-app"}})
	return &mcp.ClientOptions{Capabilities: capabilities}
}

func TestTheViewIsListedOnlyToClientsThatShowIt(t *testing.T) {
	for _, era := range eras {
		server := tools.NewServer(openData(t, "", store.Options{}), tools.Options{})
		plain, c := connectAs(t, server, era, nil), connectAs(t, server, era, withApps())
		hasView := func(tool *mcp.Tool) bool { return tool.Meta["ui"] != nil }
		if slices.ContainsFunc(plain.tools(), hasView) {
			t.Errorf("%s: a plain client is offered the view", era)
		}
		listed := slices.DeleteFunc(slices.Clone(c.tools()), func(tool *mcp.Tool) bool { return !hasView(tool) })
		if len(listed) != 2 {
			t.Fatalf("%s: %d tools of the view are listed", era, len(listed))
		}
		if meta, _ := json.Marshal(listed[0].Meta); listed[0].Name != "draw_kpi" || string(meta) != `{"ui":{"visibility":["app"]}}` {
			t.Errorf("%s: %s has %s", era, listed[0].Name, meta)
		}
		uri := listed[1].Meta["ui"].(map[string]any)["resourceUri"].(string)
		page, err := c.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: uri})
		if err != nil || !strings.Contains(page.Contents[0].Text, "ui/initialize") {
			t.Errorf("%s: %s gives %v", era, uri, err)
		}
		const arguments = `{"name": "target_attainment", "period": "2026-09"}`
		c.call("show_kpi", arguments).wants(t, c.call("get_kpi", arguments).text)
	}
}

func TestTheViewFiltersOnlyByRealMembers(t *testing.T) {
	_, c, _ := serverOf(t, areaFiles)
	c.call("draw_kpi", `{"width": 400, "kpi": {"name": "sold", "top": 1}}`).
		wants(t, `"members":[[{"column":"area","op":"eq","value":"=East"}],[null]]`, "<svg", "€6,000")
	c.call("draw_kpi", `{"width": 400, "kpi": {"name": "margin", `+february+`}}`).
		wants(t, `"sorts":["area","margin","previous","difference"]`, "2.50 pt</td>")
	c.call("draw_kpi", `{"width": 400, "kpi": {"name": "over", "params": {"least": 2000}}}`).wants(t, `"fixed":true`, "=East")
}
