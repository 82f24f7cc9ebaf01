// Package project knows the habits of build tools and repositories: how to check one, and which files are not work.
package project

import (
	"path"
	"regexp"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// Commands are shell commands for the repository's root.
type Commands struct {
	Checks []string `json:"checks,omitempty"`
	// Setup makes the checks able to run.
	Setup []string `json:"setup,omitempty"`
	// Relock brings lock files in line with their manifests.
	Relock []string `json:"relock,omitempty"`
}

// plus has each command once.
func (c Commands) plus(more Commands) Commands {
	return Commands{Checks: joined(c.Checks, more.Checks), Setup: joined(c.Setup, more.Setup), Relock: joined(c.Relock, more.Relock)}
}

func joined(some, more []string) []string {
	all := slices.Clone(some)
	for _, one := range more {
		if !slices.Contains(all, one) {
			all = append(all, one)
		}
	}
	return all
}

// Unit is one project of a repository: a module, a package or a solution.
type Unit struct {
	Commands
	dir       string
	ecosystem ecosystem
	// uses has the paths of the units that it is built from, and reads those of other files that steer its build.
	uses, reads []string
	// building has the commands that make a Node package's output, for the projects that need it.
	building []string
}

// Units are the projects of one tree.
type Units []Unit

// Detect finds a tree's projects by their manifests.
// It offers only their tests: a linter that a project does not obey would be red on the base and stop every run.
func Detect(tree Tree) (all Units) {
	for _, detect := range []func(Tree) Units{detectGo, detectNode, detectRust, detectPython, detectMaven, detectGradle, detectDotNet} {
		all = append(all, detect(tree)...)
	}
	all = append(all, detectMake(tree, all)...)
	all.addFrontEndBuilds(tree)
	for i := range all {
		if len(all[i].Checks) == 0 {
			all[i].Setup = nil
		}
	}
	return all
}

// Commands are those of all the units.
func (all Units) Commands() (commands Commands) {
	for _, unit := range all {
		commands = commands.plus(unit.Commands)
	}
	return commands
}

// HasNestedChecks says that which checks run depends on the change.
func (all Units) HasNestedChecks() bool {
	return slices.ContainsFunc(all, func(unit Unit) bool { return unit.dir != "." && len(unit.Checks) > 0 })
}

// makefiles are in the order that make looks for them.
var makefiles = []string{"GNUmakefile", "makefile", "Makefile"}

// detectMake passes over a Makefile in a project that has a check. It mostly wraps the same tests, often with services that are not there.
func detectMake(tree Tree, others Units) (found Units) {
	for _, f := range tree.foldersWith(makefiles...) {
		checksIt := func(unit Unit) bool { return len(unit.Checks) > 0 && (folder{dir: unit.dir}).holds(f.dir) }
		target := makeTarget(f)
		if target != "" && !slices.ContainsFunc(others, checksIt) && !slices.ContainsFunc(found, checksIt) {
			found = append(found, Unit{dir: f.dir, ecosystem: anyLanguage, Commands: Commands{Checks: f.run("make " + target)}})
		}
	}
	return found
}

func makeTarget(f folder) string {
	makefile := f.read(makefiles[slices.IndexFunc(makefiles, func(name string) bool { return f.has(name) })])
	for _, target := range []string{"test", "check"} {
		if regexp.MustCompile(`(?m)^([\w./-]+ +)*` + target + `( +[\w./-]+)* *::?([^:=]|$)`).MatchString(makefile) {
			return target
		}
	}
	return ""
}

// pathsIn gives the first group of each match in a folder's file, as a path from the root.
func pathsIn(f folder, content string, pattern *regexp.Regexp) (paths []string) {
	for _, match := range pattern.FindAllStringSubmatch(content, -1) {
		paths = append(paths, f.pathOf(match[1]))
	}
	return paths
}

// workspaceTable has the globs by which a workspace lists the folders of its members.
type workspaceTable struct{ Members, Exclude []string }

func (w workspaceTable) lists(dir string) bool {
	covers := func(glob string) bool { return doublestar.MatchUnvalidated(path.Clean(glob), dir) }
	return slices.ContainsFunc(w.Members, covers) && !slices.ContainsFunc(w.Exclude, covers)
}
