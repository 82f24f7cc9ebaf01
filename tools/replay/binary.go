package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"twofold/internal/proc"
	"twofold/internal/safefile"
)

// loadBinary reads the Twofold that is to be measured. Without a name, it builds this checkout's.
func loadBinary(ctx context.Context, name string) ([]byte, error) {
	if name == "" {
		return buildBinary(ctx)
	}
	path, err := proc.LookPath(name)
	if err != nil {
		return nil, usageError(name+" is not a program that can be run", "give -twofold the path of a Twofold binary")
	}
	return os.ReadFile(path)
}

func buildBinary(ctx context.Context) ([]byte, error) {
	const cure = "run replay in Twofold's checkout with Go installed, or name a binary with -twofold"
	dir, remove, err := safefile.TempDir("twofold-replay-")
	if err != nil {
		return nil, err
	}
	defer remove()
	path := filepath.Join(dir, "twofold")
	// Without a commit id in it, the binary stays the same until its code changes.
	exit, err := proc.Run(ctx, proc.Spec{Argv: []string{"go", "build", "-buildvcs=false", "-o", path, "twofold/cmd/twofold"}})
	if err != nil {
		return nil, usageError("Twofold cannot be built: "+err.Error(), cure)
	}
	if exit.Code != 0 {
		return nil, usageError("Twofold cannot be built: "+strings.TrimSpace(exit.Stderr), cure)
	}
	return os.ReadFile(path)
}

// keepBinary stores the copy that reviews run, so that a rebuild neither changes a replay nor strands it.
func keepBinary(path string, binary []byte) error {
	if err := safefile.Write(path, binary); err != nil {
		return err
	}
	return os.Chmod(path, 0o700)
}
