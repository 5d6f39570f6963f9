package folder

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"reckon/store/internal/config"
	"reckon/store/table"
)

const maxSettingsBytes = 1 << 20

// Settings reads the reckon.yaml files of one listing after another. Many editors save a file by deleting or
// emptying it first, so a version that hides a column stays in force until a complete one replaces it.
type Settings struct {
	inForce []version
}

// A version is the text of a reckon.yaml at one time.
type version struct {
	path     string
	text     []byte
	err      error // why there is no text
	complete bool  // it has settings, and is not being written
}

// Read returns the settings that apply to the listing.
func (s *Settings) Read(l Listing) *config.Config {
	var versions []version
	for _, f := range l.settings {
		versions = append(versions, readVersion(f))
	}
	found := merge(versions...)
	var kept []table.Problem
	for _, old := range s.inForce {
		at := slices.IndexFunc(versions, func(v version) bool { return v.path == old.path })
		switch {
		case slices.Contains(l.missingFolders, filepath.Dir(old.path)) && at < 0:
			versions = append(versions, old) // its folder is reported
		case !old.hidesMoreThan(found):
		case at < 0:
			versions, kept = append(versions, old), append(kept, old.stays())
		case !versions[at].complete || merge(versions[at]).Unsafe:
			versions[at], kept = old, append(kept, old.stays())
		}
	}
	s.inForce = versions
	if found.Unsafe {
		return found
	}
	c := merge(versions...)
	c.Problems = append(c.Problems, kept...)
	return c
}

func readVersion(f file) version {
	v := version{path: f.path, err: f.readable()}
	if v.err == nil && f.info.Size() > maxSettingsBytes {
		v.err = fmt.Errorf("%s is larger than the limit of 1 MiB.", f.Name)
	}
	if v.err == nil {
		v.text, v.err = fs.ReadFile(f.FS, f.Name)
	}
	v.complete = v.err == nil && !f.writing && f.current().unchanged(f) && !config.IsBlank(v.text)
	return v
}

func merge(versions ...version) *config.Config {
	c := &config.Config{}
	for _, v := range versions {
		name := filepath.Base(v.path)
		if v.err != nil {
			c.Problems = append(c.Problems, table.Problem{File: name, Reason: v.err.Error()})
			c.Unsafe = true
		} else {
			c.Add(name, v.text)
		}
	}
	return c
}

// hidesMoreThan reports whether v hides, or may be meant to hide, a column that c shows.
func (v version) hidesMoreThan(c *config.Config) bool {
	if v.err != nil {
		return !errors.Is(v.err, fs.ErrNotExist)
	}
	own := merge(v)
	if own.Unsafe {
		return bytes.Contains(bytes.ToLower(v.text), []byte("hid"))
	}
	for _, t := range own.Tables {
		for _, column := range hidden(t) {
			if c.Unsafe || !containsFold(hidden(c.Table(t.Name)), column) {
				return true
			}
		}
	}
	return false
}

// stays returns the problem which says that v is still in force.
func (v version) stays() table.Problem {
	name := filepath.Base(v.path)
	return table.Problem{File: name, Reason: name + " is gone, empty or still being saved. " +
		"Its last version stays in force, so that no hidden column shows. " +
		"To end that, save the file with at least one line, such as tables: {}, or restart reckon."}
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
