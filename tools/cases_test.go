package tools_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"reckon/store"
)

const casesDir = "../testdata/cases"

// A testCase is one line of a file in testdata/cases. Its README explains the fields.
type testCase struct {
	ID, Data, Tool              string
	Flags                       []string
	Args                        json.RawMessage
	Want                        any
	Records                     []any
	Error, Notice, Text, Absent string
	Quiet                       bool
}

func TestCases(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(casesDir, "*.jsonl"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			runCases(t, filepath.Base(file), func(t *testing.T, dir string, flags []string) *store.Store {
				return openData(t, dir, optionsOf(t, flags))
			})
		})
	}
}

func optionsOf(t *testing.T, args []string) (o store.Options) {
	flags := flag.NewFlagSet("case", flag.ContinueOnError)
	flags.DurationVar(&o.Timeout, "timeout", 0, "")
	flags.StringVar(&o.Encoding, "encoding", "", "")
	if err := flags.Parse(args); err != nil {
		t.Fatal(err)
	}
	return o
}

// runCases runs a file of cases, apart from those whose id is in skip, on the stores that open gives.
func runCases(t *testing.T, file string, open func(t *testing.T, dir string, flags []string) *store.Store, skip ...string) {
	text, err := os.ReadFile(filepath.Join(casesDir, file))
	if err != nil {
		t.Fatal(err)
	}
	clients := map[string]client{}
	for line := range strings.Lines(string(text)) {
		var c testCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatalf("%.80s: %v", line, err)
		}
		if slices.Contains(skip, c.ID) {
			continue
		}
		if c.Data != "" {
			c.Data = filepath.Join(casesDir, c.Data)
		}
		setup := fmt.Sprint(c.Data, c.Flags)
		if clients[setup].t == nil {
			clients[setup] = connect(t, open(t, c.Data, c.Flags))
		}
		t.Run(c.ID, func(t *testing.T) {
			c.judge(t, client{clients[setup].ClientSession, t}.call(cmp.Or(c.Tool, "run_select"), string(c.Args)))
		})
	}
}

func matches(pattern, text string) bool {
	return regexp.MustCompile("(?is)" + pattern).MatchString(text)
}

func (c testCase) judge(t *testing.T, r reply) {
	if r.IsError != (c.Error != "") || r.IsError && !matches(c.Error, r.text) {
		t.Fatalf("want error /%s/, got %.600s", c.Error, r.text)
	}
	if r.IsError {
		return
	}
	var result map[string]any
	if err := json.Unmarshal([]byte(r.text), &result); err != nil || !holds(result, r.StructuredContent) || !holds(r.StructuredContent, result) {
		t.Fatalf("the text and the structured content differ: %.600s", r.text)
	}
	if c.Want != nil && !holds(result, c.Want) {
		t.Errorf("want %.600v, got %.600s", c.Want, r.text)
	}
	if c.Records != nil && !hasRecords(result, c.Records) {
		t.Errorf("want rows %v, got %.900s", c.Records, r.text)
	}
	notices, _ := result["notices"].([]any)
	if c.Notice != "" && !slices.ContainsFunc(notices, func(n any) bool { return matches(c.Notice, n.(string)) }) || c.Quiet && len(notices) > 0 {
		t.Errorf("want notice /%s/, got %q", c.Notice, notices)
	}
	if !matches(c.Text, r.text) || c.Absent != "" && regexp.MustCompile(c.Absent).MatchString(r.text) {
		t.Errorf("want /%s/ and not /%s/ in %.600s", c.Text, c.Absent, r.text)
	}
}

// holds reports whether got has all of want. Objects may have more keys; lists must match whole.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key, value := range want {
			inner, present := object[key]
			ok = ok && present && holds(inner, value)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(list, want, holds)
	case float64:
		number, ok := got.(float64)
		return ok && math.Abs(number-want) <= 1e-9*max(1, math.Abs(want))
	default:
		return got == want
	}
}

func hasRecords(result map[string]any, records []any) bool {
	var left []any
	for _, row := range result["rows"].([]any) {
		if list, ok := row.([]any); ok {
			named := map[string]any{}
			for i, name := range result["columns"].([]any) {
				named[name.(string)] = list[i]
			}
			row = named
		}
		left = append(left, row)
	}
	for _, record := range records {
		at := slices.IndexFunc(left, func(row any) bool { return holds(row, record) })
		if at < 0 {
			return false
		}
		left = slices.Delete(left, at, at+1)
	}
	return len(left) == 0
}
