package project

import (
	"slices"
	"strings"
	"testing"
)

func TestKindsOfFile(t *testing.T) {
	for name, want := range map[string][3]bool{ // manifest, lock file, litter
		"web/package.json": {true, false, false}, "go.sum": {true, true, false}, "requirements/dev.txt": {true, false, false},
		"requirements-dev.txt": {true, false, false}, "requirements.md": {}, "file.lock": {},
		"a/__pycache__/b.pyc": {2: true}, "node_modules/": {2: true}, "src/x.egg-info/PKG-INFO": {2: true}, "a/.DS_Store": {2: true},
		"venv/a.py": {}, ".yarn/cache/a.zip": {}, ".pnp.cjs": {}, "vendor/bundle/a": {}, "npm-debug.log": {2: true}, "fixtures/npm-debug.log": {},
		"build/main.go": {}, "target/a.rs": {}, "node_modules.md": {}, "testdata/node_modules/a.js": {}, "fixtures/__pycache__/a.pyc": {2: true},
	} {
		if got := [3]bool{IsManifest(name), IsLockFile(name), IsLitter(name)}; got != want {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestIsCache(t *testing.T) {
	for name, want := range map[string]bool{
		"__pycache__/": true, "a/.mypy_cache/x.json": true, "a/.DS_Store": true, "web/node_modules/.vite/deps/a.js": true,
		"node_modules/.cache": true, ".venv/lib/__pycache__/a.pyc": true, "testdata/__pycache__/a.pyc": true,
		"node_modules/dep/a.js": false, ".venv/": false, ".cache/notes": false, ".vite/a": false, "": false,
		"testdata/.pytest_cache/a": false, ".coverage/notes.md": false, "npm-debug.log": false,
	} {
		got := IsCache(name)
		if got != want {
			t.Errorf("%q: got %v", name, got)
		}
	}
}

func TestDependencyFolder(t *testing.T) {
	for name, want := range map[string]string{
		"node_modules/": "node_modules", "web/node_modules/a/node_modules/b": "web/node_modules", "venv/bin/python": "venv",
		"src/a.egg-info/PKG-INFO": "src/a.egg-info", "api/vendor/bundle/a": "api/vendor/bundle", ".yarn/cache/a.zip": ".yarn/cache",
		".pnp.cjs": ".pnp.cjs", "vendor/a.go": "", "bundle/a": "", ".yarn/patches/a": "", "build/": "", "env/a": "", "": "",
	} {
		got, ok := DependencyFolder(name)
		if got != want || ok != (want != "") {
			t.Errorf("%q: got %q, %v", name, got, ok)
		}
	}
}

func TestCacheEnvLeavesDownloadsWhereTheyAre(t *testing.T) {
	env := CacheEnv("/c")
	if all := strings.Join(env, " "); !slices.Contains(env, "GOCACHE=/c/go-build") || strings.Contains(all, "GOMODCACHE") || strings.Contains(all, "CARGO_HOME") {
		t.Errorf("got %q", env)
	}
}
