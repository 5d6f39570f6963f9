package tools_test

import (
	"testing"

	"reckon/store"
)

func TestArgumentsAsModelsSendThem(t *testing.T) {
	c := connect(t, openData(t, folderOf(t, map[string]string{
		"t.csv": "id,zip,2024,note\n9007199254740993,007,1,[a]\n9007199254740992,7,2,null\n3,010,4,\n",
	}), store.Options{}))
	for arguments, want := range map[string]string{
		`"filters": {"column": "id", "op": "eq", "value": 9007199254740993}`:        `"matched":1`,
		`"filters": "[{\"column\": \"ID\", \"op\": \"EQ\", \"value\": \"3\"}]"`:     `"matched":1`,
		`"filters": ["{\"column\": \"zip\", \"op\": \"eq\", \"value\": \"007\"}"]`:  `"zip":"007"`,
		`"filters": {"column": 2024, "op": "in", "value": [1, "2"]}`:                `"matched":2`,
		`"filters": {"column": "2024", "op": "in", "values": "[1, 4]"}`:             `"matched":2`,
		`"filters": {"column": "2024", "op": "not_in", "values": 4}`:                `"matched":2`,
		`"filters": {"column": "note", "op": "eq", "value": "[a]"}`:                 `"matched":1`,
		`"filters": {"column": "note", "op": "eq", "value": "null"}`:                `"matched":1`,
		`"filters": {"column": "note", "op": "is_null", "value": null}`:             `"matched":1`,
		`"filters": null, "group_by": [], "grain": "", "sort": null, "limit": null`: `"matched":3`,
		`"columns": "2024", "limit": "1", "offset": 1.0`:                            `"rows":[{"2024":2}]`,
		`"aggregate": {"op": "count", "column": "*"}`:                               `"rows":[{"count":3}]`,
	} {
		c.call("query", `{"dataset": "T", `+arguments+`}`).wants(t, want)
	}
	for arguments, want := range map[string]string{
		`"limit": 1.5`:      "whole number",
		`"limit": 0`:        "from 1 to 200",
		`"limit": 1e30`:     "whole number",
		`"groupby": "zip"`:  `Did you mean "group_by"?`,
		`"filters": "id=3"`: `filters[0] must be an object such as {"column": ...`,
		`"filters": [null]`: "must be an object",
		`"filters": {"column": "id", "operator": "eq"}`:                `Unknown argument "operator" in filters[0]`,
		`"filters": {"column": "id", "op": "like", "value": 1}`:        `takes one of ["eq"`,
		`"filters": {"column": "id", "op": "eq"}`:                      `needs one "value"`,
		`"filters": {"column": "id", "op": "eq", "value": [1, 3]}`:     `needs one "value"`,
		`"filters": {"column": "id", "op": "eq", "value": "1,000"}`:    "not a number",
		`"filters": {"column": "id", "op": "in", "values": [3, null]}`: "one text or number",
		`"filters": {"column": "id", "op": "not_in", "values": []}`:    "is empty",
		`"aggregate": {"op": "sum"}`:                                   "needs a column",
		`"group_by": "zip", "sort": {"column": "id"}`:                  "columns of the result",
		`"group_by": "zip", "columns": "id"`:                           "columns is for listing rows",
		`"group_by": "zip", "grain": "month"`:                          "there is none",
	} {
		c.call("query", `{"dataset": "t", `+arguments+`}`).fails(t, want)
	}
	c.call("query", `{}`).fails(t, `"dataset" is missing`)
}
