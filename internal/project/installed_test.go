package project_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"twofold/internal/project"
)

func TestInstalledSourcesAreThoseOfTheProjectsAboveTheFiles(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	in := func(name string) string { return filepath.Join(root, name) }
	t.Setenv("HOME", in("home"))
	for _, variable := range []string{"GOPATH", "GOMODCACHE", "CARGO_HOME"} {
		t.Setenv(variable, "")
	}
	for _, folder := range []string{
		"home/go/pkg/mod", "home/.cargo/registry/src", "home/.ssh", "worktree/api/go.mod", "worktree/other/Cargo.toml", "worktree/node_modules",
		"checkout/node_modules", "checkout/web/node_modules", "checkout/other/node_modules", "checkout/api",
	} {
		if err := os.MkdirAll(in(folder), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Symlink(in("home/.ssh"), in("checkout/api/node_modules")); err != nil {
		t.Fatal(err)
	}
	got := project.InstalledSources(in("checkout"), in("worktree"), []string{"api/v1/a.go", "web/a.js"})
	if want := []string{in("checkout/web/node_modules"), in("home/go/pkg/mod")}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
