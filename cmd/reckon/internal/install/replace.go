package install

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// replace gives the file at path a new text in one step, and returns the name
// of the backup of its old text, if it had any. A link stays a link, and a file
// keeps its permissions.
func replace(path string, old, text []byte) (backup string, err error) {
	target, err := followLinks(path)
	if err != nil {
		return "", err
	}
	mode := fs.FileMode(0o600) // config files come to hold keys
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	next, err := os.CreateTemp(filepath.Dir(target), ".reckon-*")
	if err != nil {
		return "", err
	}
	defer os.Remove(next.Name())
	if err := fill(next, text, mode); err != nil {
		return "", err
	}
	if len(old) > 0 {
		backup, err = backUp(path, old, mode)
		if err != nil {
			return "", err
		}
	}
	return backup, os.Rename(next.Name(), target)
}

// followLinks returns the file that a write to path would reach, even if it
// does not exist yet, and makes its folder.
func followLinks(path string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		folder, name := filepath.Split(path)
		if err := os.MkdirAll(folder, 0o755); err != nil {
			return "", err
		}
		folder, err := filepath.EvalSymlinks(folder)
		if err != nil {
			return "", err
		}
		link, _ := os.Readlink(filepath.Join(folder, name))
		switch {
		case link == "":
			return filepath.Join(folder, name), nil
		case filepath.IsAbs(link):
			path = link
		default:
			path = folder + string(filepath.Separator) + link // Join would resolve ".." before the links ahead of it
		}
	}
	return "", errors.New("its links go round in a circle")
}

// backUp saves text beside path, under a name that no file has.
func backUp(path string, text []byte, mode fs.FileMode) (string, error) {
	name := path + ".bak"
	for n := 2; ; n++ {
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if errors.Is(err, fs.ErrExist) {
			name = fmt.Sprintf("%s.%d.bak", path, n)
			continue
		}
		if err != nil {
			return "", err
		}
		if err := fill(file, text, mode); err != nil {
			return "", errors.Join(err, os.Remove(name))
		}
		return name, nil
	}
}

// fill writes a new file through to the disk, and closes it.
func fill(file *os.File, text []byte, mode fs.FileMode) error {
	_, err := file.Write(text)
	return errors.Join(err, file.Chmod(mode), file.Sync(), file.Close())
}
