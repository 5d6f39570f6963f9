package folder

import (
	"path"
	"slices"
	"strings"

	"reckon/store/internal/ingest"
)

// anyFolders is the step of a pattern that stands for any number of folders, or for none.
const anyFolders = "**"

// matches reports whether any pattern of a files setting matches a file, given by its path from the data folder.
func matches(patterns []string, name string) bool {
	whole := ingest.PartsFolder(name)
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		// A file that is read only on request, such as a database, needs its extension in the pattern.
		if ingest.MustBeNamed(name) && !ingest.MustBeNamed(pattern) {
			return false
		}
		return matchesPath(pattern, name) || whole != "" && matchesPath(pattern, whole)
	})
}

func matchesPath(pattern, name string) bool {
	return slices.Contains(stepsLeft(pattern, name), 0)
}

// reachesInto reports whether one of the patterns could match a file in the subfolder, at any depth.
func reachesInto(patterns []string, subfolder string) bool {
	whole := ingest.PartsFolder(subfolder + "/")
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		goesOn := slices.ContainsFunc(stepsLeft(pattern, subfolder), func(left int) bool { return left > 0 })
		return goesOn || whole != "" && matchesPath(pattern, whole)
	})
}

// stepsLeft matches the start of a pattern with a path, ignoring case. For each way in which that can be
// done, it returns how many steps of the pattern are left. A bad pattern matches nothing, which is reported.
func stepsLeft(pattern, name string) []int {
	steps := strings.Split(strings.ToLower(path.Clean(pattern)), "/")
	stepAt := func(left int) string { return steps[len(steps)-left] }
	add := func(ways []int, left int) []int {
		for !slices.Contains(ways, left) {
			ways = append(ways, left)
			if left > 1 && stepAt(left) == anyFolders {
				left--
			}
		}
		return ways
	}
	ways := add(nil, len(steps))
	for part := range strings.SplitSeq(strings.ToLower(name), "/") {
		var next []int
		for _, left := range ways {
			if left == 0 {
				continue
			}
			step := stepAt(left)
			if step == anyFolders {
				next = add(next, left)
			}
			if found, _ := path.Match(step, part); found || strings.EqualFold(step, part) {
				next = add(next, left-1)
			}
		}
		ways = next
	}
	return ways
}

// reachesSubfolders reports whether a pattern could match a file in some subfolder.
func reachesSubfolders(pattern string) bool {
	return strings.Contains(path.Clean(pattern), "/") || pattern == anyFolders || ingest.PartsFolder(pattern+"/") != ""
}
