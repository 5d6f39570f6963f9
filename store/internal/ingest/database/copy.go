package database

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"time"

	"reckon/store/internal/ingest/grid"
)

// The files that SQLite keeps beside a database have its name with these endings.
const (
	LogSuffix     = "-wal"
	JournalSuffix = "-journal"
)

const (
	signature = "SQLite format 3\x00"

	// A database that is being written is tried again after each pause, for as long as retryFor.
	retryFor = time.Second
	pause    = 7 * time.Millisecond
)

var (
	errNotSQLite = errors.New("is not a SQLite database, or is encrypted. Export its tables as CSV.")
	errBusy      = errors.New("is being written too fast for a consistent copy. " +
		"It will be read when the writing pauses. " +
		"Or have its program make a backup, and use that.")
	errMidWrite = errors.New("is in the middle of a write, as its -journal file shows. " +
		"It will be read when that ends. " +
		"If its program was stopped, open the database there once, which undoes the write.")
)

// Copy returns the bytes of a database as it was after one of its commits, with what its log holds.
//
// SQLite itself never opens the file, since even a reader takes locks, and may write or create files beside it.
// So no lock keeps a writer out, and a copy is made again unless it can be shown to be whole.
func Copy(files fs.FS, name string, limit *grid.Allowance) (*io.SectionReader, error) {
	for start := time.Now(); ; time.Sleep(pause) {
		image, err := source{files, name, limit}.copy()
		if errors.Is(err, errBusy) || errors.Is(err, errMidWrite) {
			if time.Since(start) < retryFor {
				continue
			}
		}
		return io.NewSectionReader(bytes.NewReader(image), 0, int64(len(image))), err
	}
}

type source struct {
	files fs.FS
	name  string
	limit *grid.Allowance
}

// copy makes one try.
//
// Pages reach a database from its log only after their commit. So the log, read after the database, makes up for any
// that arrived on the way, unless it was begun anew, which changes its header. With no log, a database is whole if
// no journal is in use at a moment between two readings that agree.
func (s source) copy() ([]byte, error) {
	header, err := s.start(LogSuffix, logHeaderSize)
	if err != nil {
		return nil, err
	}
	image, err := s.whole("", 0)
	if err != nil {
		return nil, err
	}
	var log []byte
	if header != nil {
		log, err = s.whole(LogSuffix, len(image))
		if errors.Is(err, fs.ErrNotExist) {
			return nil, errBusy
		} else if err != nil {
			return nil, err
		}
	}
	if err := s.checkStill(header); err != nil {
		return nil, err
	}
	if !isLog(header) {
		if err := s.compare(image); err != nil {
			return nil, err
		}
	}
	image, err = applyLog(image, log)
	if err != nil {
		return nil, err
	}
	if !bytes.HasPrefix(image, []byte(signature)) {
		return nil, errNotSQLite
	}
	return image, s.limit.Spend(int64(len(image)))
}

// checkStill returns an error if a journal is in use, or the log no longer has that header.
func (s source) checkStill(header []byte) error {
	journal, err := s.start(JournalSuffix, 1)
	if err != nil {
		return err
	}
	if journal != nil && journal[0] != 0 { // one that is not in use is empty, or begins with zeros
		return errMidWrite
	}
	now, err := s.start(LogSuffix, logHeaderSize)
	if err == nil && !bytes.Equal(now, header) {
		return errBusy
	}
	return err
}

// start returns the first bytes of a file beside the database, or nil if it is not there or has fewer.
func (s source) start(suffix string, size int) ([]byte, error) {
	f, err := s.files.Open(s.name + suffix)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	first := make([]byte, size)
	n, err := readSome(f, first)
	if n < size {
		return nil, err
	}
	return first, err
}

// whole returns the bytes of one of the database's files, unless they and others more would pass the limit.
func (s source) whole(suffix string, others int) ([]byte, error) {
	f, err := s.files.Open(s.name + suffix)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if err := s.limit.Check(info.Size() + int64(others)); err != nil {
		return nil, err
	}
	data := make([]byte, info.Size())
	n, err := readSome(f, data)
	return data[:n], err
}

// compare returns errBusy unless the database still has those bytes.
func (s source) compare(image []byte) error {
	f, err := s.files.Open(s.name)
	if err != nil {
		return err
	}
	defer f.Close()
	for buffer := make([]byte, 256<<10); ; {
		n, err := readSome(f, buffer)
		switch {
		case err != nil:
			return err
		case !bytes.HasPrefix(image, buffer[:n]) || n == 0 && len(image) > 0:
			return errBusy
		case n == 0:
			return nil
		}
		image = image[n:]
	}
}

// readSome fills the buffer as far as the file goes.
func readSome(r io.Reader, buffer []byte) (int, error) {
	n, err := io.ReadFull(r, buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return n, nil
	}
	return n, err
}
