package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// installerSettings are read by package managers and their usual hooks, though no command names them.
// Each is a pattern for the name of a file or folder.
var installerSettings = strings.Fields(`.npmrc .yarnrc* .nvmrc .node-version .pnpmfile.* bunfig.toml deno.jsonc
	patches .yarn binding.gyp *.prisma .python-version pip.conf pip.ini uv.toml poetry.toml pdm.toml tox.ini noxfile.py
	constraints*.txt MANIFEST.in .ruby-version .bundle *.gemspec .cargo rust-toolchain rust-toolchain.toml
	.tool-versions mise.toml .mise.toml`)

// Inputs are the tracked files that `setup` may read. The zero value has those that any package manager may.
type Inputs struct {
	// everything is set when the commands read the whole tree, or are too involved to follow.
	everything bool
	// named holds files and folders, and globs holds patterns for them.
	named map[string]bool
	globs map[string]bool
}

// SetupInputs finds what the commands name, and what is named by the scripts, package.json scripts and Makefiles
// that they run. It follows these four deep and tries to open at most 40 files; past that, every file is an input.
// So it is for commands that install or build the project itself.
// The tree need not be able to list directories.
func SetupInputs(tree fs.FS, commands []string) Inputs {
	search := newInputSearch(tree)
	for _, command := range commands {
		search.scan(command, scope{folders: []string{"."}})
	}
	return search.inputs
}

// Has reports whether a change to the tracked file may change what `setup` makes,
// given that it made only dependency folders. The path uses slashes.
func (in Inputs) Has(name string) bool {
	if in.everything || IsManifest(name) {
		return true
	}
	withoutExtension := strings.TrimSuffix(name, path.Ext(name))
	if in.named[withoutExtension+anyExtension] {
		return true
	}
	parts := splitPath(name)
	for i := range parts {
		if in.hasExactly(strings.Join(parts[:i+1], "/")) {
			return true
		}
	}
	return false
}

// hasExactly reports whether this very file or folder is an input, whatever is above it.
func (in Inputs) hasExactly(name string) bool {
	for glob := range in.globs {
		// A bare *.proto may be an argument of find, which looks everywhere.
		if matches(glob, name) || matches(glob, path.Base(name)) {
			return true
		}
	}
	isSetting := slices.ContainsFunc(installerSettings, func(glob string) bool { return matches(glob, path.Base(name)) })
	return isSetting || in.named[name]
}

func matches(glob, name string) bool {
	// A word that is no valid pattern matches nothing.
	ok, _ := path.Match(glob, name)
	return ok
}
