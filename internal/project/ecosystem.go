package project

import (
	"path"
	"slices"
	"strings"
)

// ecosystem is a family of build tools, with the languages that they test.
type ecosystem string

const (
	goLanguage ecosystem = "go"
	node       ecosystem = "node"
	rust       ecosystem = "rust"
	python     ecosystem = "python"
	jvm        ecosystem = "jvm"
	dotNet     ecosystem = "dotnet"
	// anyLanguage is a Makefile's. It also has the source files for which no other tool is detected.
	anyLanguage ecosystem = "any"
)

var sourceExtensions = map[ecosystem][]string{
	goLanguage:  {".go"},
	node:        strings.Fields(".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte"),
	rust:        {".rs"},
	python:      {".py", ".pyx"},
	jvm:         strings.Fields(".java .kt .scala .groovy"),
	dotNet:      strings.Fields(".cs .fs .vb .razor"),
	anyLanguage: strings.Fields(".c .h .cc .cpp .hpp .m .rb .php .swift .dart .ex .exs .erl .hs .lua .pl .zig .clj .ml .r .jl .sh .tf"),
}

// sourceOf is empty for a file that is not source code.
func sourceOf(name string) ecosystem {
	for family, extensions := range sourceExtensions {
		if slices.Contains(extensions, strings.ToLower(path.Ext(name))) {
			return family
		}
	}
	return ""
}

// lockedWith has the files whose change calls for each ecosystem's Relock.
var lockedWith = map[ecosystem][]string{
	goLanguage: {"go.mod", "go.sum"},
	node:       strings.Fields("package.json pnpm-workspace.yaml package-lock.json npm-shrinkwrap.json pnpm-lock.yaml yarn.lock bun.lock bun.lockb"),
	rust:       {"Cargo.toml", "Cargo.lock"},
	python:     {"pyproject.toml", "uv.lock"},
}
