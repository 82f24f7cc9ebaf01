package review

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/issue"
	"twofold/internal/protocol"
)

func filesToPlaceIn(t *testing.T) reviewedFiles {
	t.Helper()
	dir := t.TempDir()
	for _, name := range []string{"app.py", "lib.py", "b/lib.py", "src/my app.py", "log:12", ".git"} {
		file := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(file), 0o700)
		if err := os.WriteFile(file, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return reviewedFiles{worktree: dir, roots: []string{dir, "/home/me/shop"}, changed: []string{"app.py", "deleted.py"}}
}

func TestAPlaceIsReadAsItIsMeant(t *testing.T) {
	files := filesToPlaceIn(t)
	for want, spellings := range map[string][]string{
		"app.py": {"app.py", "./app.py", "b/app.py", "a/app.py", "`app.py`", " app.py\n", "/app.py", files.worktree + "/app.py", "/home/me/shop/app.py"},
		"app.py:3": {
			"app.py:3", "app.py:3-5", "app.py:3:14", "app.py:3:1-5:2", "app.py:L3", "app.py:3,9", "app.py#L3", "app.py#L3-L5", "app.py#L3C2-L5C1",
			"app.py(3,14)", "app.py (lines 3-5)", "app.py, line 3", "`b/app.py:3`", "`app.py`:3", "file://" + files.worktree + "/app.py#L3",
		},
		"src/my app.py":  {`src\my app.py`, `"b/src/my app.py"`, "file://" + files.worktree + "/src/my%20app.py"},
		"b/lib.py":       {"b/lib.py", "b/b/lib.py"},
		"b/lib.py:2":     {"b/lib.py:2"},
		"deleted.py":     {"a/deleted.py"},
		"missing.py:1":   {"missing.py:1"},
		"b/missing.py":   {"b/missing.py"},
		"app/(shop)/a.x": {"app/(shop)/a.x"},
	} {
		for _, spelling := range spellings {
			got := files.place(protocol.Finding{File: spelling})
			if issue.Place(got) != want || got.Detail != "" {
				t.Errorf("%q: got %+v, want %s", spelling, got, want)
			}
		}
	}
	if got := files.place(protocol.Finding{File: "log:12"}); got.File != "log:12" || got.Line != 0 {
		t.Errorf("a file with a colon in its name became %+v", got)
	}
}

func TestTheLineFieldWinsAndTheOtherLineIsKept(t *testing.T) {
	files := filesToPlaceIn(t)
	if got := files.place(protocol.Finding{File: "app.py:1-3", Line: 2}); got.Line != 2 || got.Detail != "" {
		t.Errorf("within the range: %+v", got)
	}
	if got := files.place(protocol.Finding{File: "app.py:9", Line: 2}); got.Line != 2 || !strings.Contains(got.Detail, "app.py:9") {
		t.Errorf("outside it: %+v", got)
	}
}

func TestAPlaceOutsideTheRepositoryIsLost(t *testing.T) {
	files := filesToPlaceIn(t)
	for _, named := range []string{"/etc/passwd", "../app.py:3", ".git", "`.GIT/config`", files.worktree + "/../app.py", "/home/me/shop2/app.py"} {
		got := files.place(protocol.Finding{File: named, Line: 3})
		if got.File != "" || got.Line != 0 || !strings.Contains(got.Detail, named) {
			t.Errorf("%q: got %+v", named, got)
		}
	}
}
