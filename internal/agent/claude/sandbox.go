package claude

import (
	"context"
	"runtime"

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
		if !user.weakerNested {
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
