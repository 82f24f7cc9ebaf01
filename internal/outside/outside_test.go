package outside_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/outside"
)

func read(t *testing.T, content string) (outside.File, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "plan.md")
	if err := errors.Join(os.WriteFile(path, []byte(content), 0o600), os.Chmod(path, 0o460)); err != nil {
		t.Fatal(err)
	}
	file, err := outside.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return file, path
}

func TestRewriteKeepsTheFormOfAFile(t *testing.T) {
	for before, want := range map[string]string{
		"a\nb\n":                           "a\nX\n",
		"a\r\nb":                           "a\r\nX",
		"a\rb\r":                           "a\rX\r",
		"a\nb\r\nc\r\n":                    "a\nX\r\nc\r\n",
		"caf\xe9\nb\n":                     "caf\xe9\nX\n",
		"\xef\xbb\xbfa\r\nb\r\n":           "\xef\xbb\xbfa\r\nX\r\n",
		"\xff\xfea\x00\r\x00\n\x00b\x00":   "\xff\xfea\x00\r\x00\n\x00X\x00",
		"\xfe\xff\x00a\x00\n\x00b\x00\x0a": "\xfe\xff\x00a\x00\n\x00X\x00\x0a",
	} {
		file, path := read(t, before)
		plain := string(file.Text())
		if strings.ContainsAny(plain, "\r\x00\ufeff") {
			t.Errorf("%q is read as %q", before, plain)
		}
		if err := file.Rewrite([]byte(strings.ReplaceAll(plain, "b", "X"))); err != nil {
			t.Fatal(err)
		}
		got, _ := os.ReadFile(path)
		info, _ := os.Stat(path)
		beside, _ := os.ReadDir(filepath.Dir(path))
		if string(got) != want || info.Mode() != 0o460 || len(beside) != 1 {
			t.Errorf("%q became %q with mode %v, among %d files", before, got, info.Mode(), len(beside))
		}
	}
}

func TestRewriteSparesALaterEdit(t *testing.T) {
	file, path := read(t, "a\n")
	if err := errors.Join(os.Chmod(path, 0o600), os.WriteFile(path, []byte("mine\n"), 0o600), os.Chmod(path, 0o460)); err != nil {
		t.Fatal(err)
	}
	err := file.Rewrite([]byte("fixed\n"))
	if got, _ := os.ReadFile(path); !errors.Is(err, outside.ErrEditedMeanwhile) || string(got) != "mine\n" {
		t.Errorf("got %v and %q", err, got)
	}
}

// Findings, decisions and the memory hold these names.
func TestANameFollowsFromThePathAlone(t *testing.T) {
	const path = "/home/ann/.claude/plans/x.md"
	name := outside.NameOf(path)
	if name != "outside-70818448/x.md" || name == outside.NameOf("/home/ann/x.md") {
		t.Errorf("got %s", name)
	}
	if !(outside.Documents{name: path}).AreSound() || (outside.Documents{name: "/home/ann/.profile"}).AreSound() {
		t.Error("a name is sound for its own path only")
	}
}
