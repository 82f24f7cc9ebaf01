package safefile_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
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

func TestTempDirRemovesOnlyAbandonedOnes(t *testing.T) {
	temp := t.TempDir()
	t.Setenv("TMPDIR", temp)
	live, removeLive, err := safefile.TempDir("mine-")
	for _, name := range []string{"mine-abandoned", "other"} {
		err = errors.Join(err, os.Mkdir(filepath.Join(temp, name), 0o700))
	}
	if err != nil {
		t.Fatal(err)
	}
	defer removeLive()
	_, remove, err := safefile.TempDir("mine-")
	if err != nil {
		t.Fatal(err)
	}
	remove()
	if left, _ := filepath.Glob(filepath.Join(temp, "*")); !slices.Equal(left, []string{live, filepath.Join(temp, "other")}) {
		t.Errorf("left %q", left)
	}
}
