package ui

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"twofold/internal/event"
	"twofold/internal/report/sample"
)

// openPTY returns the person's end and the program's end of a new terminal.
func openPTY(t *testing.T) (person, program *os.File) {
	t.Helper()
	person, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		t.Skip(err)
	}
	t.Cleanup(func() { person.Close() })
	if err := unix.IoctlSetPointerInt(int(person.Fd()), unix.TIOCSPTLCK, 0); err != nil {
		t.Fatal(err)
	}
	number, err := unix.IoctlGetUint32(int(person.Fd()), unix.TIOCGPTN)
	if err != nil {
		t.Fatal(err)
	}
	if program, err = os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { program.Close() })
	return person, program
}

func readUntil(t *testing.T, screen *bufio.Reader, wanted string) string {
	t.Helper()
	var seen strings.Builder
	for !strings.HasSuffix(seen.String(), wanted) {
		next, err := screen.ReadByte()
		if err != nil {
			t.Fatalf("%v after %q", err, seen.String())
		}
		seen.WriteByte(next)
	}
	return seen.String()
}

func TestCapabilities(t *testing.T) {
	_, tty := openPTY(t)
	for env, want := range map[string][2]bool{
		"TERM=xterm": {true, true}, "CI=false": {true, true}, "NO_COLOR=": {true, true},
		"NO_COLOR=yes": {false, true}, "CI=true": {false, false}, "TERM=dumb": {false, false},
	} {
		terminal := Terminal{In: tty, Err: tty, Env: []string{env}}
		if got := [2]bool{terminal.Live(), terminal.Interactive()}; got != want {
			t.Errorf("%s: live and interactive are %v", env, got)
		}
	}
	var log strings.Builder
	piped := Terminal{In: tty, Err: &log}
	piped.Bell()
	if piped.Live() || piped.Interactive() || log.Len() > 0 || (Terminal{In: strings.NewReader(""), Err: tty}).Interactive() {
		t.Error("a pipe passed for a terminal")
	}
}

func TestTheLiveViewLeavesTheTerminalAlone(t *testing.T) {
	person, tty := openPTY(t)
	screen, terminal := bufio.NewReader(person), Terminal{In: tty, Err: tty}
	sink, stop := Watch(terminal)
	sink(event.Started{Run: "r1"})
	sink(event.Began{Job: "a", Label: "working"})
	output := readUntil(t, screen, "working")
	if modes, err := unix.IoctlGetTermios(int(tty.Fd()), unix.TCGETS); err != nil || modes.Lflag&unix.ISIG == 0 {
		t.Errorf("Ctrl-C is no longer a signal: %v", err)
	}
	stop()
	terminal.Bell()
	output += strings.TrimSuffix(readUntil(t, screen, "\a"), "\a")
	if got := replay(t, output); got != "run r1\n" {
		t.Errorf("left %q", got)
	}
}

func TestDecideIgnoresEarlierKeysAndHonoursNoColor(t *testing.T) {
	person, tty := openPTY(t)
	screen := bufio.NewReader(person)
	_, _ = io.WriteString(person, "d\nd!")
	readUntil(t, screen, "!")

	var r recorder
	done := make(chan error, 1)
	go func() {
		done <- Decide(t.Context(), Terminal{In: tty, Err: tty, Env: []string{"TERM=xterm-256color", "NO_COLOR=yes"}}, sample.Questions(), r.record)
		_, _ = io.WriteString(tty, "quit")
	}()
	if drawn := readUntil(t, screen, "quit"); regexp.MustCompile(`[\[;]3\d[;m]`).MatchString(drawn) {
		t.Errorf("colour in %q", drawn)
	}
	_, _ = io.WriteString(person, "2q")
	if err := <-done; err != nil || !slices.Equal(r.decisions, []string{"2 take second"}) {
		t.Errorf("got %q, %v", r.decisions, err)
	}
}
