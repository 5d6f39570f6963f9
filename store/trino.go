package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"reckon/store/internal/config"
	"reckon/store/internal/exec"
	"reckon/store/internal/failure"
	"reckon/store/internal/folder"
	"reckon/store/internal/shape"
	"reckon/store/internal/trino"
	"reckon/store/table"
)

// isTrino takes any URL, so that one with a wrong scheme is not echoed as a file's name, password and all.
func isTrino(path string) bool { return strings.Contains(path, "://") }

// trinoSource makes snapshots of a schema.
type trinoSource struct {
	schema   *trino.Schema
	watcher  folder.Watcher
	loaded   folder.Listing
	settings folder.Settings
	timeout  time.Duration
	expires  time.Time // of the last snapshot, or zero
}

func openTrino(paths []string, o Options) (*Store, error) {
	switch {
	case len(paths) > 1:
		return nil, failure.New("One server reads either files or one Trino schema. "+
			"Give the trino:// URL alone, and start another server for the rest.", table.ErrMixedPaths)
	case o.Encoding != "":
		return nil, failure.New("An encoding applies only to files. Leave it out for Trino.", table.ErrEncoding)
	}
	cluster, err := trino.Open(paths[0])
	if err := errors.Join(err, o.checkConfig()); err != nil {
		return nil, err
	}
	src := &trinoSource{
		schema:  trino.NewSchema(cluster, o.Timeout),
		watcher: folder.Watcher{Settings: o.Config, Reports: o.Reports},
		timeout: o.Timeout,
	}
	return start(src, o), nil
}

func (src *trinoSource) dialect() string               { return "Trino" }
func (src *trinoSource) progress() (done, total int64) { return 0, 0 }

func (src *trinoSource) changed() bool {
	return src.schema.Changed() || !src.watcher.Look().Equal(src.loaded) || hasPassed(src.expires)
}

func (src *trinoSource) load(ctx context.Context) *Snapshot {
	src.loaded, src.expires = src.watcher.Look(), time.Time{}
	settings := src.settings.Read(src.loaded)
	if settings.Unsafe {
		return &Snapshot{problems: settings.Problems, err: settings.Err()}
	}
	if s := refuseHiding(settings); s != nil {
		return s
	}
	e, err := src.schema.Engine(ctx)
	if err != nil {
		return &Snapshot{err: err}
	}
	settings.AddSaved(src.loaded.Saved(), settings.Limits(e.Datasets, strings.ToLower))
	data := &shape.Data{
		Datasets: e.Datasets,
		Doubts:   slices.Concat(e.Doubts, settings.SavedDoubts(e.Datasets, nil)),
		Problems: slices.Clone(settings.Problems),
	}
	shape.OnTrino(ctx, data, e, settings, src.timeout)
	data.Problems, src.expires = append(data.Problems, unusedSettings(settings, data)...), data.Expires
	x := &exec.Executor{Database: e, Dialect: e.Dialect, Rules: e.Rules(data.Datasets.Names())}
	return newSnapshot(data, settings, x, e)
}

// refuseHiding returns a snapshot with no data if the settings hide a column, and otherwise nil.
func refuseHiding(settings *config.Config) *Snapshot {
	for _, t := range settings.Tables {
		for _, name := range t.ColumnNames() {
			if t.Columns[name].Hide {
				err := t.Wrap("columns."+name, fmt.Errorf(
					"hide cannot be enforced on Trino, where any SELECT could still read %q, so no data is shown. "+
						"Deny or mask the column for this user with Trino's own column rules "+
						"(https://trino.io/docs/current/security/file-system-access-control.html), "+
						"and then remove hide.", name))
				return &Snapshot{err: err, problems: []table.Problem{{File: t.File, Reason: err.Error()}}}
			}
		}
	}
	return nil
}

// unusedSettings reports the tables that the schema lacks, and the settings that say how to read a file.
func unusedSettings(settings *config.Config, data *shape.Data) (problems []table.Problem) {
	for _, t := range settings.Tables {
		report := func(key string, err error) {
			problems = append(problems, table.Problem{File: t.File, Reason: t.Wrap(key, err).Error()})
		}
		forFiles := func(key string, set bool) {
			if set {
				report(key, fmt.Errorf("%s applies only to files, and has no effect on Trino. "+
					"Remove it. To change or stack tables, use value or sql.", key))
			}
		}
		if data.Failed[strings.ToLower(t.Name)] != nil {
			continue // it is reported already
		}
		d, err := data.Datasets.Find(t.Name)
		if err != nil {
			report("", err)
			continue
		}
		for _, key := range t.FileKeys() {
			forFiles(key, true)
		}
		for _, name := range t.ColumnNames() {
			column, err := d.Column(name)
			if err != nil {
				continue // Apply reports it
			}
			c := t.Columns[name]
			forFiles("columns."+name+".type", c.Type != "" && table.Type(c.Type) != column.Type)
			forFiles("columns."+name+".dates", c.Dates != "")
			forFiles("columns."+name+".decimal", c.Decimal != "")
		}
	}
	return problems
}
