package project

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

var (
	lockFiles = strings.Fields(`go.sum go.work.sum package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock
		bun.lockb deno.lock Cargo.lock uv.lock poetry.lock pdm.lock Pipfile.lock pixi.lock Gemfile.lock composer.lock mix.lock
		pubspec.lock Podfile.lock Package.resolved packages.lock.json gradle.lockfile flake.lock .terraform.lock.hcl`)
	manifests = strings.Fields(`go.mod go.work package.json pnpm-workspace.yaml deno.json Cargo.toml pyproject.toml setup.py
		setup.cfg Pipfile pixi.toml Gemfile composer.json mix.exs pubspec.yaml Podfile Package.swift pom.xml build.gradle
		build.gradle.kts .gitmodules`)

	// Names that people also give to real work, such as build, dist and target, are left to .gitignore.
	litterDirs  = strings.Fields(`__pycache__ node_modules .pytest_cache .mypy_cache .ruff_cache .hypothesis .tox .nox .venv .nyc_output`)
	litterFiles = strings.Fields(`.DS_Store Thumbs.db .coverage .eslintcache npm-debug.log yarn-error.log`)
)

// IsLockFile reports whether a tool writes the file to pin dependencies. Paths use slashes.
func IsLockFile(name string) bool { return slices.Contains(lockFiles, path.Base(name)) }

// IsManifest reports whether a change to the file can change what setup installs.
func IsManifest(name string) bool {
	base := path.Base(name)
	requirements := path.Ext(base) == ".txt" && (strings.Contains(base, "requirements") || path.Base(path.Dir(name)) == "requirements")
	return requirements || IsLockFile(name) || slices.Contains(manifests, base)
}

// IsLitter reports whether an untracked file is one that tools drop and nobody means to commit.
func IsLitter(name string) bool {
	parts := strings.Split(name, "/")
	for _, part := range parts {
		// Under a directory of fixtures, such a name may be the very thing that is tested.
		if part == "testdata" || part == "fixtures" || part == "__fixtures__" {
			return path.Base(name) == ".DS_Store" || slices.Contains(parts, "__pycache__")
		}
		if slices.Contains(litterDirs, part) || strings.HasSuffix(part, ".egg-info") {
			return true
		}
	}
	return slices.Contains(litterFiles, path.Base(name))
}

var buildDirs = strings.Fields(`dist build out lib esm cjs gen generated __generated__`)

// LooksBuilt reports whether something that setup made seems to come from the project's own code: a directory such
// as dist/, or a file named after a source beside it, as a.pb.go is after a.proto. made lists all that it made.
func LooksBuilt(tree fs.FS, name string, made []string) bool {
	if strings.HasSuffix(name, "/") {
		return slices.Contains(buildDirs, path.Base(name))
	}
	siblings, _ := fs.ReadDir(tree, path.Dir(name))
	return slices.ContainsFunc(siblings, func(sibling fs.DirEntry) bool {
		stem := strings.TrimSuffix(sibling.Name(), path.Ext(sibling.Name()))
		rest, named := strings.CutPrefix(path.Base(name), stem)
		return named && stem != "" && strings.IndexAny(rest, "._") == 0 && !sibling.IsDir() && !slices.Contains(made, path.Join(path.Dir(name), sibling.Name()))
	})
}
