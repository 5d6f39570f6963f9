// Package modeltest is a scripted stand-in for the model's API, for tests.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// Key is the only API key that the model accepts.
const Key = "key-for-the-scripted-model"

// A Request is a request as the model's API receives it.
type Request struct {
	Model  string
	System []struct{ Text string }
	Tools  []struct {
		Name        string
		InputSchema struct{ Properties map[string]json.RawMessage } `json:"input_schema"`
	}
	Messages []struct{ Content []Block }
	Body     string `json:"-"`
}

// A Block is a part of a message.
type Block struct {
	Type, Text string
	ToolUseID  string `json:"tool_use_id"`
	IsError    bool   `json:"is_error"`
	Content    []Block
	Source     struct{ Data []byte }
}

// Result returns the result of the call with that id, from the last message.
func (s Request) Result(id string) Block {
	for _, b := range s.Messages[len(s.Messages)-1].Content {
		if b.ToolUseID == id {
			for _, part := range b.Content {
				b.Text += part.Text
				b.Source.Data = append(b.Source.Data, part.Source.Data...)
			}
			return b
		}
	}
	return Block{}
}

// A Turn looks at a request and gives the model's reply.
type Turn func(Request) string

// Always is a turn that gives the same reply to any request.
func Always(reply string) Turn { return func(Request) string { return reply } }

// Reply is a message made of the blocks that [Text] and [Use] give.
func Reply(stopReason string, blocks ...string) string {
	return fmt.Sprintf(`{"id":"m","type":"message","role":"assistant","content":[%s],"stop_reason":%q}`,
		strings.Join(blocks, ","), stopReason)
}

// Text is a block of words.
func Text(words string) string { return fmt.Sprintf(`{"type":"text","text":%q}`, words) }

// Use is a block that calls a tool.
func Use(id, tool, input string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input)
}

// Serve serves a model on loopback that must be asked once for each turn.
func Serve(t *testing.T, turns ...Turn) (url string) {
	var asked atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		n := int(asked.Add(1))
		body, _ := io.ReadAll(r.Body)
		s := Request{Body: string(body)}
		err := json.Unmarshal(body, &s)
		isAuthorized := r.Header.Get("Authorization") == "Bearer "+Key
		if err != nil || n > len(turns) || r.URL.Path != "/v1/messages" || !isAuthorized {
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
