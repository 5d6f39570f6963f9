package store_test

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"reckon/store"
)

func TestTheRemedyForAHiddenSheetWorks(t *testing.T) {
	book := excelize.NewFile()
	for sheet, rows := range map[string][][]string{
		"Sheet1": {{"Made by the shop"}, {"Figures are net"}},
		"Staff":  {{"name", "desk"}, {"Ida", "4"}},
		"Pay":    {{"name", "salary"}, {"Ida", "91234"}},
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
	if err := book.SetSheetVisible("Pay", false, true); err != nil {
		t.Fatal(err)
	}
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	const remedy = `tables: {people: {sheets: ["Staff"]}}`
	f := open(t, store.Options{}, map[string]string{"people.xlsx": content.String()})
	want(t, f.ask("SELECT sum(salary) FROM people_pay"), "91234", `hidden sheet "Pay"`, remedy)
	if got := f.ask("SELECT desk FROM people_staff"); strings.Contains(got, "hidden") {
		t.Errorf("a sheet that is shown gave %s", got)
	}

	f.change("reckon.yaml", remedy)
	want(t, f.ask("SELECT sum(salary) FROM people_pay"), "error: ")
	want(t, f.ask("SELECT desk FROM people"), "[[4]]")
}
