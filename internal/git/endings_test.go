package git_test

import (
	"os"
	"path/filepath"
	"testing"

	"twofold/internal/git"
)

func TestAnEndingIsAppliedToEveryLineOnce(t *testing.T) {
	const mixed = "a\r\nb\nc\rd"
	equal(t, string(git.LF.Apply([]byte(mixed))), "a\nb\nc\rd")
	equal(t, string(git.CRLF.Apply([]byte(mixed))), "a\r\nb\r\nc\rd")
}

func TestSwappedLineEndings(t *testing.T) {
	f := newFixture(t, files{
		"dos": "a\r\nb\r\n", "unix": "a\nb\n", "kept": "a\r\n", "gone": "a\n", "mixed": "a\nb\n",
		"declared": "a\n", ".gitattributes": "declared text\n",
	})
	write(f.Path, files{"dos": "a\nb\n", "unix": "a\r\nb\r\n", "kept": "b\r\n", "gone": "", "mixed": "a\r\nb\n", "declared": "a\r\n"})
	paths := []string{"dos", "unix", "kept", "gone", "mixed", "declared"}
	equal(t, must(f.SwappedLineEndings(t.Context(), paths)), map[string]git.Ending{"dos": git.CRLF, "unix": git.LF})

	// git now undoes a swap to CRLF by itself.
	f.git("config", "core.autocrlf", "input")
	equal(t, must(f.SwappedLineEndings(t.Context(), paths)), map[string]git.Ending{"dos": git.CRLF})
}

func TestRewriteKeepsTheModeAndLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	write(dir, files{"script": "a\nb"})
	script := filepath.Join(dir, "script")
	ok(t, os.Chmod(script, 0o775))
	ok(t, git.CRLF.Rewrite(script, filepath.Join(dir, "draft")))
	equal(t, read(dir, "script"), "a\r\nb")
	equal(t, must(os.Stat(script)).Mode(), 0o775)
	equal(t, len(must(os.ReadDir(dir))), 1)
}
