package ingest

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

// allocated returns the bytes that work allocates, whether or not it keeps them.
func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// Under a limit of 1 MiB, no file may make an import allocate more than this in all.
const maxAllocated = 256 << 20

// survives checks that any bytes give tables or an error that names their file, in little memory.
func survives(t *testing.T, name, data string) {
	var tables []Table
	var err error
	size := allocated(func() { tables, err = Read(t.Context(), fileOf(name, data), noSettings, Options{MaxBytes: 1 << 20}) })
	if size > maxAllocated {
		t.Fatalf("allocated %d MiB", size>>20)
	}
	if err != nil && !strings.HasPrefix(err.Error(), name+" ") {
		t.Fatal(err)
	}
	for _, got := range tables {
		if text := outcome(got, nil); !utf8.ValidString(text) {
			t.Fatalf("%q", text)
		}
	}
}

func fuzzFormat(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) { survives(t, name, data) })
}

func FuzzCSV(f *testing.F) {
	f.Add("Title\n\na;b\n\"x\ny\";1,5\nTotal;1,5\n", uint8(3), false)
	f.Add("sep=,\r\n#,d\r\n1,\"5 Jan 26 1:02 PM\r\n2,3,4", uint8(9), false)
	f.Add("a,b,c\nx,p@q,1\ny,r@s,2\n\"z,t@u,3\"\nLin, Di,v@w\n\nb,a,c\nx@y,z,4\n", uint8(20), true)
	f.Fuzz(func(t *testing.T, data string, size uint8, hide bool) {
		survives(t, "d.csv", data)
		sameInAnyChunks(t, example{data: data, columns: map[string]ColumnSettings{"b": {Hide: hide}}}, int64(size))
	})
}

func FuzzJSON(f *testing.F) {
	fuzzFormat(f, "d.json", `[{"a":1,"b":{"c":["\u00e9"]}},{"a":"x"}]`, "{\"a\":1e3}\n{\"b\":null}", `{"rows":[{"a":true}]}`)
}

func FuzzParquet(f *testing.F) {
	files, _ := encodedFiles(f, 5)
	fuzzFormat(f, "d.parquet", append(files, parquetOf(f, typedRow{}, typedRow{Zip: "x"}))...)
}

// A change to the bytes of a workbook seldom gets past its checksums, so this changes the XML of one part.
func FuzzWorkbook(f *testing.F) {
	book := workbook(f, func(book *excelize.File) {
		setRows(f, book, "Sheet1", 1, 1, []any{"a", "b", "c"}, []any{"x", 1.5, 46027}, []any{"Total", 1.5, true})
		setFormat(f, book, "C2", "yyyy-mm-dd")
	})
	names := []string{
		"xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml", "xl/workbook.xml", "xl/_rels/workbook.xml.rels",
	}
	parts := partsOf(f, book)
	for i, name := range names {
		f.Add(uint8(i), parts[name])
	}
	f.Fuzz(func(t *testing.T, part uint8, xml string) {
		survives(t, "d.xlsx", withPart(t, parts, names[int(part)%len(names)], xml))
	})
}

func partsOf(t testing.TB, book string) map[string]string {
	archive, err := zip.NewReader(strings.NewReader(book), int64(len(book)))
	must(t, err)
	parts := map[string]string{}
	for _, part := range archive.File {
		content, err := fs.ReadFile(archive, part.Name)
		must(t, err)
		parts[part.Name] = string(content)
	}
	return parts
}

// withPart returns the workbook of these parts, with another content for one.
func withPart(t testing.TB, parts map[string]string, changed, xml string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		content := parts[name]
		if name == changed {
			content = xml
		}
		part, err := w.CreateHeader(&zip.FileHeader{Name: name})
		must(t, err)
		_, err = io.WriteString(part, content)
		must(t, err)
	}
	must(t, w.Close())
	return out.String()
}
