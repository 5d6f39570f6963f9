package ask

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A toolbox is the part of a running server that the model may use.
type toolbox struct {
	session     *mcp.ClientSession
	given       []string
	definitions []anthropic.ToolUnionParam // in the order of given
	log         io.Writer
}

// startTools starts the server, and says which of its tools the model gets.
func startTools(ctx context.Context, r Request, stderr io.Writer) (*toolbox, error) {
	t := &toolbox{log: &sharedWriter{out: stderr}}
	r.Server.Env = withoutKey(r.Server.Environ(), r.APIKey)
	r.Server.Stderr = t.log
	var err error
	client := mcp.NewClient(&mcp.Implementation{Name: "reckon ask", Version: "1"}, nil)
	t.session, err = client.Connect(ctx, &mcp.CommandTransport{Command: r.Server}, nil)
	if err != nil {
		return nil, fmt.Errorf("The server did not start, so the model was not asked (%w).", err)
	}
	if err := t.choose(ctx); err != nil {
		t.close()
		return nil, fmt.Errorf("listing the server's tools: %w", err)
	}
	return t, nil
}

// withoutKey drops the settings of the model's API, and any other copy of the key.
// The result is never nil, which to a command would mean the whole environment.
func withoutKey(environment []string, key string) []string {
	return slices.DeleteFunc(append([]string{}, environment...), func(variable string) bool {
		name, value, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(strings.ToUpper(name), "ANTHROPIC_") || strings.TrimSpace(value) == key
	})
}

func (t *toolbox) choose(ctx context.Context) error {
	var withheld []string
	for tool, err := range t.session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		if tool.Annotations == nil || !tool.Annotations.ReadOnlyHint {
			withheld = append(withheld, tool.Name)
			continue
		}
		t.given = append(t.given, tool.Name)
		t.definitions = append(t.definitions, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name:        tool.Name,
			Description: anthropic.String(tool.Description),
			InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.InputSchema),
		}})
	}
	fmt.Fprintf(t.log, "Tools given: %s\nTools withheld: %s\n", list(t.given), list(withheld))
	return nil
}

func list(names []string) string { return cmp.Or(strings.Join(names, ", "), "none") }

func (t *toolbox) instructions() string { return t.session.InitializeResult().Instructions }

// close ends the server. How it exits says nothing about the answer.
func (t *toolbox) close() { _ = t.session.Close() }

// call runs one tool for the model. A mistake of the model's is a result, so
// that it can try again; an error means that the server is gone.
func (t *toolbox) call(ctx context.Context, use anthropic.ToolUseBlock) (*anthropic.ToolResultBlockParam, error) {
	var arguments bytes.Buffer
	if json.Compact(&arguments, use.Input) != nil {
		arguments.WriteString("{}")
	}
	fmt.Fprintf(t.log, "-> %s(%s)\n", use.Name, &arguments)

	result, err := t.run(ctx, use.Name, arguments.Bytes())
	if err != nil {
		return nil, fmt.Errorf("The server stopped during a call of %s (%w).", use.Name, err)
	}
	block := &anthropic.ToolResultBlockParam{ToolUseID: use.ID, IsError: anthropic.Bool(result.IsError)}
	for _, content := range result.Content {
		switch content := content.(type) {
		case *mcp.TextContent:
			t.report(result, content.Text)
			text := &anthropic.TextBlockParam{Text: content.Text}
			block.Content = append(block.Content, anthropic.ToolResultBlockParamContentUnion{OfText: text})
		case *mcp.ImageContent:
			image := anthropic.NewImageBlockBase64(content.MIMEType, base64.StdEncoding.EncodeToString(content.Data))
			block.Content = append(block.Content, anthropic.ToolResultBlockParamContentUnion{OfImage: image.OfImage})
		}
	}
	return block, nil
}

func (t *toolbox) run(ctx context.Context, name string, arguments json.RawMessage) (*mcp.CallToolResult, error) {
	mistake := new(mcp.CallToolResult)
	if !slices.Contains(t.given, name) {
		mistake.SetError(fmt.Errorf("The tool %q is not available. Tools: %s.", name, list(t.given)))
		return mistake, nil
	}
	result, err := t.session.CallTool(ctx, &mcp.CallToolParams{Name: name, Arguments: arguments})
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code == jsonrpc.CodeInvalidParams {
		mistake.SetError(refusal)
		return mistake, nil
	}
	return result, err
}

// report shows the user a result's error or notices, which the model might not pass on.
func (t *toolbox) report(result *mcp.CallToolResult, text string) {
	if result.IsError {
		fmt.Fprintf(t.log, "   error: %s\n", text)
		return
	}
	var body struct{ Notices []string }
	_ = json.Unmarshal([]byte(text), &body) // a result that is not JSON has no list of notices
	for _, notice := range body.Notices {
		fmt.Fprintf(t.log, "   notice: %s\n", notice)
	}
}

// A sharedWriter lets the server and the conversation write to one stderr.
type sharedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *sharedWriter) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(p)
}
