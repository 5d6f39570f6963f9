package sqlite

import (
	"io"
	"io/fs"
	"sync"

	"modernc.org/sqlite/vfs"
)

const (
	tempName  = "temp"
	tempChunk = 256<<10 - 64 // with the allocator's header, a whole number of its pages
)

// images holds each open database's image by its file name.
var images sync.Map

// An image is the bytes of a database.
type image interface {
	io.ReaderAt
	Size() int64
}

// registerVFS returns the name of the file system that all databases live in.
var registerVFS = sync.OnceValues(func() (string, error) {
	if errConfigure != nil {
		return "", errConfigure
	}
	name, _, err := vfs.Register(fileSystem{})
	if err != nil {
		return "", err
	}
	return name, nameTempFiles(name)
})

// fileSystem offers images, which cannot be written, and temporary files in memory.
// No name leads to a disk.
type fileSystem struct{}

func (fileSystem) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if name == tempName {
		return &tempFile{}, flags, nil
	}
	stored, found := images.Load(name)
	if !found {
		return nil, 0, fs.ErrNotExist
	}
	return imageFile{stored.(image)}, vfs.OpenReadOnly, nil
}

func (fileSystem) Delete(string, bool) error                   { return fs.ErrPermission }
func (fileSystem) Access(string, vfs.AccessFlag) (bool, error) { return false, nil }
func (fileSystem) FullPathname(name string) (string, error)    { return name, nil }

type imageFile struct{ image }

func (f imageFile) Size() (int64, error)             { return f.image.Size(), nil }
func (imageFile) WriteAt([]byte, int64) (int, error) { return 0, fs.ErrPermission }
func (imageFile) Truncate(int64) error               { return fs.ErrPermission }
func (imageFile) Sync(vfs.SyncFlag) error            { return nil }
func (imageFile) Close() error                       { return nil }

// A tempFile holds the spill of a sort or a temporary table, within the memory limit.
type tempFile struct {
	// mu guards both fields: the threads of one sort read a file while another extends it.
	mu     sync.RWMutex
	chunks [][]byte
	size   int64
}

func (f *tempFile) ReadAt(b []byte, offset int64) (int, error) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	n := 0
	for want := int(min(int64(len(b)), f.size-offset)); n < want; {
		at := offset + int64(n)
		n += copy(b[n:want], f.chunks[at/tempChunk][at%tempChunk:])
	}
	if n < len(b) {
		return n, io.EOF
	}
	return n, nil
}

func (f *tempFile) WriteAt(b []byte, offset int64) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	end := offset + int64(len(b))
	for int64(len(f.chunks))*tempChunk < end {
		chunk := allocate[byte](tempChunk)
		if chunk == nil {
			return 0, vfs.ErrFull
		}
		clear(chunk)
		f.chunks = append(f.chunks, chunk)
	}
	for at := offset; at < end; {
		at += int64(copy(f.chunks[at/tempChunk][at%tempChunk:], b[at-offset:]))
	}
	f.size = max(f.size, end)
	return len(b), nil
}

func (f *tempFile) Truncate(size int64) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.size = min(f.size, size)
	return nil
}

func (f *tempFile) Size() (int64, error) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.size, nil
}

func (f *tempFile) Sync(vfs.SyncFlag) error { return nil }

func (f *tempFile) Close() error {
	for _, chunk := range f.chunks {
		release(chunk)
	}
	f.chunks = nil
	return nil
}
