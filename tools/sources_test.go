package tools_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"reckon/store"
)

func TestDescribeCountsFilesAndMatches(t *testing.T) {
	c := connect(t, openData(t, folderOf(t, map[string]string{
		"reckon.yaml": "tables: {sales: {files: s_*.csv, joins: {item: items.item, shop: plans.shop}}}",
		"s_1.csv":     "item,shop\npen,A\nink,A\n", "s_2.csv": "item,shop\npen,B\n,A\ncap,\n", "s_3.csv": "item,shop\n",
		"items.csv": "item,price\npen,1\nink,2\n", "plans.csv": "shop,goal\nA,1\nA,2\n",
	}), store.Options{}))
	c.call("describe_dataset", `{"name": "sales"}`).wants(t,
		`"files":[{"file":"s_1.csv","rows":2},{"file":"s_2.csv","rows":3},{"file":"s_3.csv","rows":0}]`,
		`{"column":"item","to":"items.item","matched":3,"unmatched":1}`,
		`{"column":"shop","to":"plans.shop","matched":3,"unmatched":1}`, // a repeated key counts no row twice
	)
}

func TestDescribeSaysWhenItListsOnlySomeFiles(t *testing.T) {
	files := map[string]string{"reckon.yaml": "tables: {sales: {files: '*.csv'}}"}
	for i := range 300 {
		files[fmt.Sprint(i, ".csv")] = "n\n1\n"
	}
	connect(t, openData(t, folderOf(t, files), store.Options{})).call("describe_dataset", `{"name": "sales"}`).wants(t,
		`"rows":300`, `"truncated":true`, "of 300 files are listed")
}

func TestTheListNamesTheFlagForSubfolders(t *testing.T) {
	dir := folderOf(t, map[string]string{"t.csv": "n\n1\n"})
	if err := os.Mkdir(filepath.Join(dir, "old"), 0o700); err != nil {
		t.Fatal(err)
	}
	connect(t, openData(t, dir, store.Options{})).call("list_datasets", `{}`).wants(t, "passed over: old.", "--recursive")
}
