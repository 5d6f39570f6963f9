package tools_test

import (
	"context"
	"fmt"
	"log"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"reckon/seed"
	"reckon/store"
	"reckon/tools"
)

// A program serves reckon's tools and one of its own, whose SQL passes the same guard and limits.
func ExampleServer_MCP() {
	data, err := store.OpenFS(seed.FS(), store.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer data.Close()
	server := tools.NewServer(data, tools.Options{})

	type latest struct {
		Day string `json:"day"`
	}
	mcp.AddTool(server.MCP(), &mcp.Tool{Name: "latest_order", Description: "The day of the latest order."},
		func(ctx context.Context, _ *mcp.CallToolRequest, _ struct{}) (_ *mcp.CallToolResult, out latest, err error) {
			err = data.View(ctx, func(ctx context.Context, s *store.Snapshot) error {
				result, err := s.Select(ctx, store.Statement{SQL: "SELECT max(date) FROM orders"})
				if err == nil {
					out.Day = result.Rows[0][0].String()
				}
				return err
			})
			return nil, out, err
		})

	// A real program now calls server.RunStdio or server.RunHTTP.
	ctx := context.Background()
	near, far := mcp.NewInMemoryTransports()
	go server.MCP().Run(ctx, far) //nolint:errcheck // it ends with the session
	session, err := mcp.NewClient(&mcp.Implementation{Name: "example"}, nil).Connect(ctx, near, nil)
	if err != nil {
		panic(err)
	}
	defer session.Close()
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "latest_order"})
	fmt.Println(result.StructuredContent, err)
	// Output: map[day:2026-09-28] <nil>
}
