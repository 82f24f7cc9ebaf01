// Package project knows the habits of build tools and repositories: how to check one, and which files are not work.
package project

import (
	"io/fs"
	"regexp"
	"slices"

	"twofold/internal/text"
)

// maxFileBytes bounds a manifest or a conventions file. A larger one counts as absent.
const maxFileBytes = 1 << 20

// Commands are shell commands for the repository's root. Setup makes the Checks able to run.
type Commands struct{ Checks, Setup []string }

// Detect reads the manifests at the root of a tree, which need not be able to list directories.
// It offers only a project's tests: a linter that the project does not obey would be red on the base and stop every run.
func Detect(tree fs.FS) Commands {
	var all Commands
	for _, detect := range []func(fs.FS) Commands{detectGo, detectNode, detectRust, detectPython} {
		found := detect(tree)
		all.Checks = append(all.Checks, found.Checks...)
		all.Setup = append(all.Setup, found.Setup...)
	}
	// A Makefile beside a manifest mostly wraps the same tests, often with services that are not there.
	if len(all.Checks) == 0 {
		all.Checks = detectMake(tree)
	}
	if len(all.Checks) == 0 {
		return Commands{}
	}
	return all
}

func detectGo(tree fs.FS) Commands {
	if !exists(tree, "go.mod") {
		return Commands{}
	}
	found := Commands{Checks: []string{"go test ./..."}}
	// A sandboxed coder can read the module cache but not fill it.
	if exists(tree, "go.sum") && !exists(tree, "vendor/modules.txt") {
		found.Setup = []string{"go mod download"}
	}
	return found
}

func detectRust(tree fs.FS) Commands {
	if !exists(tree, "Cargo.toml") {
		return Commands{}
	}
	return Commands{Checks: []string{"cargo test --workspace"}, Setup: []string{"cargo fetch"}}
}

// makefiles are in the order that make looks for them.
var makefiles = []string{"GNUmakefile", "makefile", "Makefile"}

func detectMake(tree fs.FS) []string {
	for _, name := range makefiles {
		makefile, ok := read(tree, name)
		if !ok {
			continue
		}
		for _, target := range []string{"test", "check"} {
			if regexp.MustCompile(`(?m)^([\w./-]+ +)*` + target + `( +[\w./-]+)* *::?([^:=]|$)`).MatchString(makefile) {
				return []string{"make " + target}
			}
		}
		break
	}
	return nil
}

// exists reports whether any of the files is there.
func exists(tree fs.FS, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		info, err := fs.Stat(tree, name)
		return err == nil && info.Mode().IsRegular()
	})
}

func read(tree fs.FS, name string) (content string, ok bool) {
	// Opening a named pipe would block. A tree that cannot say more cheaply than by opening has none.
	_, cheap := tree.(fs.StatFS)
	if cheap && !exists(tree, name) {
		return "", false
	}
	file, err := tree.Open(name)
	if err != nil {
		return "", false
	}
	defer file.Close()
	content, err = text.Read(file, maxFileBytes)
	return content, err == nil
}
