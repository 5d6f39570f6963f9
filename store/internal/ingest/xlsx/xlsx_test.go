package xlsx

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"reckon/store/internal/ingest/grid"
)

// rowsOf reads a workbook whose one sheet is this XML, and whose second style is a date.
func rowsOf(t *testing.T, sheet string) (string, error) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, content := range map[string]string{
		"_rels/.rels": `<r><Relationship Type="x/officeDocument" Target="/xl/book.xml"/></r>`,
		"xl/book.xml": `<x:workbook><x:sheets><x:sheet name="S" r:id="one"/></x:sheets></x:workbook>`,
		"xl/_rels/book.xml.rels": `<r><Relationship Id="one" Target="S.xml"/><Relationship Type="x/styles" Target="styles.xml"/>` +
			`<Relationship Type="x/sharedStrings" Target="texts.xml"/></r>`,
		"xl/styles.xml": `<s><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></s>`,
		"xl/texts.xml":  `<sst><si><r><t>東</t></r><r><t>京</t></r><rPh><t>トウキョウ</t></rPh></si></sst>`,
		"xl/s.xml":      sheet,
	} {
		part, err := w.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = io.WriteString(part, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	sheets, err := Read(t.Context(), io.NewSectionReader(bytes.NewReader(archive.Bytes()), 0, int64(archive.Len())), grid.NewBudget(1<<20))
	if err != nil {
		return "", err
	}
	var rows []string
	_, err = sheets[0].Scan(0, 1<<20, func(row *grid.Row) bool {
		rows = append(rows, string(bytes.Join(row.Cells, []byte("|"))))
		return true
	})
	return strings.Join(rows, " / "), err
}

const terse = `<x:sheetData><x:row><x:c t="s"><x:v>0</x:v></x:c><x:c/><x:c s="1"><x:v>61</x:v></x:c></x:row>` +
	`<row r="9"><c r="B9" t="inlineStr"><is><t>a_x000D_` + "\n" + `b_x005F_x</t></is></c><c t="e"><f>1/0</f><v>#DIV/0!</v></c></row></x:sheetData>`

func TestSheetsOfOtherPrograms(t *testing.T) {
	got, err := rowsOf(t, terse)
	if want := "東京||1900-03-01 / |a\nb_x|#DIV/0!"; err != nil || got != want {
		t.Errorf("got %q, %v, want %q", got, err, want)
	}
	start, _, _ := strings.Cut(terse, "<row")
	if _, err := rowsOf(t, start); err == nil {
		t.Error("a sheet that is cut short was read")
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(terse)
	f.Fuzz(func(t *testing.T, sheet string) {
		if _, err := rowsOf(t, sheet); err != nil && !strings.HasSuffix(err.Error(), ".") {
			t.Errorf("%q is no sentence", err)
		}
	})
}
