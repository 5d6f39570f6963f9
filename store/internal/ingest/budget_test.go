package ingest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/xuri/excelize/v2"
)

// refuses checks that a file is refused under a limit of 1 MiB, before much memory is taken.
func refuses(t *testing.T, name, data, reason string) {
	t.Helper()
	var err error
	size := allocated(func() { _, err = Read(t.Context(), fileOf(name, data), noSettings, Options{MaxBytes: 1 << 20}) })
	if err == nil || !strings.HasPrefix(err.Error(), name+" "+reason) || size > maxAllocated {
		t.Errorf("%s: got %v, after %d MiB", name, err, size>>20)
	}
}

const tooLarge = "holds more data than the limit of 1 MiB. Use less data, or raise the limit."

// numbered returns a text for each of 2,000 columns, with the column's number for %d.
func numbered(format string) []string {
	texts := make([]string, 2000)
	for i := range texts {
		texts[i] = fmt.Sprintf(format, i)
	}
	return texts
}

func TestTextsThatSwell(t *testing.T) {
	wide := strings.Join(numbered("c%d"), ",") + "\n" + strings.Repeat(strings.Repeat("7,", 1999)+"7\n", 60)
	for name, data := range map[string]string{
		"large.csv":       strings.Repeat("1\n", 600_000),
		"large.csv.gz":    packed(t, strings.Repeat("1\n", 600_000)),
		"decoded.csv":     "\xff\xfe" + strings.Repeat("\x00\x4e\x00\x4e\x00\x4e\x00\x4e\n\x00", 100_000),
		"short rows.csv":  wide + strings.Repeat("1\n", 300_000),
		"totals.csv":      wide + strings.Repeat("Total,1\n", 50_000),
		"comments.csv":    strings.Repeat("#\n", 500_000) + "a\n1\n",
		"late keys.json":  "[" + strings.Repeat("{},", 300_000) + "{" + strings.Join(numbered(`"c%d":1`), ",") + "}]",
		"early keys.json": "[{" + strings.Join(numbered(`"c%d":1`), ",") + "}" + strings.Repeat(",{}", 300_000) + "]",
	} {
		refuses(t, name, data, tooLarge)
	}
}

func TestWorkbooksThatSwell(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	_, err := w.CreateRaw(&zip.FileHeader{Name: "xl/sharedStrings.xml", UncompressedSize64: 1 << 40})
	must(t, err, w.Close())
	refuses(t, "large.xlsx", archive.String(), tooLarge)

	const sheet = "xl/worksheets/sheet1.xml"
	parts := partsOf(t, workbook(t, func(f *excelize.File) { setRows(t, f, "Sheet1", 1, 1, []any{"a"}) }))
	parts["xl/sharedStrings.xml"] = "<sst><si><t>" + strings.Repeat("x", 500_000) + "</t></si></sst>"
	const cell = `<c t="s"><v>0</v></c>`
	refuses(t, "wide.xlsx", withPart(t, parts, sheet, "<row>"+strings.Repeat(cell, 2000)+"</row>"), tooLarge)
	refuses(t, "long.xlsx", withPart(t, parts, sheet, strings.Repeat("<row>"+cell+"</row>", 2000)), tooLarge)
	refuses(t, "deep.xlsx", withPart(t, parts, "xl/styles.xml", strings.Repeat("<a>", 100_000)), "is a damaged workbook")
}

func TestParquetFilesThatSwell(t *testing.T) {
	type coded struct {
		Text string `parquet:"text,dict"`
	}
	type prefixed struct {
		Text string `parquet:"text,delta"`
	}
	type list struct {
		Flags []bool `parquet:"flags,list"`
	}
	const tooLong = "has a value larger than the limit of 1 MiB"
	long := strings.Repeat("x", 50_000)
	refuses(t, "coded.parquet", parquetOf(t, slices.Repeat([]coded{{long}}, 1000)...), tooLarge)
	refuses(t, "list.parquet", parquetOf(t, list{make([]bool, 600_000)}), tooLong)
	refuses(t, "lists.parquet", parquetOf(t, list{make([]bool, 600_000)}, list{}), tooLong)

	var out bytes.Buffer
	must(t, parquet.Write(&out, slices.Repeat([]prefixed{{long}}, 1000), parquet.PageBufferSize(1<<30)))
	refuses(t, "prefixed.parquet", out.String(), tooLarge)
}

// The library would make room for whatever the changed bytes claim.
func TestDamagedParquetPagesTakeLittleMemory(t *testing.T) {
	files, _ := encodedFiles(t, 5)
	for _, data := range []string{files[0], files[3], files[len(files)-1]} {
		for at := 4; at < 400; at++ {
			survives(t, "d.parquet", data[:at]+"\xfe\xff\xff\xff\x07"+data[at+5:])
		}
	}
}
