// Package seed owns the demo: a quarter of made-up orders and health-worker
// visits, with the reckon.yaml that describes them.
package seed

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Orders is the number of orders in the demo that [FS] returns.
const Orders = 120

// maxOrders makes a file of about 4 GiB, the most that reckon loads by default.
const maxOrders = 100_000_000

//go:generate go test -run TestGeneratedFiles -update
//go:embed demo
var embedded embed.FS

// FS returns the demo folder: orders.csv, regions.csv, visits.csv, workers.csv
// and reckon.yaml. Its files implement [io.ReaderAt] and have no modification time.
func FS() fs.FS {
	demo, _ := fs.Sub(embedded, "demo") // fails only for a malformed name
	return demo
}

// Write saves the demo in dir, which it creates, with the given number of
// orders spread over the same quarter. A file that is already there with the
// right content is kept. One with other content is an error, and then nothing
// is written.
func Write(dir string, orders int) error {
	if orders < 1 || orders > maxOrders {
		return fmt.Errorf("The demo cannot have %d orders. Choose a number from 1 to %d.", orders, maxOrders)
	}
	entries, err := fs.ReadDir(FS(), ".")
	if err != nil {
		return err
	}
	var missing []file
	for _, entry := range entries {
		f := file{path: filepath.Join(dir, entry.Name()), orders: orders}
		switch same, err := f.isSaved(); {
		case errors.Is(err, fs.ErrNotExist):
			missing = append(missing, f)
		case err != nil:
			return fmt.Errorf("The demo cannot be written: %w. Choose another folder.", err)
		case !same:
			return fmt.Errorf("%s exists and has other content, so nothing was written. "+
				"Choose another folder, or move that file away.", f.path)
		}
	}
	for _, f := range missing {
		if err := f.save(); err != nil {
			return fmt.Errorf("The demo cannot be written: %w. Choose another folder.", err)
		}
	}
	return nil
}

// A file is one of the demo's files at the place where it is to be saved.
type file struct {
	path   string
	orders int
}

func (f file) writeTo(w io.Writer) error {
	name := filepath.Base(f.path)
	if name == "orders.csv" {
		return writeOrders(w, f.orders)
	}
	content, err := fs.ReadFile(FS(), name)
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}

// isSaved reports whether the file on disk has the right content.
// It compares hashes, so that neither side has to fit in memory.
func (f file) isSaved() (bool, error) {
	existing, err := os.Open(f.path)
	if err != nil {
		return false, err
	}
	defer existing.Close()
	got, want := sha256.New(), sha256.New()
	if _, err := io.Copy(got, existing); err != nil {
		return false, err
	}
	err = f.writeTo(want)
	return bytes.Equal(got.Sum(nil), want.Sum(nil)), err
}

func (f file) save() error {
	if err := os.MkdirAll(filepath.Dir(f.path), 0o777); err != nil {
		return err
	}
	out, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	err = errors.Join(f.writeTo(out), out.Close())
	if err != nil {
		os.Remove(f.path)
	}
	return err
}
