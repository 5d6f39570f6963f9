package tools_test

import (
	"testing"

	"reckon/store"
)

var shopFiles = map[string]string{
	"sales.csv":     "customer_id,city,price,day\n1,São Paulo,$5.50,2026-01-02\n1,sao paulo,$1.00,2026-03-04\n2,Łódź,,2026-02-03\n3,Łódź,$2.00,\n",
	"customers.csv": "id,name\n1,Åse Berg\n2,Bergström AB\n3,Iceberg\n",
	"reckon.yaml":   "tables: {sales: {about: Each sale, columns: {price: {about: Before tax}}}}",
}

func TestDescribeDataset(t *testing.T) {
	connect(t, openData(t, folderOf(t, shopFiles), store.Options{})).call("describe_dataset", `{"name": "sales"}`).wants(t,
		`"about":"Each sale","rows":4,"time":"day"`,
		`{"name":"price","type":"number","nulls":1,"distinct":3,"min":1,"max":5.5,"unit":"$","about":"Before tax"}`,
		`{"name":"day","type":"date","nulls":1,"distinct":3,"min":"2026-01-02","max":"2026-03-04"}`,
		`"top":[{"value":"Łódź","rows":2},{"value":"São Paulo","rows":1},{"value":"sao paulo","rows":1}],"top_complete":true`,
		`"likely_joins":[{"column":"customer_id","to":"customers.id"}]`,
		`"sample":[{"customer_id":1,"city":"São Paulo","price":5.5,"day":"2026-01-02"},`,
		"differ only in case, accents or spaces",
	)
}

func TestDescribeGivesEachNoticeOnce(t *testing.T) {
	files := map[string]string{"ledger.csv": "Ledger\n\nname,day,amount\nA,03/04/2026,1\nB,04/05/2026,2\nTotal,,9\n"}
	c := connect(t, openData(t, folderOf(t, files), store.Options{}))
	c.call("describe_dataset", `{"name": "ledger"}`).wants(t, "Skipped 1 row", "labelled as a total", "dates are ambiguous")
}

func TestFindValues(t *testing.T) {
	c := connect(t, openData(t, folderOf(t, shopFiles), store.Options{}))
	for text, want := range map[string]string{
		"LODZ":       `{"matches":[{"dataset":"sales","column":"city","value":"Łódź","rows":2}]}`,
		"bergstrum":  `{"matches":[{"dataset":"customers","column":"name","value":"Bergström AB","rows":1}]}`,
		"berg":       `"value":"Bergström AB","rows":1},{"dataset":"customers","column":"name","value":"Iceberg","rows":1}]}`,
		"2026-02-03": `{"matches":[{"dataset":"sales","column":"day","value":"2026-02-03","rows":1}]}`,
		"berg, ase":  `{"matches":[{"dataset":"customers","column":"name","value":"Åse Berg","rows":1}]}`,
		"%":          `{"matches":[]}`,
	} {
		c.call("find_values", `{"text": "`+text+`"}`).wants(t, want)
	}
	c.call("find_values", `{"text": " "}`).fails(t, "describe_dataset")
}
