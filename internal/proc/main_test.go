package proc_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"twofold/internal/proc"
)

// The test binary also plays a guarded program, and a daemon.
func TestMain(m *testing.M) {
	switch {
	case proc.RunGuardian():
	case len(os.Args) > 2 && os.Args[1] == "host":
		os.Exit(host(os.Args[2], os.Args[3:]))
	case len(os.Args) > 2 && os.Args[1] == "detach":
		detach(os.Args[2] == "unmarked")
	case len(os.Args) > 1 && os.Args[1] == "daemon":
		signal.Ignore(syscall.SIGTERM)
		fmt.Println(os.Getpid())
		time.Sleep(time.Minute)
	default:
		os.Exit(m.Run())
	}
}

// host runs scripts one after the other, as Twofold's main would.
func host(mode string, scripts []string) int {
	if mode != "unguarded" {
		release, err := proc.Guard()
		if err != nil {
			return 1
		}
		defer release()
	}
	ctx, stop := proc.NotifyContext(context.Background(), func() { _ = os.WriteFile("notified", []byte("1\n"), 0o600) })
	defer stop()
	dir, _ := os.Getwd()
	proc.RemoveOnDeath(keyFile)
	proc.RemoveOnDeath("")
	proc.RemoveOnDeath(filepath.Join(dir, "kept"))()
	for _, script := range scripts {
		exit, err := proc.Run(proc.WithOwner(ctx, dir), proc.Spec{Argv: shell(script), Brief: mode == "brief"})
		fmt.Println("ran")
		switch {
		case err != nil:
			return 99
		case exit.Code != 0:
			return exit.Code
		}
	}
	return 0
}

// detach starts a daemon that ignores SIGTERM in a session of its own, writes its id to daemon.pid, and exits.
func detach(unmarked bool) {
	cmd := exec.Command(self(), "daemon")
	cmd.SysProcAttr, cmd.Stderr = &syscall.SysProcAttr{Setsid: true}, os.Stderr
	if unmarked {
		cmd.Env = []string{}
	}
	ready, _ := cmd.StdoutPipe()
	_ = cmd.Start()
	var pid int
	_, _ = fmt.Fscan(ready, &pid)
	_ = os.WriteFile("daemon.pid", fmt.Appendln(nil, pid), 0o600)
	if len(os.Args) > 3 {
		_ = cmd.Wait()
	}
}

func self() string {
	path, _ := os.Executable()
	return path
}

// shell runs a script in which $0 is the test binary.
func shell(script string) []string { return []string{"sh", "-c", script, self()} }

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

// number waits for a file with a line that holds a number.
func number(t *testing.T, dir, name string) (n int) {
	t.Helper()
	eventually(t, name+" is written", func() bool {
		line, _ := os.ReadFile(filepath.Join(dir, name))
		n, _ = strconv.Atoi(strings.TrimSpace(string(line)))
		return strings.HasSuffix(string(line), "\n")
	})
	return n
}

func wantGone(t *testing.T, pids ...int) {
	t.Helper()
	for _, pid := range pids {
		if proc.Alive(pid) {
			t.Errorf("process %d survived", pid)
		}
	}
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}
