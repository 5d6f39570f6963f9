package ask

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

const testKey = "key-for-the-scripted-model"

// A sent is a request as the model's API receives it.
type sent struct {
	Model  string
	System []struct{ Text string }
	Tools  []struct {
		Name        string
		InputSchema struct{ Properties map[string]json.RawMessage } `json:"input_schema"`
	}
	Messages []struct{ Content []block }
	body     string
}

type block struct {
	Type, Text string
	ToolUseID  string `json:"tool_use_id"`
	IsError    bool   `json:"is_error"`
	Content    []block
	Source     struct{ Data []byte }
}

// result returns the result of the call with that id, from the last message.
func (s sent) result(id string) block {
	for _, b := range s.Messages[len(s.Messages)-1].Content {
		if b.ToolUseID == id {
			for _, part := range b.Content {
				b.Text += part.Text
				b.Source.Data = append(b.Source.Data, part.Source.Data...)
			}
			return b
		}
	}
	return block{}
}

// A turn looks at a request and gives the model's reply.
type turn func(sent) string

func always(reply string) turn { return func(sent) string { return reply } }

func reply(stopReason string, blocks ...string) string {
	return fmt.Sprintf(`{"id":"m","type":"message","role":"assistant","content":[%s],"stop_reason":%q}`, strings.Join(blocks, ","), stopReason)
}

func text(words string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, words) }

func use(id, tool, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input)
}

// scripted serves a model on loopback that must be asked once for each turn.
func scripted(t *testing.T, turns ...turn) (url string) {
	var asked atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n := int(asked.Add(1))
		body, _ := io.ReadAll(r.Body)
		s := sent{body: string(body)}
		err := json.Unmarshal(body, &s)
		if err != nil || n > len(turns) || r.URL.Path != "/v1/messages" || r.Header.Get("Authorization") != "Bearer "+testKey {
			t.Errorf("request %d was not expected: %s %s (%v)", n, r.URL, body, err)
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, turns[n-1](s))
	}))
	t.Cleanup(func() {
		server.Close()
		if n := int(asked.Load()); n != len(turns) {
			t.Errorf("the model was asked %d times, want %d", n, len(turns))
		}
	})
	return server.URL
}

// run asks a question, and checks that the server does not outlive it.
func run(t *testing.T, r Request) (stdout, stderr string, err error) {
	t.Helper()
	var out, log bytes.Buffer
	r.Question, r.APIKey = "Who is ahead?", testKey
	err = Run(t.Context(), r, &out, &log)
	if r.Server.ProcessState == nil {
		t.Error("the server is still running")
	}
	return out.String(), log.String(), err
}

func wantIn(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("want %q in %q", part, got)
		}
	}
}
