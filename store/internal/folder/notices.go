package folder

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"reckon/store/internal/ingest"
	"reckon/store/table"
)

// maxNamed is how many files or folders a notice names.
const maxNamed = 5

func someOf(names []string) string {
	if more := len(names) - maxNamed; more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), more)
	}
	return strings.Join(names, ", ")
}

// passedOver returns the notices on what lies in the folders and is not read.
func (l Listing) passedOver() []table.Notice {
	var notices []table.Notice
	add := func(names []string, what, pattern string, cause error) {
		notices = append(notices, table.Notice{Cause: cause, Text: fmt.Sprintf("%s: %s. "+
			"To have one read, the user can put a line such as tables: {%s: {files: %q}} in reckon.yaml.",
			what, someOf(names), nameOf(ingest.Stem(names[0])), pattern)})
	}
	if folders := l.passedFolders; folders != nil {
		add(folders, "Subfolders that were passed over", folders[0]+"/**", table.ErrSubfolder)
	}
	if files := slices.DeleteFunc(slices.Clone(l.passedFiles), ingest.MustBeNamed); len(files) > 0 {
		pattern := cmp.Or(ingest.PartsFolder(files[0]), files[0])
		add(files, "Files in subfolders that were passed over", pattern, table.ErrSubfolder)
	}
	isUsual := func(name string) bool { return !ingest.MustBeNamed(name) }
	if files := slices.DeleteFunc(slices.Clone(l.passedFiles), isUsual); len(files) > 0 {
		const what = "Text files and databases that were passed over, since they may not be meant for a model"
		add(files, what, files[0], nil)
	}
	return notices
}

// stackable returns a notice for each set of files that have the same header, and are each a dataset with no settings.
func (c *Contents) stackable(listing Listing, all []*imported) []table.Notice {
	var headers []string
	sets := map[string][]string{}
	for _, im := range all {
		if len(im.tables) != 1 || im.tables[0].Files != nil || ingest.IsDatabase(im.files[0].Name) {
			continue
		}
		t := im.tables[0]
		if header := headerOf(t); header != "" && c.Config.Table(t.Name).Name == "" {
			if sets[header] == nil {
				headers = append(headers, header)
			}
			sets[header] = append(sets[header], im.files[0].Name)
		}
	}
	var notices []table.Notice
	for _, header := range headers {
		if files := sets[header]; len(notices) < maxNamed && areDistinct(files) {
			text := fmt.Sprintf("%d files have the same header, and each is a dataset: %s. "+
				"If they are parts of one table, stack them with this in reckon.yaml: tables: {%s: {files: %s}}",
				len(files), someOf(files), c.nameFor(files), patternFor(files, listing))
			notices = append(notices, table.Notice{Text: text})
		}
	}
	return notices
}

// headerOf returns a text that is the same for tables with the same columns, or "" for a table that had no header.
func headerOf(t ingest.Table) string {
	var names []string
	for _, c := range t.Columns {
		names = append(names, strings.ToLower(c.Name))
	}
	isFromHeader := func(name string) bool { return !strings.HasPrefix(name, "column_") }
	if t.Hidden != nil || !slices.ContainsFunc(names, isFromHeader) {
		return ""
	}
	slices.Sort(names)
	return strings.Join(names, "\x00")
}

// areDistinct reports whether there are several files, none of which seems to be another in a second format.
func areDistinct(files []string) bool {
	stems := map[string]bool{}
	for _, name := range files {
		stems[path.Join(path.Dir(name), ingest.Stem(name))] = true
	}
	return len(files) > 1 && len(stems) == len(files)
}

// nameFor returns a name for the stack of some files that no other dataset or setting has.
func (c *Contents) nameFor(files []string) string {
	var stems []string
	for _, name := range files {
		stems = append(stems, ingest.Stem(name))
	}
	shared := strings.TrimFunc(commonStart(stems), func(r rune) bool { return !unicode.IsLetter(r) })
	if folder := commonFolder(files); folder != "." && (shared == "" || shared == "part") {
		shared = path.Base(folder)
	}
	name := nameOf(shared)
	isTaken := func(name string) bool {
		d, err := c.Datasets.Find(name)
		return c.Config.Table(name).Name != "" || err == nil && !slices.Contains(files, d.Sources[0].File)
	}
	for isTaken(name) {
		name += "_all"
	}
	return name
}

// patternFor returns a files setting that matches those files and no other.
func patternFor(files []string, listing Listing) string {
	var bases, quoted []string
	for _, name := range files {
		bases, quoted = append(bases, path.Base(name)), append(quoted, strconv.Quote(name))
	}
	folder := commonFolder(files)
	if slices.ContainsFunc(files, func(name string) bool { return path.Dir(name) != folder }) {
		folder = path.Join(folder, anyFolders)
	}
	pattern := path.Join(folder, commonStart(bases)+"*"+path.Ext(bases[0]))
	if len(slices.Compact(slices.Clone(bases))) == 1 {
		pattern = path.Join(folder, bases[0])
	}
	var matched []string
	for _, name := range slices.Concat(listing.names(), listing.passedFiles) {
		if matches([]string{pattern}, name) {
			matched = append(matched, name)
		}
	}
	if slices.Equal(matched, files) {
		return strconv.Quote(pattern)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// commonFolder returns the lowest folder that holds all the files.
func commonFolder(files []string) string {
	folder := path.Dir(files[0])
	for _, name := range files {
		for folder != "." && !strings.HasPrefix(name, folder+"/") {
			folder = path.Dir(folder)
		}
	}
	return folder
}

// commonStart returns the whole words that all the texts begin with, so that sales_2025 and sales_2026 give "sales_".
func commonStart(texts []string) string {
	start := []rune(texts[0])
	for _, text := range texts {
		for !strings.HasPrefix(text, string(start)) {
			start = start[:len(start)-1]
		}
	}
	cutsAWord := slices.ContainsFunc(texts, func(text string) bool {
		return strings.IndexFunc(text[len(string(start)):], unicode.IsLetter) == 0
	})
	if cutsAWord {
		return strings.TrimRightFunc(string(start), unicode.IsLetter)
	}
	return strings.TrimRightFunc(string(start), unicode.IsDigit)
}
