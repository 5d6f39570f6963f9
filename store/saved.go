package store

import (
	"context"
	"slices"

	"reckon/store/internal/config"
	"reckon/store/internal/doubt"
	"reckon/store/table"
)

// markSaved marks the datasets that have saved settings, and returns the doubts.
// If the saved file could not be used, it first adds a doubt that says so for each dataset.
func markSaved(datasets table.Datasets, doubts []doubt.Doubt, settings *config.Config) []doubt.Doubt {
	var leftOut []doubt.Doubt
	for _, d := range datasets {
		d.Saved = settings.Table(d.Name).IsSaved()
		for _, about := range settings.LeftOut() {
			about.Dataset = d.Name
			leftOut = append(leftOut, about)
		}
	}
	return slices.Concat(leftOut, doubts)
}

// JoinNotices merges the notices of several results into one list, with no repeats and with a single notice on
// all saved definitions. dated are the datasets whose time settings decide the periods of the results.
func (s *Snapshot) JoinNotices(notices []string, dated table.Datasets) []string {
	return doubt.Join(slices.Concat(notices, doubt.Notices(s.config.SavedTimes(dated))))
}

func (src *fileSource) savedFile() config.SavedFile { return src.loaded.SavedFile() }

func (src *fileSource) try(ctx context.Context, saved string) (*Snapshot, func()) {
	watcher := *src.watcher
	watcher.Draft = saved
	trial := &fileSource{watcher: &watcher, options: src.options, loader: src.loader, shaper: src.shaper, started: true}
	return trial.load(ctx), func() {
		src.loader.Reuse(&trial.loader)
		src.shaper = trial.shaper
	}
}

func (src *trinoSource) savedFile() config.SavedFile { return src.loaded.SavedFile() }

func (src *trinoSource) try(ctx context.Context, saved string) (*Snapshot, func()) {
	trial := *src
	trial.watcher.Draft = saved
	return trial.load(ctx), func() {}
}
