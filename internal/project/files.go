package project

import (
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
		build.gradle.kts libs.versions.toml Directory.Packages.props .gitmodules`)

	// Names that people also give to real work, such as build, dist and target, are on none of these lists.
	cacheFolders = strings.Fields(`__pycache__ .pytest_cache .mypy_cache .ruff_cache .hypothesis .nyc_output
		node_modules/.cache node_modules/.vite node_modules/.vite-temp node_modules/.vitest`)
	cacheFiles = strings.Fields(`.DS_Store Thumbs.db .coverage .eslintcache`)
	logFiles   = strings.Fields(`npm-debug.log yarn-error.log`)

	neverCommittedDependencies = strings.Fields(`node_modules .venv .tox .nox`)
	// Some projects commit these, so they are not litter.
	otherDependencies = strings.Fields(`venv vendor/bundle .yarn/cache .yarn/unplugged .yarn/install-state.gz .husky/_
		.pnp.cjs .pnp.js .pnp.loader.mjs .pnp.data.json bower_components __pypackages__ .pixi/envs .pnpm-store .eggs`)

	fixtureFolders = strings.Fields(`testdata fixtures __fixtures__`)
)

// IsLockFile reports whether a tool writes the file to pin dependencies. Paths use slashes.
func IsLockFile(name string) bool { return slices.Contains(lockFiles, path.Base(name)) }

// IsManifest reports whether a change to the file can change what setup installs.
func IsManifest(name string) bool {
	base := path.Base(name)
	requirements := (path.Ext(base) == ".txt" || path.Ext(base) == ".in") && (strings.Contains(base, "requirements") || path.Base(path.Dir(name)) == "requirements")
	return requirements || IsLockFile(name) || slices.Contains(manifests, base) || matchesAny(dotNetProjects, base)
}

// IsCache reports whether the path is, or lies in, a tool's known cache.
// Nobody writes such files by hand, so they may be deleted with no copy.
func IsCache(name string) bool {
	parts := splitPath(name)
	for i, part := range parts {
		// Among fixtures, such a name may be the very thing that is tested.
		if slices.Contains(fixtureFolders, part) {
			return path.Base(name) == ".DS_Store" || slices.Contains(parts, "__pycache__")
		}
		if endsInOneOf(parts[:i+1], cacheFolders) {
			return true
		}
	}
	return slices.Contains(cacheFiles, path.Base(name))
}

// DependencyFolder gives the outermost known folder of installed dependencies that the path is or lies in,
// without a final slash. A file such as .pnp.cjs is its own folder.
func DependencyFolder(name string) (folder string, ok bool) {
	parts := splitPath(name)
	for i, part := range parts {
		if isNeverCommittedDependency(part) || endsInOneOf(parts[:i+1], otherDependencies) {
			return strings.Join(parts[:i+1], "/"), true
		}
	}
	return "", false
}

// IsLitter reports whether an untracked file is one that tools drop and nobody means to commit.
func IsLitter(name string) bool {
	for _, part := range splitPath(name) {
		if slices.Contains(fixtureFolders, part) {
			return IsCache(name)
		}
		if isNeverCommittedDependency(part) {
			return true
		}
	}
	return IsCache(name) || slices.Contains(logFiles, path.Base(name))
}

func inDependencyFolder(name string) bool {
	_, ok := DependencyFolder(name)
	return ok
}

func isNeverCommittedDependency(part string) bool {
	return slices.Contains(neverCommittedDependencies, part) || strings.HasSuffix(part, ".egg-info")
}

func splitPath(name string) []string { return strings.Split(strings.TrimSuffix(name, "/"), "/") }

// endsInOneOf reports whether the last part of a path, or its last two, are among the names.
func endsInOneOf(parts, names []string) bool {
	lastTwo := strings.Join(parts[max(0, len(parts)-2):], "/")
	return slices.Contains(names, parts[len(parts)-1]) || slices.Contains(names, lastTwo)
}
