package folder

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"reckon/store/internal/ingest"
)

// A file is a file as it was when it was listed.
type file struct {
	ingest.File
	path string
	info fs.FileInfo // nil if err is not
	err  error

	beside    []file // the log and the journal of a database
	byPattern bool   // it is listed only because a files setting matches it

	access  *access   // the same as File.FS; replacing it makes the next load read the file again
	written time.Time // when it last changed
	quiet   time.Time // when it counts as complete, if it does not change again
	held    bool      // a program has it open for writing
	writing bool      // it may be incomplete
}

func stat(folder folder, name string) file {
	if ingest.IsDatabase(name) {
		return statDatabase(folder, name)
	}
	return statOne(folder, name)
}

func statOne(folder folder, name string) file {
	f := file{path: filepath.Join(folder.path, name), access: &access{files: folder.files}}
	f.File = ingest.File{FS: f.access, Name: name}
	f.info, f.err = fs.Stat(folder.files, name)
	return f
}

// current returns the file with the size and time that it has now.
func (f file) current() file {
	f.info, f.err = fs.Stat(f.access.files, f.Name)
	return f
}

// sameFile reports whether f and g exist and neither has replaced the other.
func (f file) sameFile(g file) bool {
	if f.info == nil || g.info == nil || f.path != g.path {
		return false
	}
	onDisk := os.SameFile(f.info, f.info) // only a disk's files have an identity
	return !onDisk || os.SameFile(f.info, g.info)
}

// sameContent reports whether f and g are one file with, as far as can be told, the same content.
func (f file) sameContent(g file) bool {
	if f.info == nil && g.info == nil {
		return f.path == g.path
	}
	return f.sameFile(g) && f.info.Size() == g.info.Size() && slices.EqualFunc(f.beside, g.beside, file.sameContent) &&
		f.info.Mode() == g.info.Mode() && f.info.ModTime().Equal(g.info.ModTime())
}

// unchanged reports whether reading f would give what reading g gave.
func (f file) unchanged(g file) bool { return f.sameContent(g) && f.access == g.access }

// sameState reports whether loading f would give what loading g gave, with the same doubts.
func (f file) sameState(g file) bool { return f.unchanged(g) && f.writing == g.writing }

// readable returns an error for a file that is missing, or that opening could hang on, such as a pipe.
func (f file) readable() error {
	if f.err != nil {
		return fmt.Errorf("%s cannot be opened: %w.", f.Name, cause(f.err))
	}
	if !f.info.Mode().IsRegular() {
		return fmt.Errorf("%s is not an ordinary file.", f.Name)
	}
	for _, other := range f.beside {
		if err := other.readable(); err != nil {
			return err
		}
	}
	return nil
}

func sizeOf(files []file) (total int64) {
	for _, f := range files {
		if f.info != nil {
			total += f.info.Size()
		}
	}
	return total
}
