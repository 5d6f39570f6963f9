package folder

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"reckon/store/internal/config"
)

// Load imports the files that changed since the last load, and reuses the others.
//
// If the user keeps something back, and settings are saved for any table, it first loads with the user's settings
// alone. That shows which files are closed to saved settings, and under which names. Those are not read a second time.
func (l *Loader) Load(ctx context.Context, listing Listing) (*Contents, error) {
	settings, saved := l.settings.Read(listing), listing.Saved()
	limits := settings.Limits(nil, nameOf)
	if settings.Unsafe || !limits.Any() || !slices.ContainsFunc(saved, config.SavedFile.HasTables) {
		l.unsaved = nil
		settings.AddSaved(saved, limits)
		return l.loadWithSaved(ctx, listing, settings)
	}

	plain := Loader{Options: l.Options, known: l.unsaved}
	if plain.known == nil {
		plain.known = l.known
	}
	unsaved, err := plain.load(ctx, listing, settings)
	if err != nil {
		return nil, err
	}
	limits = settings.Limits(unsaved.Datasets, nameOf)
	closed := closeFiles(plain.known, settings, limits)
	settings.AddSaved(saved, limits)
	l.share(plain.known, closed)
	if settings.Unsafe {
		return unsaved, nil
	}

	problems := len(settings.Problems)
	c, err := l.loadWithSaved(ctx, listing, settings)
	if err != nil {
		return nil, err
	}
	if settings.Unsafe || !keepsClosed(plain.known, l.known, closed) {
		settings.Unsafe, settings.Problems = false, settings.Problems[:problems]
		settings.DropSavedTables(fmt.Errorf("The tables in %s would change the name of a file "+
			"of which reckon.yaml keeps something back, "+
			"or how it is read. Put such settings in reckon.yaml.", config.SavedName))
		return unsaved, nil
	}
	return c, nil
}

func (l *Loader) loadWithSaved(ctx context.Context, listing Listing, settings *config.Config) (*Contents, error) {
	c, err := l.load(ctx, listing, settings)
	if err != nil {
		return nil, err
	}
	inFile := map[string][]string{}
	for _, im := range l.known {
		for _, t := range im.tables {
			inFile[im.unit.name] = append(inFile[im.unit.name], t.Name)
		}
	}
	c.Doubts = append(c.Doubts, settings.SavedDoubts(c.Datasets, inFile)...)
	return c, nil
}

// closeFiles extends the limits to all the names of each unit that they touch.
// It returns the level of each such unit, by its key.
func closeFiles(units map[string]*imported, settings *config.Config, limits *config.Limits) map[string]config.Level {
	closed := map[string]config.Level{}
	var files []file
	for _, key := range slices.Sorted(maps.Keys(units)) {
		im := units[key]
		if level := limits.CloseUnit(im.describe(settings)); level > config.Open {
			closed[key] = level
			files = append(files, im.seen...)
		}
	}
	limits.TakesClosedFile = func(patterns []string) bool {
		return slices.ContainsFunc(files, func(f file) bool { return matches(patterns, f.Name) })
	}
	return closed
}

// describe says which settings may apply to the unit.
func (im *imported) describe(settings *config.Config) config.Unit {
	u := config.Unit{Names: []string{im.unit.name}}
	for _, f := range im.unit.files {
		u.Names = append(u.Names, otherNames(f, settings)...)
	}
	for _, n := range im.namings {
		u.Names = append(u.Names, n.wanted, n.settings.Dataset)
		for _, column := range n.settings.Columns {
			u.Hides = u.Hides || column.Hide
		}
	}
	switch {
	case im.tables != nil:
	case im.unit.isDatabase():
		u.Prefixes = []string{""} // its tables could have any name
	default:
		u.Prefixes = []string{im.unit.name + "_"}
	}
	return u
}

// share makes the next load reuse what was read with the user's settings alone. A unit that was last read with
// saved settings keeps that version instead, if its level still allows them.
func (l *Loader) share(unsaved map[string]*imported, closed map[string]config.Level) {
	known := maps.Clone(unsaved)
	for key, im := range l.known {
		if im != l.unsaved[key] && closed[key] < config.FixedCells {
			known[key] = im
		}
	}
	l.known, l.unsaved = known, unsaved
}

// keepsClosed checks what the saved settings really did, in case the limits missed something. It reports whether
// each closed unit has the name that it had without them and, if its cells are fixed, the very same tables.
func keepsClosed(unsaved, saved map[string]*imported, closed map[string]config.Level) bool {
	closedFiles := map[string]bool{}
	for key, level := range closed {
		before, after := unsaved[key], saved[key]
		if after == nil || level >= config.FixedCells && after != before {
			return false
		}
		if before.tables != nil && after.firstName() != before.firstName() {
			return false
		}
		for _, f := range before.seen {
			closedFiles[f.path] = true
		}
	}
	for key, im := range saved {
		if unsaved[key] == nil && slices.ContainsFunc(im.seen, func(f file) bool { return closedFiles[f.path] }) {
			return false
		}
	}
	return true
}

func (im *imported) firstName() string {
	if len(im.namings) == 0 {
		return ""
	}
	return im.namings[0].settings.Dataset
}

// Reuse has the next load start from what another loader, which began as a copy of this one, has read.
func (l *Loader) Reuse(other *Loader) { l.known, l.unsaved = other.known, other.unsaved }
