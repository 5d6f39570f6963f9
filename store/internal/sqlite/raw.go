package sqlite

// This file holds all use of unsafe, of SQLite's C interface and of the driver's
// private fields. Each function closes a hole that the driver leaves, and
// limits_test.go fails if a new version of the driver breaks one.

import (
	"database/sql/driver"
	"fmt"
	"reflect"
	"sync"
	"sync/atomic"
	"unsafe"

	"modernc.org/libc"
	"modernc.org/sqlite"
	lib "modernc.org/sqlite/lib"
)

const (
	codeError    = lib.SQLITE_ERROR
	codeNoMemory = lib.SQLITE_NOMEM
	codeFull     = lib.SQLITE_FULL
	codeTooBig   = lib.SQLITE_TOOBIG
)

// The C functions that ours stand in front of.
var (
	plainMalloc func(*libc.TLS, int32) uintptr
	plainOpen   func(tls *libc.TLS, vfs, name, file uintptr, flags int32, outFlags uintptr) int32
)

// errConfigure is set before main starts, because SQLite takes these settings only before its first use.
var errConfigure = configure()

// configure turns on the counting of memory, without which a heap limit does
// nothing, and puts stoppableMalloc in front of the allocator.
func configure() error {
	tls := libc.NewTLS()
	defer tls.Close()
	methods, args := tls.Alloc(256), tls.Alloc(8)
	config := func(option int32, arg uintptr) int32 {
		return lib.Xsqlite3_config(tls, option, libc.VaList(args, arg))
	}
	defer tls.Free(256)
	defer tls.Free(8)
	code := config(lib.SQLITE_CONFIG_MEMSTATUS, 1) | config(lib.SQLITE_CONFIG_GETMALLOC, methods)
	if code == lib.SQLITE_OK {
		plainMalloc = swap(&at[lib.Tsqlite3_mem_methods](methods).FxMalloc, stoppableMalloc)
		code = config(lib.SQLITE_CONFIG_MALLOC, methods)
	}
	if code != lib.SQLITE_OK {
		return fmt.Errorf("SQLite was in use before its memory could be limited (code %d)", code)
	}
	return nil
}

// at returns the C object at an address.
func at[T any](address uintptr) *T { return *(**T)(unsafe.Pointer(&address)) }

// swap stores a top-level Go function in a C function pointer and returns the one that was there.
func swap[F any](pointer *uintptr, function F) F {
	slot := (*F)(unsafe.Pointer(pointer))
	old := *slot
	*slot = function
	return old
}

func withTLS[T any](call func(*libc.TLS) T) T {
	tls := libc.NewTLS()
	defer tls.Close()
	return call(tls)
}

// LimitMemory sets the working memory of all queries in the process, in bytes.
func LimitMemory(bytes int64) {
	withTLS(func(tls *libc.TLS) int64 {
		lib.Xsqlite3_hard_heap_limit64(tls, bytes)
		return lib.Xsqlite3_soft_heap_limit64(tls, bytes) // a higher hard limit does not raise it
	})
}

func memoryLimit() int64 {
	return withTLS(func(tls *libc.TLS) int64 { return lib.Xsqlite3_hard_heap_limit64(tls, -1) })
}

func memoryUsed() int64 { return withTLS(lib.Xsqlite3_memory_used) }

// allocate takes n values, not zeroed, from SQLite's heap, so that they count against
// the memory limit. It returns nil past the limit. The caller must release them.
func allocate[T byte | float64](n int) []T {
	size := uint64(n) * uint64(unsafe.Sizeof(T(0)))
	address := withTLS(func(tls *libc.TLS) uintptr { return lib.Xsqlite3_malloc64(tls, size) })
	if address == 0 {
		return nil
	}
	return unsafe.Slice(at[T](address), n)
}

func release[T byte | float64](values []T) {
	tls := libc.NewTLS()
	defer tls.Close()
	lib.Xsqlite3_free(tls, uintptr(unsafe.Pointer(unsafe.SliceData(values))))
}

// nameTempFiles makes the named VFS ask its Go side for temporary files too.
// Left alone, the driver keeps them in memory that nothing bounds.
func nameTempFiles(vfsName string) error {
	names, err := libc.CString(vfsName + "\x00" + tempName)
	if err != nil {
		return err
	}
	cTempName = names + uintptr(len(vfsName)) + 1
	found := withTLS(func(tls *libc.TLS) uintptr { return lib.Xsqlite3_vfs_find(tls, names) })
	plainOpen = swap(&at[lib.Tsqlite3_vfs](found).FxOpen, namingOpen)
	return nil
}

var cTempName uintptr

func namingOpen(tls *libc.TLS, vfs, name, file uintptr, flags int32, outFlags uintptr) int32 {
	if name == 0 {
		name = cTempName
	}
	return plainOpen(tls, vfs, name, file, flags, outFlags)
}

// A handle is the C side of a connection.
type handle struct {
	db  uintptr
	tls uintptr // the address of its libc.TLS, which every call made for it passes
}

func handleOf(conn driver.Conn) handle {
	fields := reflect.ValueOf(conn).Elem()
	return handle{uintptr(fields.FieldByName("db").Uint()), fields.FieldByName("tls").Pointer()}
}

func (h handle) limit(which, value int32) {
	withTLS(func(tls *libc.TLS) int32 { return lib.Xsqlite3_limit(tls, h.db, which, value) })
}

func (h handle) setLimits() {
	h.limit(lib.SQLITE_LIMIT_ATTACHED, 0) // query_only alone lets ATTACH and VACUUM INTO create files
	h.limit(lib.SQLITE_LIMIT_LENGTH, maxValue)
	h.limit(lib.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, maxPattern)
}

// dropModules takes away the code of all virtual tables, so that no schema can have it run.
func (h handle) dropModules() {
	withTLS(func(tls *libc.TLS) int32 { return lib.Xsqlite3_drop_modules(tls, h.db, 0) })
}

// The connections being stopped, by their tls. The count spares the usual case a look-up.
var (
	stopping      sync.Map
	stoppingCount atomic.Int32
)

// stop ends the connection's query from another goroutine, and spoils the connection.
// An interrupt is seen only in a running statement's loops, so every allocation
// (which ends a runaway prepare), LIKE and Go function fails from now on as well.
// Call forget before closing the connection.
func (h handle) stop() {
	stopping.Store(h.tls, true)
	stoppingCount.Add(1)
	h.limit(lib.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 0)
	tls := libc.NewTLS()
	defer tls.Close()
	lib.Xsqlite3_interrupt(tls, h.db)
}

func (h handle) forget() {
	stopping.Delete(h.tls)
	stoppingCount.Add(-1)
}

func isStopping(tls uintptr) bool {
	_, found := stopping.Load(tls)
	return found
}

// stopped reports whether the query that called a Go function is to end.
func stopped(call *sqlite.FunctionContext) bool {
	return stoppingCount.Load() > 0 && isStopping(reflect.ValueOf(call).Elem().FieldByName("tls").Pointer())
}

func stoppableMalloc(tls *libc.TLS, size int32) uintptr {
	if stoppingCount.Load() > 0 && isStopping(uintptr(unsafe.Pointer(tls))) {
		return 0
	}
	return plainMalloc(tls, size)
}
