package store_test

import (
	"io"
	"os"
	"testing"

	"twofold/internal/store"
)

func TestACommandCanBeReadWhileItRuns(t *testing.T) {
	s := store.Store{Dir: t.TempDir()}
	output, end := begin(t, s, "a1", "/project").LogCommand("check", "check: make test")
	_, err := io.WriteString(output, "so far")
	ok(t, err)
	running := s.Commands("a1")[0]
	written, err := os.ReadFile(s.CommandDir("a1", running.Key).File(store.OutputFile))
	ok(t, err)
	if string(written) != "so far" || !running.Ended.IsZero() {
		t.Errorf("while it runs: %+v with %q", running, written)
	}
	end("exit status 2")
	if ended := s.Commands("a1")[0]; ended.Ended.IsZero() || ended.Failure != "exit status 2" {
		t.Errorf("at its end: %+v", ended)
	}
}

func TestALaterOwnerOverwritesNoCommand(t *testing.T) {
	s := store.Store{Dir: t.TempDir()}
	first := begin(t, s, "a1", "/project")
	_, end := first.LogCommand("check", "earlier")
	end("")
	first.Release()
	_, end = own(t, s, "a1").LogCommand("check", "later")
	end("")
	if all := s.Commands("a1"); len(all) != 2 || all[0].Label != "earlier" || all[1].Label != "later" {
		t.Errorf("got %+v", all)
	}
}
