package codex

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/agent"
	"twofold/internal/agent/redact"
	"twofold/internal/agent/stream"
)

// commandEnv is what the model's commands need in their environment.
func (c *call) commandEnv() stream.Env {
	return stream.ParseEnv(c.Cache.Env).With(stream.ParseEnv(c.Env), stream.Env{"TMPDIR": c.tempDir(), agent.NestedVariable: "1"})
}

// environmentPolicy adds to the user's own. It sets commandEnv again, since that may pass on only a few variables.
func (c *call) environmentPolicy() []string {
	set := c.commandEnv()
	if level, isSet := c.env[logVariable]; isSet {
		set[logVariable] = level
	}
	var assignments, names, filters []string
	for _, name := range slices.Sorted(maps.Keys(set)) {
		assignments = append(assignments, entry(name, quote(set[name])))
	}
	hidden := append(c.user.hiddenVariables(c.env), logVariable)
	for _, name := range slices.Concat(c.user.Environment.Exclude, hidden) {
		names = append(names, quote(name))
	}
	for _, name := range hidden {
		filters = append(filters, entry(name, `"exclude"`))
	}
	// Codex takes either form, and drops the one that a lower layer has.
	exclusion := "shell_environment_policy.exclude=" + array(names...)
	if len(c.user.Environment.Filters) > 0 {
		exclusion = "shell_environment_policy.filters=" + table(filters...)
	}
	return []string{"shell_environment_policy.set=" + table(assignments...), exclusion}
}

// suspectName is Codex's own filter. It would also take TOKENIZERS_PARALLELISM, and GIT_CONFIG_KEY_0, without which git does not start.
var suspectName = regexp.MustCompile(`KEY|SECRET|TOKEN`)

// hiddenVariables names the keys in the environment, those of the user's providers whatever they are called.
func (u userConfig) hiddenVariables(env stream.Env) (names []string) {
	for name, value := range env {
		upper := strings.ToUpper(name)
		mayBeKey := stream.LooksLikeKey(value) && !strings.HasPrefix(value, "/") && !strings.HasPrefix(upper, "GIT_CONFIG_KEY_")
		if suspectName.MatchString(upper) && (redact.LooksSecret(upper) || mayBeKey) {
			names = append(names, name)
		}
	}
	for _, p := range u.Providers {
		names = append(slices.AppendSeq(names, maps.Values(p.HeaderVariables)), p.KeyVariable)
	}
	if keepsOwnFilter := u.Environment.IgnoreDefaults != nil && !*u.Environment.IgnoreDefaults; keepsOwnFilter {
		names = append(names, "GIT_CONFIG_COUNT")
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}
