package rules

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// job is the files that some work touches, as slash paths from the root.
type job struct{ files []string }

func jobOn(touched []string) (j job) {
	for _, file := range touched {
		if file == "" {
			return job{} // A finding with no place may be about any file.
		}
		file = path.Clean(file)
		if fs.ValidPath(file) {
			j.files = append(j.files, file)
		}
	}
	return j
}

func (j job) isKnown() bool { return len(j.files) > 0 }

// foldersAbove lists the folders that hold the files at any depth, outermost first, without the root.
func foldersAbove(files []string) []string {
	found := map[string]bool{}
	for _, file := range files {
		for folder := path.Dir(file); folder != "." && !found[folder]; folder = path.Dir(folder) {
			found[folder] = true
		}
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b string) int {
		return cmp.Or(cmp.Compare(strings.Count(a, "/"), strings.Count(b, "/")), cmp.Compare(a, b))
	})
}
