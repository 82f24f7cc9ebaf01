package proc_test

import (
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"twofold/internal/proc"
)

const (
	keyFile = "key \"file\"\n"
	// stubborn leaves a process and a daemon that both ignore SIGTERM.
	stubborn = `trap '' TERM; echo $$ >root.pid; "$0" detach marked; exec sleep 600`
)

func startHost(t *testing.T, mode string, scripts ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), self(), append([]string{"host", mode}, scripts...)...)
	cmd.Dir, _ = filepath.EvalSymlinks(t.TempDir())
	touch(t, cmd.Dir, keyFile)
	touch(t, cmd.Dir, "kept")
	// Every host's stdout is a pipe that nobody reads any more.
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	defer writer.Close()
	cmd.Stdout = writer
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	return cmd
}

func wantExit(t *testing.T, host *exec.Cmd, code int) {
	t.Helper()
	if err := host.Wait(); host.ProcessState.ExitCode() != code {
		t.Errorf("want exit %d, got %v", code, err)
	}
}

func send(t *testing.T, host *exec.Cmd, sent syscall.Signal) {
	t.Helper()
	if err := host.Process.Signal(sent); err != nil {
		t.Fatal(err)
	}
}

func TestGuardianClearsAwayAfterSIGKILL(t *testing.T) {
	t.Parallel()
	host := startHost(t, "guarded", stubborn)
	root, daemon := number(t, host.Dir, "root.pid"), number(t, host.Dir, "daemon.pid")
	send(t, host, syscall.SIGKILL)
	wantExit(t, host, -1)
	eventually(t, "all is gone", func() bool { return !proc.Alive(root) && !proc.Alive(daemon) && !exists(host.Dir, keyFile) })
	if !exists(host.Dir, "kept") {
		t.Error("a forgotten path was removed")
	}
}

func TestGuardianLetsABriefProcessFinish(t *testing.T) {
	t.Parallel()
	host := startHost(t, "brief", "echo $$ >root.pid; until [ ! -e key* ]; do sleep 0.05; done; sleep 0.4; echo 1 >finished")
	root := number(t, host.Dir, "root.pid")
	send(t, host, syscall.SIGKILL)
	wantExit(t, host, -1)
	eventually(t, "the process ends", func() bool { return !proc.Alive(root) })
	if !exists(host.Dir, "finished") {
		t.Error("it was cut short")
	}
}

func TestSweepEndsOnlyItsOwnersProcesses(t *testing.T) {
	t.Parallel()
	host := startHost(t, "unguarded", stubborn)
	root, daemon := number(t, host.Dir, "root.pid"), number(t, host.Dir, "daemon.pid")
	send(t, host, syscall.SIGKILL)
	wantExit(t, host, -1)
	proc.Sweep(host.Dir + "-other")
	if !proc.Alive(root) || !proc.Alive(daemon) {
		t.Error("another owner's sweep ended them")
	}
	wait := background(proc.WithOwner(t.Context(), host.Dir), proc.Spec{Argv: shell("echo $$ >own.pid; until [ -e stop ]; do sleep 0.1; done"), Dir: host.Dir})
	number(t, host.Dir, "own.pid")
	proc.Sweep(host.Dir)
	wantGone(t, root, daemon)
	touch(t, host.Dir, "stop")
	if exit, err := wait(); err != nil || exit.Code != 0 {
		t.Errorf("the sweeper's own child: %+v, %v", exit, err)
	}
}

func TestFirstSignalCancels(t *testing.T) {
	t.Parallel()
	for _, first := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP} {
		if first == syscall.SIGHUP && signal.Ignored(first) {
			continue // The tests run under nohup.
		}
		host := startHost(t, "guarded", "echo $$ >root.pid; sleep 600")
		root := number(t, host.Dir, "root.pid")
		send(t, host, first)
		wantExit(t, host, 99)
		wantGone(t, root)
	}
}

func TestSecondSignalExitsAtOnce(t *testing.T) {
	t.Parallel()
	host := startHost(t, "guarded", stubborn)
	root, daemon := number(t, host.Dir, "root.pid"), number(t, host.Dir, "daemon.pid")
	send(t, host, syscall.SIGINT)
	number(t, host.Dir, "notified")
	send(t, host, syscall.SIGINT)
	wantExit(t, host, 130)
	wantGone(t, root, daemon)
	if exists(host.Dir, keyFile) {
		t.Error("the key is still there")
	}
}

func TestClosedStdoutKillsOnlyChildren(t *testing.T) {
	t.Parallel()
	wantExit(t, startHost(t, "guarded", "true", "kill -PIPE $$"), 128+int(syscall.SIGPIPE))
}

func TestDaemonWithoutMarkOrParentEndsWithItsCall(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lets a process adopt orphans")
	}
	wantExit(t, startHost(t, "guarded", `"$0" detach unmarked`, `! kill -0 "$(cat daemon.pid)"`), 0)
}

func TestReleaseEndsWhatBriefProcessesLeft(t *testing.T) {
	t.Parallel()
	host := startHost(t, "brief", `"$0" detach marked`)
	wantExit(t, host, 0)
	wantGone(t, number(t, host.Dir, "daemon.pid"))
}
