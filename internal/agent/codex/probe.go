package codex

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/proc"
	"twofold/internal/safefile"
)

const sandboxNeeds = "on Linux, install bubblewrap (`apt install bubblewrap`) and allow unprivileged user namespaces"

// sandboxAbilities is what a sandbox that starts and confines was seen to have besides.
type sandboxAbilities struct {
	// hasProxy says that it can let a command reach some hosts and no others.
	hasProxy bool
}

// probeSandbox tries a profile. In a call, a sandbox that cannot start would fail each command, and Codex would still exit 0.
// Nor does Codex refuse a setting that it no longer knows.
func (a *Agent) probeSandbox(ctx context.Context, env stream.Env, fail stream.Failures) (sandboxAbilities, error) {
	if known := a.probed.Load(); known != nil {
		return *known, nil
	}
	abilities, err := a.tryProfile(ctx, env, fail, grants{})
	if err != nil {
		abilities, err = a.tryProfile(ctx, env, fail, nil)
	}
	if err == nil {
		a.probed.Store(&abilities)
	}
	return abilities, err
}

// probeScript writes where it may and where it may not, and shows the proxy that the sandbox has given it.
const probeScript = `(: >"$1/probe"); (: >"$2/probe"); echo "$HTTP_PROXY"`

func (a *Agent) tryProfile(ctx context.Context, env stream.Env, fail stream.Failures, hosts grants) (none sandboxAbilities, err error) {
	closed, err := os.MkdirTemp("", "twofold-probe-")
	if err != nil {
		return none, err
	}
	defer os.RemoveAll(closed)
	defer proc.RemoveOnDeath(closed)()
	open := filepath.Join(closed, "open")
	if err := os.Mkdir(open, safefile.DirMode); err != nil {
		return none, err
	}
	settings := overrides(permissions(grants{everything: read, open: write}, hosts)...)
	args := slices.Concat([]string{"sandbox"}, settings, []string{"--", "/bin/sh", "-c", probeScript, "sh", open, closed})
	reply, err := a.cli.Query(ctx, env.With(stream.Env{"HTTP_PROXY": ""}), args...)
	switch {
	case err != nil || reply.Code != 0:
		return none, fail.Sandbox(stream.Complaint(reply, err), sandboxNeeds)
	case !exists(filepath.Join(open, "probe")) || exists(filepath.Join(closed, "probe")):
		return none, &agent.Error{Fault: a.cli.Unconfinable("-c default_permissions")}
	}
	return sandboxAbilities{hasProxy: hosts != nil && strings.TrimSpace(reply.Stdout) != ""}, nil
}
