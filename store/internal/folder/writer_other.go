//go:build !linux

package folder

import "io/fs"

// hasWriter reports whether a program is known to have the file open for writing. Only Linux is asked.
func hasWriter(fs.FS, string) bool { return false }
