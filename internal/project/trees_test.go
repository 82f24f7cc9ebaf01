package project

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// layout describes files by their text, and links as "-> target".
// In both, CHECKOUT, WORKTREE, OUTSIDE and ALIAS stand for the folders of a site.
type layout map[string]string

// site is a checkout, a worktree, a folder outside both, and a link to the checkout.
type site struct {
	testing.TB
	checkout, worktree, outside, alias string
}

func newSite(t testing.TB) site {
	root, err := filepath.EvalSymlinks(t.TempDir())
	s := site{TB: t, checkout: root + "/shop", worktree: root + "/runs/one", outside: root + "/outside", alias: root + "/alias"}
	s.must(err)
	for _, folder := range []string{s.checkout, s.worktree, s.outside} {
		s.must(os.MkdirAll(folder, 0o755))
	}
	s.must(os.Symlink(s.checkout, s.alias))
	return s
}

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) expand(text string) string {
	return strings.NewReplacer("CHECKOUT", s.checkout, "WORKTREE", s.worktree, "OUTSIDE", s.outside, "ALIAS", s.alias).Replace(text)
}

func (s site) write(root string, files layout) {
	s.Helper()
	for name, content := range files {
		path := filepath.Join(root, name)
		s.must(os.MkdirAll(filepath.Dir(path), 0o755))
		text, isLink := strings.CutPrefix(s.expand(content), "-> ")
		if isLink {
			s.must(os.Symlink(text, path))
		} else {
			s.must(os.WriteFile(path, []byte(text), 0o644))
		}
	}
}

// expect checks that the folder holds just what the layouts do. A later layout wins.
func (s site) expect(root string, layouts ...layout) {
	s.Helper()
	want := layout{}
	for _, files := range layouts {
		for name, content := range files {
			want[name] = s.expand(content)
		}
	}
	got := layout{}
	s.must(fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := os.Readlink(filepath.Join(root, name))
			got[name] = "-> " + target
			return err
		}
		content, err := os.ReadFile(filepath.Join(root, name))
		got[name] = string(content)
		return err
	}))
	if !maps.Equal(got, want) {
		s.Errorf("%s\n got %q\nwant %q", root, got, want)
	}
}
