package project

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/text"
)

var (
	goSumLine   = text.Pattern(`(?m)^(\S+) (v[^\s/]+) h1:`)
	tomlPackage = text.Pattern(`(?m)^\[\[package\]\]\nname = "([^"]+)"\nversion = "([^"]+)"`)
	yarnEntry   = text.Pattern(`(?m)^"?(@?[^@\s"]+)@.*:\n  version:? "?([^\s"]+)`)
	// pnpm has written a key as /name/1.0.0, as /name@1.0.0 and as name@1.0.0.
	pnpmEntry = text.Pattern(`(?m)^  '?/?((?:@[^/\s]+/)?[^@/\s']+)[@/]((?:\d|[a-z+]+:)[^\s(']*?)(?:\(.*\))?'?:(?: \{\})?$`)

	packageEntries = map[string]func() *regexp.Regexp{
		"go.sum": goSumLine, "Cargo.lock": tomlPackage, "uv.lock": tomlPackage, "poetry.lock": tomlPackage, "pdm.lock": tomlPackage,
		"yarn.lock": yarnEntry, "pnpm-lock.yaml": pnpmEntry,
	}
)

// NewPackages lists, as "name version", what a lock file pins and did not before. It is empty for a format that it cannot read.
func NewPackages(lockFile, before, after string) []string {
	old := packagesIn(lockFile, before)
	return slices.DeleteFunc(packagesIn(lockFile, after), func(one string) bool {
		_, found := slices.BinarySearch(old, one)
		return found
	})
}

func packagesIn(lockFile, content string) (pinned []string) {
	name := path.Base(lockFile)
	if pattern := packageEntries[name]; pattern != nil {
		for _, entry := range pattern().FindAllStringSubmatch(content, -1) {
			pinned = append(pinned, entry[1]+" "+entry[2])
		}
	}
	if name == "package-lock.json" || name == "npm-shrinkwrap.json" {
		var lock npmEntry
		_ = json.Unmarshal([]byte(content), &lock) // npm refuses a broken file.
		pinned = lock.pinned()
	}
	slices.Sort(pinned)
	return slices.Compact(pinned)
}

// npmEntry is a whole lock file, or a package in one of the first format, which nests them.
type npmEntry struct {
	Version      string
	Dependencies map[string]npmEntry
	Packages     map[string]struct{ Name, Version, Resolved string }
}

func (e npmEntry) pinned() (pinned []string) {
	const folder = "node_modules/"
	for place, one := range e.Packages {
		if at := strings.LastIndex(place, folder); at >= 0 {
			// An alias has its real name inside, and a link has a path in place of a version.
			pinned = append(pinned, cmp.Or(one.Name, place[at+len(folder):])+" "+cmp.Or(one.Version, one.Resolved))
		}
	}
	if len(e.Packages) > 0 {
		return pinned
	}
	for name, one := range e.Dependencies {
		pinned = append(append(pinned, name+" "+one.Version), one.pinned()...)
	}
	return pinned
}
