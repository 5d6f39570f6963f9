package seed

import (
	"bytes"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func read(t *testing.T, folder fs.FS, name string) []byte {
	t.Helper()
	content, err := fs.ReadFile(folder, name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestDemoEqualsTheReference(t *testing.T) {
	for _, name := range []string{"orders.csv", "regions.csv"} {
		if !bytes.Equal(read(t, FS(), name), read(t, os.DirFS("../testdata/demo"), name)) {
			t.Errorf("%s differs from testdata/demo", name)
		}
	}
}

func TestFilesCanBeReadAtAnOffset(t *testing.T) {
	f, err := FS().Open("orders.csv")
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if _, ok := f.(io.ReaderAt); !ok {
		t.Errorf("%T is not an io.ReaderAt", f)
	}
}

func TestWriteSavesTheDemoAndMayBeRepeated(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "demo")
	for range 2 {
		if err := Write(dir, Orders); err != nil {
			t.Fatal(err)
		}
	}
	for _, name := range []string{"orders.csv", "regions.csv", "visits.csv", "workers.csv", "reckon.yaml"} {
		if !bytes.Equal(read(t, FS(), name), read(t, os.DirFS(dir), name)) {
			t.Errorf("%s differs from the embedded file", name)
		}
	}
}

func TestMoreOrdersStayInTheQuarter(t *testing.T) {
	dir := t.TempDir()
	if err := Write(dir, 3001); err != nil {
		t.Fatal(err)
	}
	got := map[string]int{}
	for _, line := range strings.Fields(string(read(t, os.DirFS(dir), "orders.csv")))[1:] {
		got[strings.Split(line, ",")[1][:7]]++
	}
	if want := map[string]int{"2026-07": 1001, "2026-08": 1000, "2026-09": 1000}; !maps.Equal(got, want) {
		t.Errorf("orders by month = %v, want %v", got, want)
	}
}

func TestWriteOverwritesNothing(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "workers.csv"), []byte("mine"), 0o666); err != nil {
		t.Fatal(err)
	}
	if err := Write(dir, Orders); err == nil || !strings.Contains(err.Error(), "workers.csv exists") {
		t.Errorf("error = %v, want one that names workers.csv", err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 1 || string(read(t, os.DirFS(dir), "workers.csv")) != "mine" {
		t.Errorf("the folder changed: %v", entries)
	}
}

func TestWriteRefusesAnImpossibleCount(t *testing.T) {
	for _, orders := range []int{-1, 0, maxOrders + 1} {
		if err := Write(t.TempDir(), orders); err == nil {
			t.Errorf("%d orders were accepted", orders)
		}
	}
}
