package main

import (
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"

	"reckon/store/plan"
	"reckon/store/table"
)

// filters are those given as COLUMN=VALUE, and those given as the tool's JSON, which the tool reads.
type filters struct {
	short []plan.Filter
	raw   []json.RawMessage
}

var (
	filterPattern = regexp.MustCompile(`(?s)^\s*(.+?)\s*(==|!=|<>|>=|<=|=|>|<|~)\s*(.*)$`)
	filterOps     = map[string]string{
		"=": "eq", "==": "eq", "!=": "neq", "<>": "neq",
		">": "gt", ">=": "gte", "<": "lt", "<=": "lte", "~": "contains",
	}
	// An empty cell is NULL, which no comparison matches.
	emptyOps = map[string]string{"eq": "is_null", "neq": "not_null"}
)

func (f *filters) add(text string) error {
	var list []json.RawMessage
	switch match := filterPattern.FindStringSubmatch(text); {
	case json.Unmarshal([]byte(text), &list) == nil:
		f.raw = append(f.raw, list...)
	case strings.HasPrefix(text, "{") && json.Valid([]byte(text)):
		f.raw = append(f.raw, json.RawMessage(text))
	case match == nil:
		return errors.New("write a filter as COLUMN=VALUE, or as valid JSON")
	default:
		return f.addShort(match[1], filterOps[match[2]], match[3])
	}
	return nil
}

// addShort reads a second = on a column as "or", since no row could match both.
func (f *filters) addShort(column, op, value string) error {
	filter := plan.Filter{Column: column, Op: op, Value: table.Text(value)}
	if value == "" && emptyOps[op] != "" {
		filter = plan.Filter{Column: column, Op: emptyOps[op]}
	} else if op == "eq" {
		filter = plan.Filter{Column: column, Op: "in", Values: []table.Value{filter.Value}}
	}
	earlier := slices.IndexFunc(f.short, func(e plan.Filter) bool {
		return strings.EqualFold(e.Column, column) && (e.Op == "in" || e.Op == "is_null")
	})
	switch {
	case op != "eq" || earlier < 0:
		f.short = append(f.short, filter)
	case f.short[earlier].Op != filter.Op:
		return errors.New("ask for the empty cells and for a value in two commands")
	default:
		f.short[earlier].Values = append(f.short[earlier].Values, filter.Values...)
	}
	return nil
}

func (f filters) MarshalJSON() ([]byte, error) {
	all := slices.Clone(f.raw)
	for _, filter := range f.short {
		encoded, err := json.Marshal(filter)
		if err != nil {
			return nil, err
		}
		all = append(all, encoded)
	}
	return json.Marshal(all)
}
