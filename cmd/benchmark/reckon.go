package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const firstSQL = "SELECT units FROM orders LIMIT 1"

// A server is a reckon that has given its first answer.
type server struct {
	*mcp.ClientSession
	process   *exec.Cmd
	handshake float64
	first     figure
}

func startReckon(ctx context.Context, binary, data string, flags ...string) (s *server, err error) {
	s = &server{process: exec.Command(binary, append([]string{"serve", data, "--timeout", "10m"}, flags...)...)}
	start := time.Now()
	client := mcp.NewClient(&mcp.Implementation{Name: "benchmark"}, nil)
	s.ClientSession, err = client.Connect(ctx, &mcp.CommandTransport{Command: s.process}, nil)
	if err != nil {
		return nil, err
	}
	s.handshake = since(start)
	units, err := s.ask(ctx, "run_select", `{"sql": "`+firstSQL+`"}`)
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	s.first = figure{Name: firstAnswer, Value: since(start), Answer: units}
	return s, nil
}

// ask returns the sum of the result's last column, or 0 if it has no rows.
func (s *server) ask(ctx context.Context, tool, arguments string) (sum float64, err error) {
	result, err := s.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		return 0, err
	}
	content, ok := result.StructuredContent.(map[string]any)
	if !ok {
		return 0, fmt.Errorf("%s(%s): %+v", tool, arguments, result.Content[0])
	}
	columns := content["columns"].([]any)
	rows, _ := content["rows"].([]any) // a description has a number here
	for _, row := range rows {
		if list, ok := row.([]any); ok {
			sum += list[len(list)-1].(float64)
		} else {
			sum += row.(map[string]any)[columns[len(columns)-1].(string)].(float64)
		}
	}
	return sum, nil
}

// measureReckon returns the figures that DuckDB has too, and then the others.
func measureReckon(ctx context.Context, binary, data string) ([]figure, error) {
	imported, err := startReckon(ctx, binary, data)
	if err == nil {
		err = imported.Close()
	}
	if err != nil {
		return nil, err
	}
	usage := imported.process.ProcessState.SysUsage().(*syscall.Rusage)
	figures := []figure{imported.first, {Name: peakMemory, Value: megabytes(usage)}}

	describe, err := firstCall(ctx, binary, data, "describe_dataset", `{"name": "orders"}`)
	if err != nil {
		return nil, err
	}

	shaping, err := measureShaping(ctx, binary, data, imported.first.Value)
	if err != nil {
		return nil, err
	}

	for _, q := range questions {
		f, err := measureAfresh(ctx, binary, data, q)
		if err != nil {
			return nil, err
		}
		figures = append(figures, f)
	}
	s, err := startReckon(ctx, binary, data)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	one, errOne := s.scansPerSecond(ctx, 1)
	two, errTwo := s.scansPerSecond(ctx, 2)
	return append(append(figures, shaping...),
		figure{Name: "handshake, ms", Value: imported.handshake},
		figure{Name: "first describe_dataset, ms", Value: describe},
		figure{Name: "run_select: two readers over one", Value: two / one},
	), errors.Join(errOne, errTwo)
}

// measureAfresh puts a question to a new server, which has built none of its arrays yet.
func measureAfresh(ctx context.Context, binary, data string, q question) (figure, error) {
	s, err := startReckon(ctx, binary, data)
	if err != nil {
		return figure{}, err
	}
	defer s.Close()
	return q.measure(q.arguments, func(arguments string) (float64, error) { return s.askOfKPI(ctx, q.tool, arguments) })
}

// firstCall times a call on a new server, which has built none of its columns yet.
func firstCall(ctx context.Context, binary, data, tool, arguments string) (float64, error) {
	s, err := startReckon(ctx, binary, data)
	if err != nil {
		return 0, err
	}
	defer s.Close()
	start := time.Now()
	_, err = s.ask(ctx, tool, arguments)
	return since(start), err
}

func (s *server) scansPerSecond(ctx context.Context, readers int) (float64, error) {
	var group sync.WaitGroup
	errs, start := make([]error, readers), time.Now()
	for reader := range readers {
		group.Go(func() {
			for n := 0; n < repeats && errs[reader] == nil; n++ {
				_, errs[reader] = s.ask(ctx, "run_select", `{"sql": "`+fmt.Sprintf(scanSQL, firstBound+n)+`"}`)
			}
		})
	}
	group.Wait()
	return float64(readers*repeats) / time.Since(start).Seconds(), errors.Join(errs...)
}
