package fault_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
	"testing"

	"twofold/internal/fault"
)

func TestFromKeepsTheWholeMessageAndGivesACure(t *testing.T) {
	for want, err := range map[fault.Kind]error{
		fault.Login:    fmt.Errorf("reviewing: %w", fault.New(fault.Login, "logged out", "log in")),
		fault.Disk:     &fs.PathError{Op: "write", Path: "state.json", Err: syscall.ENOSPC},
		fault.Internal: errors.New("unforeseen"),
	} {
		if got := fault.From(err); got.Kind != want || !strings.Contains(got.Message, err.Error()) || got.Cure == "" {
			t.Errorf("want %s, got %#v", want, got)
		}
	}
}
