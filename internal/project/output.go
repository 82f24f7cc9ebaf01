package project

import (
	"path"
	"slices"
	"strings"
)

// A name on these lists proves nothing by itself. It is believed only of what `setup` or a check was seen to write.
var (
	builds = strings.Fields(`build dist out target bin obj _build *.o *.a *.so *.class *.test`)
	// reports also has the folders in which frameworks keep their state.
	reports = strings.Fields(`coverage htmlcov test-results playwright-report .next .nuxt .svelte-kit .turbo .gradle .parcel-cache
		coverage.out coverage.txt coverage.xml coverage.json coverage.html cover.out lcov.info junit.xml *.coverprofile *.tsbuildinfo`)
)

// BuildAround gives the innermost file or folder with a build's usual name that the path is or lies in.
// People give these names to work too.
func BuildAround(name string) (build string, ok bool) { return around(name, builds) }

// ReportAround is BuildAround for what nobody writes by hand, such as a coverage report.
func ReportAround(name string) (report string, ok bool) { return around(name, reports) }

func around(name string, globs []string) (found string, ok bool) {
	for found = path.Clean(name); found != "."; found = path.Dir(found) {
		if slices.ContainsFunc(globs, func(glob string) bool { return matches(glob, path.Base(found)) }) {
			return found, true
		}
	}
	return "", false
}
