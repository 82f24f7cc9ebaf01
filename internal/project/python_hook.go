package project

import (
	"crypto/sha256"
	_ "embed" // For sitecustomize.py.
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

//go:embed sitecustomize.py
var pythonHook string

// writePythonHook writes the sitecustomize.py for one worktree below scratch, and gives its folder.
// The paths are in the file and not in variables, which tools such as tox do not pass on.
func writePythonHook(scratch string, both trees) (folder string, err error) {
	// Hex needs no quoting, whatever bytes a path has.
	script := strings.NewReplacer(
		"@CHECKOUT@", hex.EncodeToString([]byte(both.checkout)),
		"@WORKTREE@", hex.EncodeToString([]byte(both.worktree)),
	).Replace(pythonHook)
	sum := sha256.Sum256([]byte(script))
	folder = filepath.Join(scratch, fmt.Sprintf("python-%x", sum[:8]))
	if !filepath.IsAbs(folder) || strings.Contains(folder, ":") {
		return "", fmt.Errorf("%s cannot be put in PYTHONPATH, which needs an absolute path with no colon", folder)
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	draft, err := os.CreateTemp(folder, "draft-")
	if err != nil {
		return "", err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(script)
	if err := errors.Join(err, draft.Close()); err != nil {
		return "", err
	}
	return folder, os.Rename(draft.Name(), filepath.Join(folder, "sitecustomize.py"))
}
