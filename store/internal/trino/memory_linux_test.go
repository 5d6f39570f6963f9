package trino

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const pricingSummary = `kpis:
  discounted:
    from: lineitem
    value: sum(extendedprice * (1 - discount))
    where: shipdate <= '1998-09-02'
    by: [returnflag, linestatus]
    also: [lines]
  lines: {from: lineitem, value: count(*), where: shipdate <= '1998-09-02'}
`

// TestTrinoSixMillionRows asks the real program for a part of query 1 of TPC-H, whose answers are well known.
func TestTrinoSixMillionRows(t *testing.T) {
	url, dir := clusterURL(t)+"/tpch/sf1", t.TempDir()
	program, settings := filepath.Join(dir, "reckon"), filepath.Join(dir, "reckon.yaml")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "reckon/cmd/reckon").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	if err := os.WriteFile(settings, []byte(pricingSummary), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), program, "serve", url, "--config", settings, "--read-only", "--timeout", "5m")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	reply, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "get_kpi", Arguments: map[string]string{"name": "discounted"}})
	if err != nil {
		t.Fatal(err)
	}
	var result struct{ Rows [][4]json.RawMessage }
	if text := reply.Content[0].(*mcp.TextContent).Text; json.Unmarshal([]byte(text), &result) != nil || len(result.Rows) != 4 {
		t.Fatal(text)
	}
	for i, want := range []struct {
		flag, status, lines string
		sum                 float64
	}{
		{`"N"`, `"O"`, "2920374", 106118230307.61},
		{`"A"`, `"F"`, "1478493", 53758257134.87},
		{`"R"`, `"F"`, "1478870", 53741292684.60},
		{`"N"`, `"F"`, "38854", 1413082168.05},
	} {
		var sum float64
		row := result.Rows[i]
		if json.Unmarshal(row[2], &sum) != nil || math.Abs(sum-want.sum) > 0.05 ||
			string(row[0]) != want.flag || string(row[1]) != want.status || string(row[3]) != want.lines {
			t.Errorf("want %v, got %s", want, row)
		}
	}

	// The peak in a child's rusage would include this process's own.
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", cmd.Process.Pid))
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int
	if _, scanErr := fmt.Sscan(line, &kibibytes); scanErr != nil {
		t.Fatal(err, scanErr)
	}
	if t.Logf("peak memory: %d MB", kibibytes*1024/1e6); kibibytes*1024 > 100e6 {
		t.Error("want at most 100 MB")
	}
}
