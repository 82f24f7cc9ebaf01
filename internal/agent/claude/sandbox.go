package claude

import (
	"context"
	"os"
	"path/filepath"
	"runtime"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/proc"
)

const sandboxNeeds = "on Linux, install bubblewrap and socat (`apt install bubblewrap socat`) and allow unprivileged user namespaces"

// probeSandbox starts an empty sandbox. Claude Code itself only checks that the programs are installed.
func probeSandbox(ctx context.Context, env stream.Env, user userSettings, fail stream.Failures) error {
	argv := []string{"/usr/bin/sandbox-exec", "-p", "(version 1)(allow default)"}
	if runtime.GOOS == "linux" {
		for _, program := range []string{"bwrap", "socat"} {
			if _, err := proc.LookPath(program); err != nil {
				return fail.Sandbox(program+" is not installed", sandboxNeeds)
			}
		}
		argv = []string{"bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-net", "--unshare-pid"}
		if !user.Sandbox.WeakerNested {
			argv = append(argv, "--proc", "/proc")
		}
	}
	reply, err := stream.Query(ctx, env, append(argv, "/bin/sh", "-c", ":")...)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil || reply.Code != 0 {
		return fail.Sandbox(stream.Complaint(reply, err), sandboxNeeds)
	}
	return nil
}

// Tidy implements agent.Tidier: the sandbox makes mount points for the paths that it protects.
func (a *Agent) Tidy(repository agent.Repository) {
	if !a.sandbox {
		return
	}
	if removeEmpty(filepath.Join(repository.Checkout, ".claude", ".cc-writes")) {
		removeEmpty(filepath.Join(repository.Checkout, ".claude"))
	}
	for _, name := range []string{"config.worktree", "glab-cli", "remotes", "info/.claude-sandbox-noreplace"} {
		removeEmpty(filepath.Join(repository.GitDir, name))
	}
}

func removeEmpty(path string) bool {
	info, err := os.Lstat(path)
	// Remove refuses a directory that holds anything.
	return err == nil && (info.IsDir() || info.Mode().IsRegular() && info.Size() == 0) && os.Remove(path) == nil
}
