package config_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"reckon/seed"
	"reckon/store/internal/config"
)

func read(text string) *config.Config {
	c := &config.Config{}
	c.Add("reckon.yaml", []byte(text))
	return c
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	const plain = "tables:\n  t:\n    files: [t.csv]\n    columns:\n      2024:\n        about: Net of tax, in dollars\n"
	for name, text := range map[string]string{
		"plain":                 plain,
		"from Notepad":          "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
		"as UTF-16":             "\xff\xfe" + strings.Join(strings.Split(plain, ""), "\x00") + "\x00",
		"with document marks":   "---\n" + plain + "kpis:\n---\n",
		"a comma within braces": "tables: {t: {files: t.csv, columns: {2024: {about: Net of tax, in dollars}}}}",
	} {
		c := read(text)
		if got := c.Table("T"); c.Problems != nil || fmt.Sprint(got.Files) != "[t.csv]" || got.Columns["2024"].About != "Net of tax, in dollars" {
			t.Errorf("%s: got %+v", name, c)
		}
	}
}

func TestAFaultIsReportedWithItsLine(t *testing.T) {
	for _, c := range []struct {
		text, reason string
		unsafe       bool
	}{
		{"# note\nkpi:\n  k: {}", `line 2: Unknown key "kpi". Did you mean "kpis"?`, false},
		{"kpis:\n  k:\n    from: t\n    format: money", `line 4, k: format is "money"`, false},
		{"kpis:\n  k:\n    from: t\n    from: u", "line 4, k: from is given twice", false},
		{"kpis:\n  k: {from: t}\n  K: {from: u}", "line 3, K: this KPI is defined twice", false},
		{"kpis:\n  k:\n    target:\n      colunm: a.b", `line 4, k: Unknown key "colunm" in target`, false},
		{"kpis:\n  k:\n    value: [a b]", "line 3, k: value takes one value", false},
		{"kpis:\n  k:\n    target: 5000", "Its keys are column, per", false},
		{"kpis:\n  k: {about: Hides refunds, form: t}", `Did you mean "from"?`, false},
		{"kpi:\n  completion_rate: {from: t}", "completion_rate is not in force", false},
		{"tables:\n  t:\n    columns:\n      a: {dates: european}", `line 4, t: columns.a.dates is "european"`, true},
		{"tables:\n\tt: {}", "line 2", true},
		{"tables: [a, b]", "line 1: tables takes names", true},
	} {
		got := read(c.text)
		reasons := fmt.Sprint(got.Problems)
		for _, k := range got.KPIs {
			reasons += fmt.Sprint(k.Err)
		}
		if !strings.Contains(reasons, c.reason) || (got.Err() != nil) != c.unsafe {
			t.Errorf("%q gives %s, and stops all data: %v", c.text, reasons, got.Err() != nil)
		}
	}
}

func TestASlipOfYAMLCostsOnlyItsKPI(t *testing.T) {
	for _, slip := range []string{`where: "Unit Price" > 5`, "about: Sales: net", "by: [a, b", "\tlabel: x", " label: x", "value: *"} {
		c := read("kpis:\r\n  before: {from: t}\n\n  k:  # a note\n    from: t\n    " + slip + "\n    format: percent\n  after:\n    form: t\n" +
			"tables: {t: {columns: {a: {hide: true}}}}\n")
		reasons := map[string]string{}
		for _, k := range c.KPIs {
			reasons[k.Name] = fmt.Sprint(k.Err)
		}
		if c.Err() != nil || !c.Table("t").Columns["a"].Hide || reasons["before"] != "<nil>" ||
			!strings.Contains(reasons["k"], "line 6, k: This is not valid YAML") || !strings.Contains(reasons["after"], "line 9, after") {
			t.Errorf("%s: got %v and %q", slip, c.Err(), reasons)
		}
	}
}

func TestTheSchemaAgreesWithTheReader(t *testing.T) {
	var schema jsonschema.Schema
	text, err := config.Schema()
	if err == nil {
		err = json.Unmarshal(text, &schema)
	}
	if err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	demo, err := fs.ReadFile(seed.FS(), "reckon.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		string(demo):                                         true,
		"kpis: {k: {by: region}}":                            true,
		"kpis: {k: {vaule: x}}":                              false,
		"kpis: {k: {target: {column: a.b}}}":                 false,
		"kpis: {k: {target: {column: a.b, per: fortnight}}}": false,
		"tables: {t: {columns: {a: {hide: 3}}}}":             false,
	} {
		var document any
		if err := yaml.Unmarshal([]byte(text), &document); err != nil {
			t.Fatal(err)
		}
		c := read(text)
		accepted := c.Problems == nil
		for _, k := range c.KPIs {
			accepted = accepted && k.Err == nil
		}
		if err := resolved.Validate(document); (err == nil) != valid || accepted != valid {
			t.Errorf("%.60q: the schema says %v, and the reader accepts it: %v", text, err, accepted)
		}
	}
}

func FuzzAdd(f *testing.F) {
	f.Add("tables: {t: {columns: {a: {hide: true, about: a, b}}}}\nkpis:\n  k: &x {by: [a], params: {p: {type: date, default: 1}}}\n  l: *x")
	f.Add("tables: &a {t: {columns: *a}}\nkpis: &b {k: {target: *b, <<: *b}}")
	f.Fuzz(func(t *testing.T, text string) {
		if c := read(text); c.Unsafe && c.Problems == nil {
			t.Error("no data is shown, and no reason is given")
		}
	})
}

func TestAListTakesNullAsText(t *testing.T) {
	var c config.Config
	c.Add("reckon.yaml", []byte(`tables: {t: {missing: [NULL, null, ~, "-", -999, 1.50, no]}}`))
	if got, want := strings.Join(c.Table("t").Missing, " "), "NULL null ~ - -999 1.50 no"; got != want || c.Unsafe {
		t.Errorf("got %q and the problems %v, want %q", got, c.Problems, want)
	}
}
