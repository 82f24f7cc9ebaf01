package stream

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/agent"
	"twofold/internal/proc"
)

// Env is a process's environment by name.
type Env map[string]string

// Inherited is Twofold's own environment.
func Inherited() Env { return ParseEnv(proc.Environ()) }

// ParseEnv reads NAME=value entries.
func ParseEnv(entries []string) Env {
	env := Env{}
	for _, entry := range entries {
		if name, value, ok := strings.Cut(entry, "="); ok {
			env[name] = value
		}
	}
	return env
}

// With returns a copy in which each layer overrides those before it.
func (e Env) With(layers ...Env) Env {
	merged := Env{}
	for _, layer := range append([]Env{e}, layers...) {
		maps.Copy(merged, layer)
	}
	return merged
}

// List is the environment to start an agent with.
func (e Env) List() []string {
	env := e.With(Env{agent.NestedVariable: "1"})
	if path, ok := env["PATH"]; ok {
		// A relative entry would let a file in the worktree stand in for git or the sandbox.
		dirs := slices.DeleteFunc(filepath.SplitList(path), func(dir string) bool { return !filepath.IsAbs(dir) })
		env["PATH"] = strings.Join(dirs, string(filepath.ListSeparator))
	}
	entries := make([]string, 0, len(env))
	for _, name := range slices.Sorted(maps.Keys(env)) {
		entries = append(entries, name+"="+env[name])
	}
	return entries
}
