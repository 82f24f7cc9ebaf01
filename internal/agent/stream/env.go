package stream

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/proc"
)

// Env is a process's environment by name.
type Env map[string]string

// Inherited is what an agent gets of Twofold's own environment.
func Inherited() Env { return ParseEnv(proc.AgentEnviron()) }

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

// minKeyBytes is shorter than any provider's key.
const minKeyBytes = 20

// LooksLikeKey is true of a long value that is one word.
func LooksLikeKey(value string) bool {
	return len(value) >= minKeyBytes && !strings.ContainsAny(value, " \n@")
}

// BlankKeys blanks in an answer only those secrets that look like keys: a password
// such as "postgres" is also a word, and blanking it would spoil paths and fixes.
func BlankKeys(answer []byte, entries []string) []byte {
	keys := slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
		_, value, _ := strings.Cut(entry, "=")
		return !LooksLikeKey(value)
	})
	return redact.New(keys).Bytes(answer)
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
