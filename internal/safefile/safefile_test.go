package safefile_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"twofold/internal/safefile"
)

func TestFailedWriteLeavesTheOldContent(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	// A directory in the draft's place makes the next write fail.
	if err := errors.Join(safefile.Write(path, []byte("old")), os.Mkdir(path+".new", 0o700)); err != nil {
		t.Fatal(err)
	}
	err := safefile.Write(path, []byte("new"))
	if content, _ := os.ReadFile(path); err == nil || string(content) != "old" {
		t.Errorf("got %q, %v", content, err)
	}
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != safefile.FileMode {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestLockHasOneHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	for range 2 {
		unlock, err := safefile.Lock(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		if _, err := safefile.Lock(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a second holder got %v", err)
		}
		cancel()
		unlock()
	}
}
