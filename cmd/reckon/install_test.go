package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestInstallWarnsOfAHiddenSheet(t *testing.T) {
	u := withSales(t)
	if o := u.typed("install cursor data"); strings.Contains(o.stderr, "hidden") {
		t.Errorf("got %+v for data with no workbook", o)
	}
	book := excelize.NewFile()
	_, err := book.NewSheet("Pay")
	must(t, err)
	for _, sheet := range []string{"Sheet1", "Pay"} {
		must(t, book.SetSheetRow(sheet, "A1", &[]any{"who", "n"}))
		must(t, book.SetSheetRow(sheet, "A2", &[]any{"Ida", 1}))
	}
	must(t, book.SetSheetVisible("Pay", false))
	must(t, book.SaveAs(filepath.Join(u.home, "data", "staff.xlsx")))

	o := u.typed("install cursor data")
	wantIn(t, o.stdout, "reckon")
	wantIn(t, o.stderr, "Warning", `hidden sheet "Pay" of staff.xlsx`, `tables: {staff: {sheets: ["Sheet1"]}}`)
}
