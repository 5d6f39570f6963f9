package tools_test

import (
	"cmp"
	"encoding/json"
	"errors"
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
	ID, Data, Tool string
	Flags          []string
	Args           json.RawMessage
	expectation
	Either []expectation
}

// An expectation is what must hold of a reply.
type expectation struct {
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
	flags.BoolVar(&o.Recursive, "recursive", false, "")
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
	options := c.Either
	if options == nil {
		options = []expectation{c.expectation}
	}
	var faults []error
	for _, option := range options {
		faults = append(faults, option.check(r))
	}
	if !slices.Contains(faults, nil) {
		t.Error(errors.Join(faults...))
	}
}

// check returns the first way in which the reply falls short.
func (e expectation) check(r reply) error {
	if r.IsError != (e.Error != "") || r.IsError && !matches(e.Error, r.text) {
		return fmt.Errorf("want error /%s/, got %.600s", e.Error, r.text)
	}
	if r.IsError {
		return nil
	}
	var result map[string]any
	if err := json.Unmarshal([]byte(r.text), &result); err != nil || !holds(result, r.StructuredContent) || !holds(r.StructuredContent, result) {
		return fmt.Errorf("the text and the structured content differ: %.600s", r.text)
	}
	notices, _ := result["notices"].([]any)
	isWanted := func(notice any) bool { return matches(e.Notice, notice.(string)) }
	switch {
	case e.Want != nil && !holds(result, e.Want):
		return fmt.Errorf("want %.600v, got %.600s", e.Want, r.text)
	case e.Records != nil && !hasRecords(result, e.Records):
		return fmt.Errorf("want rows %v, got %.900s", e.Records, r.text)
	case e.Notice != "" && !slices.ContainsFunc(notices, isWanted), e.Quiet && len(notices) > 0:
		return fmt.Errorf("want notice /%s/, got %q", e.Notice, notices)
	case !matches(e.Text, r.text), e.Absent != "" && regexp.MustCompile(e.Absent).MatchString(r.text):
		return fmt.Errorf("want /%s/ and not /%s/ in %.600s", e.Text, e.Absent, r.text)
	}
	return nil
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
