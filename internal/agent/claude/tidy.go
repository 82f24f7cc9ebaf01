package claude

import (
	"os"
	"path/filepath"

	"twofold/internal/agent"
)

const marker = ".claude-sandbox-noreplace"

// The sandbox makes an empty mount point for each path that it protects. Children come before their parents.
var (
	gitDirLitter = []string{
		"info/" + marker, "objects/info/" + marker, "objects/info/commit-graphs/" + marker,
		"objects/info/commit-graphs", "objects/info/alternates", "remotes",
		"lfs/tmp/" + marker, "lfs/tmp", "lfs/" + marker, "lfs",
	}
	// This litter is in the git directory, and in that of each worktree.
	worktreeLitter = []string{"config.worktree", "glab-cli", "NOTES_MERGE_WORKTREE"}
)

// Tidy implements agent.Tidier.
func (a *Agent) Tidy(repository agent.Repository) {
	if !a.sandbox {
		return
	}
	if removeEmpty(filepath.Join(repository.Checkout, ".claude", ".cc-writes")) {
		removeEmpty(filepath.Join(repository.Checkout, ".claude"))
	}
	for _, name := range gitDirLitter {
		removeEmpty(filepath.Join(repository.GitDir, name))
	}
	dirs := []string{repository.GitDir}
	worktrees, _ := os.ReadDir(filepath.Join(repository.GitDir, "worktrees")) // There may be none.
	for _, worktree := range worktrees {
		dirs = append(dirs, filepath.Join(repository.GitDir, "worktrees", worktree.Name()))
	}
	for _, dir := range dirs {
		for _, name := range worktreeLitter {
			removeEmpty(filepath.Join(dir, name))
		}
	}
}

func removeEmpty(path string) bool {
	info, err := os.Lstat(path)
	// Remove refuses a directory that holds anything.
	return err == nil && (info.IsDir() || info.Mode().IsRegular() && info.Size() == 0) && os.Remove(path) == nil
}
