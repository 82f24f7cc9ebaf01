package proc_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/iotest"
	"time"

	"twofold/internal/proc"
)

// background starts a process, and returns a function that waits for its outcome.
func background(ctx context.Context, spec proc.Spec) func() (proc.Exit, error) {
	var exit proc.Exit
	failed := make(chan error, 1)
	go func() {
		var err error
		exit, err = proc.Run(ctx, spec)
		failed <- err
	}()
	return func() (proc.Exit, error) {
		err := <-failed
		return exit, err
	}
}

func TestStreamsAndExitCode(t *testing.T) {
	t.Parallel()
	input := strings.Repeat("0123456789", 100_000)
	var stdout bytes.Buffer
	exit, err := proc.Run(t.Context(), proc.Spec{Argv: shell("cat; echo oops >&2; exit 3"), Stdin: strings.NewReader(input), Stdout: &stdout})
	if err != nil || exit != (proc.Exit{Code: 3, Stderr: "oops\n"}) || stdout.String() != input {
		t.Errorf("got %+v, %v and %d bytes", exit, err, stdout.Len())
	}
}

func TestOneWriterKeepsTheOrder(t *testing.T) {
	t.Parallel()
	var both bytes.Buffer
	_, err := proc.Run(t.Context(), proc.Spec{Argv: shell("echo 1; echo 2 >&2; echo 3; echo 4 >&2"), Stdout: &both, Stderr: &both})
	if err != nil || both.String() != "1\n2\n3\n4\n" {
		t.Errorf("got %q, %v", both.String(), err)
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestSlowWriterLosesNothing(t *testing.T) {
	t.Parallel()
	total := 0
	slow := writerFunc(func(p []byte) (int, error) {
		time.Sleep(400 * time.Millisecond)
		total += len(p)
		return len(p), nil
	})
	_, err := proc.Run(t.Context(), proc.Spec{Argv: shell("head -c 90000 /dev/zero"), Stdout: slow, Stderr: writerFunc(io.Discard.Write)})
	if err != nil || total != 90000 {
		t.Errorf("got %d bytes, %v", total, err)
	}
}

func TestFailedStreamEndsTheProcess(t *testing.T) {
	t.Parallel()
	broken := errors.New("broken")
	for name, spec := range map[string]proc.Spec{
		"stdout": {Stdout: writerFunc(func([]byte) (int, error) { return 0, broken })},
		"stdin":  {Stdin: iotest.ErrReader(broken)},
	} {
		spec.Argv = shell("echo hello; sleep 600")
		if _, err := proc.Run(t.Context(), spec); !errors.Is(err, broken) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestUnreadInputIsNoError(t *testing.T) {
	t.Parallel()
	exit, err := proc.Run(t.Context(), proc.Spec{Argv: shell("true"), Stdin: bytes.NewReader(make([]byte, 4<<20))})
	if err != nil || exit.Code != 0 {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestSignalledProcessIsNeverASuccess(t *testing.T) {
	t.Parallel()
	if exit, err := proc.Run(t.Context(), proc.Spec{Argv: shell("kill -9 $$")}); err != nil || exit.Code != 137 {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestStartFailureNamesWhatIsMissing(t *testing.T) {
	t.Parallel()
	for missing, spec := range map[string]proc.Spec{
		"no-such-program": {Argv: []string{"no-such-program"}, Stdin: strings.NewReader("x")},
		"no-such-dir":     {Argv: shell("true"), Dir: filepath.Join(t.TempDir(), "no-such-dir")},
	} {
		if _, err := proc.Run(t.Context(), spec); err == nil || !strings.Contains(err.Error(), missing) {
			t.Errorf("%s: got %v", missing, err)
		}
	}
}

func TestNothingSurvivesACleanExit(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"holds stdout":    "sleep 600 & echo $! >daemon.pid",
		"lost its mark":   "env -i sleep 600 >/dev/null 2>&1 & echo $! >daemon.pid",
		"own session":     `"$0" detach marked`,
		"seen to descend": `"$0" detach unmarked wait & sleep 2; kill -9 $!`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			var stdout bytes.Buffer
			exit, err := proc.Run(t.Context(), proc.Spec{Argv: shell(script + "; echo done"), Dir: dir, Stdout: &stdout})
			if err != nil || exit.Code != 0 || stdout.String() != "done\n" {
				t.Errorf("got %+v, %v, %q", exit, err, stdout.String())
			}
			wantGone(t, number(t, dir, "daemon.pid"))
		})
	}
}

func TestTimeout(t *testing.T) {
	t.Parallel()
	if _, err := proc.Run(t.Context(), proc.Spec{Argv: shell("sleep 600"), Timeout: time.Millisecond}); !errors.Is(err, proc.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestCancelEndsOneTreeAndNoOther(t *testing.T) {
	t.Parallel()
	dir, otherDir := t.TempDir(), t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	wait := background(ctx, proc.Spec{Argv: shell(`trap '' TERM; echo $$ >root.pid; "$0" detach unmarked wait`), Dir: dir})
	waitOther := background(t.Context(), proc.Spec{Argv: shell("echo $$ >root.pid; until [ -e stop ]; do sleep 0.1; done"), Dir: otherDir})
	root, daemon, other := number(t, dir, "root.pid"), number(t, dir, "daemon.pid"), number(t, otherDir, "root.pid")
	cancel()
	if _, err := wait(); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantGone(t, root, daemon)
	if !proc.Alive(other) {
		t.Error("another call's process was ended")
	}
	touch(t, otherDir, "stop")
	if exit, err := waitOther(); err != nil || exit.Code != 0 {
		t.Errorf("the other call: %+v, %v", exit, err)
	}
}

func TestHowACancelledProcessIsAsked(t *testing.T) {
	t.Parallel()
	const script = `trap 'echo INT; exit' INT; trap 'echo TERM; exit' TERM; echo $$ >root.pid
		until [ -e cancelled ] && [ -n "$FINISH" ]; do sleep 0.05; done; echo finished`
	for want, spec := range map[string]proc.Spec{
		"TERM\n":     {},
		"INT\n":      {FirstSignal: syscall.SIGINT},
		"":           {FirstSignal: syscall.SIGKILL},
		"finished\n": {Brief: true, Env: append(proc.Environ(), "FINISH=1")},
	} {
		var stdout bytes.Buffer
		spec.Argv, spec.Dir, spec.Stdout = shell(script), t.TempDir(), &stdout
		ctx, cancel := context.WithCancel(t.Context())
		wait := background(ctx, spec)
		number(t, spec.Dir, "root.pid")
		cancel()
		touch(t, spec.Dir, "cancelled")
		if _, err := wait(); !errors.Is(err, context.Canceled) || stdout.String() != want {
			t.Errorf("want %q, got %q, %v", want, stdout.String(), err)
		}
	}
}

func TestDone(t *testing.T) {
	t.Parallel()
	done := make(chan struct{})
	close(done)
	for script, want := range map[string]proc.Exit{"exec sleep 600": {Lingered: true}, "exit 4": {Code: 4}} {
		if exit, err := proc.Run(t.Context(), proc.Spec{Argv: shell(script), Done: done}); err != nil || exit != want {
			t.Errorf("%s: got %+v, %v", script, exit, err)
		}
	}
}

func TestResultInHandOutlivesCancellation(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	answered := writerFunc(func(p []byte) (int, error) {
		close(done)
		cancel()
		return len(p), nil
	})
	if exit, err := proc.Run(ctx, proc.Spec{Argv: shell("echo; sleep 600"), Stdout: answered, Done: done}); err != nil || !exit.Lingered {
		t.Errorf("got %+v, %v", exit, err)
	}
}

func TestEnvironDropsOnlyRepositoryVariables(t *testing.T) {
	t.Setenv("GIT_INDEX_FILE", "/theirs")
	t.Setenv("GIT_AUTHOR_NAME", "Ada")
	if env := proc.Environ(); slices.Contains(env, "GIT_INDEX_FILE=/theirs") || !slices.Contains(env, "GIT_AUTHOR_NAME=Ada") {
		t.Error("want GIT_AUTHOR_NAME and no GIT_INDEX_FILE")
	}
}

func touch(t *testing.T, dir, name string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
		t.Fatal(err)
	}
}

func BenchmarkRun(b *testing.B) {
	for name, brief := range map[string]bool{"brief": true, "tracked": false} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := proc.Run(b.Context(), proc.Spec{Argv: []string{"true"}, Brief: brief}); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
