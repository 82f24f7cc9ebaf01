package codex

import (
	"cmp"
	"slices"

	"twofold/internal/agent"
)

// extensionsOff leaves Codex its own tools and nothing else.
var extensionsOff = []string{"features.hooks=false", "features.plugins=false", "features.apps=false", "notify=[]"}

// fixedOverrides hold for every call, whatever the user's config.toml says.
var fixedOverrides = []string{
	// An automatic approver could let a command out of the sandbox.
	`approval_policy="never"`,
	// Twofold hands over conventions and skills itself, from the user's checkout.
	"project_doc_max_bytes=0", "skills.include_instructions=false",
	// A search is a way out for whatever the model has read.
	`web_search="disabled"`,
	// A snapshot of the shell would write its keys to disk.
	"features.shell_snapshot=false",
	// A login shell would replace the PATH that the checks run with.
	"allow_login_shell=false",
	"features.memories=false", "features.unbounded_connection_retries=false",
}

// confiningFlags is a sample of each flag below that confinement rests on.
var confiningFlags = []string{"exec", "--ignore-rules", "--cd", "/", "-c", `approval_policy="never"`}

func (c *call) arguments() []string {
	args := []string{"exec", "--json", "--cd", c.Dir, "--output-schema", c.schemaFile(), "--output-last-message", c.answerFile()}
	if c.Session == nil {
		args = append(args, "--ephemeral")
	}
	if c.Model != "" {
		args = append(args, "--model", c.Model)
	}
	// A worktree would inherit the trust that the user gave the checkout, and with it run its own servers.
	untrusted := "projects=" + table(entry(c.Dir, `{trust_level="untrusted"}`))
	effort := "model_reasoning_effort=" + quote(c.effort())
	return slices.Concat(args, c.sandboxArguments(), overrides(slices.Concat(
		extensionsOff, fixedOverrides, []string{untrusted, effort, c.serversOff(), c.skillsOff()},
		c.environmentPolicy(), c.user.fewRetries(), c.roles(),
	)...), c.settings.Args, c.resumption(), []string{"-"})
}

func (c *call) resumption() []string {
	if id := c.ResumedID(); id != "" {
		return []string{"resume", id}
	}
	return nil
}

func overrides(settings ...string) (args []string) {
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	return args
}

// effort defaults to high: Codex's own default, low, is too shallow for a review.
func (c *call) effort() string { return cmp.Or(c.settings.Effort, c.user.Effort, "high") }

func (c *call) roles() []string {
	roles := c.subAgents()
	if len(roles) == 0 {
		return []string{"agents.enabled=false"}
	}
	entries := []string{"enabled=true"}
	for i, role := range roles {
		entries = append(entries, entry(role.Name, table(entry("description", quote(role.Description)), entry("config_file", quote(c.roleFile(i))))))
	}
	return []string{"agents=" + table(entries...)}
}

func (c *call) subAgents() []agent.SubAgent {
	if wanted := c.settings.SubAgents; wanted != nil && !*wanted {
		return nil
	}
	return c.SubAgents
}
