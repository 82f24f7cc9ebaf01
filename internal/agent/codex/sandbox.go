package codex

import (
	"context"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
)

const sandboxNeeds = "on Linux, install bubblewrap (`apt install bubblewrap`) and allow unprivileged user namespaces"

// probeSandbox starts an empty sandbox. In a call, Codex would fail each command and still exit 0.
func (a *Agent) probeSandbox(ctx context.Context, env stream.Env, fail stream.Failures) error {
	if a.sandboxStarts.Load() {
		return nil
	}
	reply, err := a.cli.Query(ctx, env, "sandbox", "-c", `sandbox_mode="read-only"`, "--", "/bin/sh", "-c", ":")
	if err != nil || reply.Code != 0 {
		return fail.Sandbox(stream.Complaint(reply, err), sandboxNeeds)
	}
	a.sandboxStarts.Store(true)
	return nil
}

func (c *call) sandboxArguments() []string {
	writable := []string{c.tempDir()}
	if c.Cache.Dir != "" {
		writable = append(writable, c.Cache.Dir)
	}
	switch {
	case !c.confined:
		return []string{"--sandbox", "danger-full-access"}
	case c.Access == agent.Write:
		return append([]string{"--sandbox", "workspace-write"}, overrides(workspaceWrite(writable))...)
	case c.Access == agent.Run:
		return overrides(readOnlyExcept(writable)...)
	}
	return []string{"--sandbox", "read-only"}
}

// workspaceWrite sets every key, so that the user's own writable roots and network do not apply.
func workspaceWrite(writable []string) string {
	roots := make([]string, len(writable))
	for i, dir := range writable {
		roots[i] = quote(dir)
	}
	return "sandbox_workspace_write=" + table("writable_roots="+array(roots...), "network_access=false", "exclude_slash_tmp=true", "exclude_tmpdir_env_var=true")
}

// readOnlyExcept is a permission profile: plain read-only leaves a build nowhere to write.
func readOnlyExcept(writable []string) []string {
	const profile = "twofold-run"
	paths := []string{entry(":root", `"read"`)}
	for _, dir := range writable {
		paths = append(paths, entry(dir, `"write"`))
	}
	return []string{"default_permissions=" + quote(profile), "permissions." + profile + ".filesystem=" + table(paths...)}
}
