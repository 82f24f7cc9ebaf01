package claude

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"twofold/internal/agent"
	"twofold/internal/config"
)

func TestTidyKeepsWhatHasContent(t *testing.T) {
	checkout, content := t.TempDir(), &fstest.MapFile{Data: []byte("the user's")}
	own := fstest.MapFS{
		".claude/settings.json": content, ".git/config.worktree": content, ".git/remotes/origin": content,
		".git/objects/info/alternates": content, ".git/objects/info/commit-graphs/chain": content,
	}
	if err := os.CopyFS(checkout, own); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(filepath.Join(checkout, ".claude", ".cc-writes"), 0o700); err != nil {
		t.Fatal(err)
	}
	New("claude", config.Agent{}, true).Tidy(agent.Repository{Checkout: checkout, GitDir: filepath.Join(checkout, ".git")})
	for name := range own {
		if _, err := os.Stat(filepath.Join(checkout, name)); err != nil {
			t.Error(err)
		}
	}
}
