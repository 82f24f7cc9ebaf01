package config

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// AgentKind names the adapter that drives an agent.
type AgentKind string

// The adapters.
const (
	KindClaude  AgentKind = "claude"
	KindCodex   AgentKind = "codex"
	KindGemini  AgentKind = "gemini"
	KindCommand AgentKind = "command"
)

// CLIKinds are the kinds that need no configuration. Each is also the name of an agent, and of its program.
var CLIKinds = []AgentKind{KindClaude, KindCodex, KindGemini}

// Agent says how to start one agent.
type Agent struct {
	Kind AgentKind `toml:"kind" json:"kind"`
	// Command is never empty: for the CLIs it defaults to their usual name.
	Command []string `toml:"command" json:"command"`
	Args    []string `toml:"args" json:"args,omitempty"`
	// Env may hold keys, so it is never stored with a run.
	Env    map[string]string `toml:"env" json:"-"`
	Effort string            `toml:"effort" json:"effort,omitempty"`
	// SubAgents gives a Codex reviewer the team's areas as roles. Nil means true.
	SubAgents *bool  `toml:"sub_agents" json:"sub_agents,omitempty"`
	Price     *Price `toml:"price" json:"price,omitempty"`
}

// over fills what a leaves unset from weaker.
func (a Agent) over(weaker Agent) Agent {
	a.Kind = cmp.Or(a.Kind, weaker.Kind)
	a.Effort = cmp.Or(a.Effort, weaker.Effort)
	a.SubAgents = cmp.Or(a.SubAgents, weaker.SubAgents)
	a.Price = a.Price.over(weaker.Price)
	if a.Command == nil {
		a.Command = weaker.Command
	}
	if a.Args == nil {
		a.Args = weaker.Args
	}
	if weaker.Env != nil {
		maps.Copy(weaker.Env, a.Env)
		a.Env = weaker.Env
	}
	return a
}

// The CLIs add levels over time, so only the form of one is checked.
var effortLevel = regexp.MustCompile(`^[a-z]*$`)

func (a Agent) check(name string) *problem {
	key := "agents." + name
	kinds := []string{string(KindClaude), string(KindCodex), string(KindGemini), string(KindCommand)}
	switch {
	case name == "first" || name == "second":
		return wrong(key, "takes the name of a side, which `decide --take` could not tell apart", "give the agent another name")
	case a.Kind == "":
		return wrong(key, "has no `kind`", `add kind = "claude", "codex", "gemini" or "command"`)
	case !slices.Contains(kinds, string(a.Kind)):
		return wrong(key+".kind", fmt.Sprintf("is %q", a.Kind), suggest(string(a.Kind), kinds))
	case len(a.Command) == 0 || strings.TrimSpace(a.Command[0]) == "":
		return wrong(key+".command", "names no program", `give the program and its arguments: command = ["python3", "agent.py"]`)
	case a.SubAgents != nil && a.Kind != KindCodex:
		return wrong(key+".sub_agents", `applies only to kind = "codex"`, "remove it")
	case a.Effort != "" && a.Kind == KindCommand:
		return wrong(key+".effort", `does not apply to kind = "command"`, "remove it, and tell the program through `args` or `env`")
	case a.Effort != "" && a.Kind == KindGemini:
		return wrong(key+".effort", `does not apply to kind = "gemini"`, "remove it; `modelConfigs` in Gemini's own settings apply")
	case !effortLevel.MatchString(a.Effort):
		return wrong(key+".effort", fmt.Sprintf("is %q", a.Effort), `give a level that the CLI knows, such as "medium" or "high"`)
	case a.Price != nil && a.Kind == KindCommand:
		return wrong(key+".price", `does not apply to kind = "command"`, "remove it, and have the program report `usage.usd`")
	}
	return a.Price.check(key + ".price")
}
