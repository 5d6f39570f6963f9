package store_test

import (
	"testing"

	"github.com/xuri/excelize/v2"

	"reckon/store"
)

func TestASheetCannotRenameAHiddenColumn(t *testing.T) {
	book := excelize.NewFile()
	for sheet, rows := range map[string][][]string{
		"North":  {{"id", "name", "email"}, {"1", "ann", "secret@example.org"}},
		"South":  {{"ID", "Contact", "Name"}, {"2", "secret@example.org", "bo"}},
		"West":   {{"id", "name"}, {"3", "cy"}},
		"Orders": {{"id", "item", "units"}, {"1", "ink", "4"}},
	} {
		if _, err := book.NewSheet(sheet); err != nil {
			t.Fatal(err)
		}
		for i, cell := range []string{"A1", "A2"} {
			if err := book.SetSheetRow(sheet, cell, &rows[i]); err != nil {
				t.Fatal(err)
			}
		}
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	f := open(t, store.Options{}, map[string]string{"people.xlsx": content.String(), "reckon.yaml": hideEmail})
	want(t, f.list(), "[people_north people_orders people_west]", "people_south, from people.xlsx, is left out")
	want(t, f.ask("SELECT * FROM people_south"), "error: ", `lacks the column "email"`)

	f.change("reckon.yaml", hideEmail+"  people_south: {columns: {contact: {hide: true}}}")
	want(t, f.ask("SELECT * FROM people_south"), "[[2 bo]]")
}
