package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/kpi"
	"reckon/store"
)

const maxCompletions = 100 // the protocol's limit

func (s *Server) addPrompts() {
	s.addPrompt("analyze", "Answer a question about the data, showing the numbers",
		&mcp.PromptArgument{Name: "question", Description: "What you want to know"},
		`Answer this question from my data, with the reckon tools: %s

List the datasets first. Use a KPI if one fits; otherwise describe each dataset before you query it. `+
			`Leave all arithmetic to the tools. `+
			`Show the numbers behind the answer, and tell me of any notice that bears on them.`)
	s.addPrompt("review_kpi", "Review how one KPI is doing",
		&mcp.PromptArgument{Name: "kpi", Description: "The KPI's name"},
		`Review the KPI %s with get_kpi: its total, its course by month with the change, `+
			`and who is ahead and behind. `+
			`Then find out with explain_change why it moved in the latest month. `+
			`Show the numbers, and tell me of any notice that bears on them.`)
}

// addPrompt adds a prompt with one required argument, which fills the template's %s.
func (s *Server) addPrompt(name, description string, argument *mcp.PromptArgument, template string) {
	argument.Required = true
	s.mcp.AddPrompt(&mcp.Prompt{Name: name, Description: description, Arguments: []*mcp.PromptArgument{argument}},
		func(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			value := strings.TrimSpace(req.Params.Arguments[argument.Name])
			if value == "" {
				missing := fmt.Sprintf("The prompt %s needs its argument %q.", name, argument.Name)
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: missing}
			}
			message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: fmt.Sprintf(template, value)}}
			return &mcp.GetPromptResult{Description: description, Messages: []*mcp.PromptMessage{message}}, nil
		})
}

// complete offers dataset names for the schema resource, and KPI names for the prompt.
func (s *Server) complete(ctx context.Context, req *mcp.CompleteRequest) (*mcp.CompleteResult, error) {
	var names []string
	_ = s.data.View(ctx, func(ctx context.Context, snapshot *store.Snapshot) error { // with no data, nothing is offered
		switch req.Params.Argument.Name {
		case "name":
			names = snapshot.Datasets().Names()
		case "kpi":
			summaries, _ := kpi.List(ctx, snapshot)
			for _, summary := range summaries {
				names = append(names, summary.Name)
			}
		}
		return nil
	})
	values := []string{}
	for _, name := range names {
		if strings.HasPrefix(strings.ToLower(name), strings.ToLower(req.Params.Argument.Value)) {
			values = append(values, name)
		}
	}
	return &mcp.CompleteResult{Completion: mcp.CompletionResultDetails{
		Values: values[:min(len(values), maxCompletions)], Total: len(values), HasMore: len(values) > maxCompletions,
	}}, nil
}
