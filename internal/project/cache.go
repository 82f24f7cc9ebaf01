package project

import "path/filepath"

// Stores of downloaded modules (GOMODCACHE, CARGO_HOME, Yarn's and pnpm's) are not here:
// a sandbox without a network can read them where they are, and could not fill new ones.
var caches = []struct{ variable, subdir string }{
	{"GOCACHE", "go-build"},
	{"GOLANGCI_LINT_CACHE", "golangci-lint"},
	{"STATICCHECK_CACHE", "staticcheck"},
	{"npm_config_cache", "npm"},
	{"PIP_CACHE_DIR", "pip"},
	{"UV_CACHE_DIR", "uv"},
	{"RUFF_CACHE_DIR", "ruff"},
	{"MYPY_CACHE_DIR", "mypy"},
	{"CARGO_TARGET_DIR", "cargo-target"},
	// Cargo fills in the hash, which keeps one worktree's build from passing for another's.
	{"CARGO_BUILD_BUILD_DIR", "cargo-build/{workspace-path-hash}"},
	{"CCACHE_DIR", "ccache"},
}

// CacheEnv gives the NAME=value pairs that move build caches below dir, where a sandboxed agent may write.
func CacheEnv(dir string) []string {
	if dir == "" {
		return nil
	}
	env := make([]string, len(caches))
	for i, cache := range caches {
		env[i] = cache.variable + "=" + filepath.Join(dir, cache.subdir)
	}
	return env
}
