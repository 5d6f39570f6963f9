package folder

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// hasWriter reports whether a program is known to have the file open for writing.
// Linux then refuses a read lease. One that it grants ends here, with the closing of the file.
func hasWriter(files fs.FS, name string) bool {
	opened, err := files.Open(name)
	if err != nil {
		return false
	}
	defer opened.Close()
	f, ok := opened.(*os.File)
	if !ok {
		return false
	}
	var system unix.Statfs_t
	if unix.Fstatfs(int(f.Fd()), &system) != nil {
		return false
	}
	switch uint32(system.Type) {
	case unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC:
		return false // these refuse leases for other reasons too
	}
	_, err = unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}
