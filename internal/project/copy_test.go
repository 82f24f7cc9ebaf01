package project

import (
	"errors"
	"io/fs"
	"os"
	"testing"
)

func TestCopyMakesIndependentFiles(t *testing.T) {
	checkout, worktree, outside := t.TempDir(), t.TempDir(), t.TempDir()
	if err := errors.Join(
		os.WriteFile(outside+"/env", []byte("key"), 0o600), os.Symlink(outside+"/env", checkout+"/.env"),
		os.WriteFile(outside+"/kept", []byte("kept"), 0o600), os.Symlink(outside+"/kept", worktree+"/.env"),
		os.MkdirAll(checkout+"/bin/.git", 0o755), os.WriteFile(checkout+"/bin/.git/HEAD", nil, 0o600),
		os.WriteFile(checkout+"/bin/tool", []byte("#!"), 0o500), os.Symlink(".", checkout+"/bin/loop"), os.Symlink("gone", checkout+"/dangling"),
	); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if err := Copy(checkout, worktree, []string{".env", "bin/", "dangling"}); err != nil {
			t.Fatal(err)
		}
	}
	for name, mode := range map[string]fs.FileMode{"/.env": 0o600, "/bin/tool": 0o500} {
		if info, err := os.Lstat(worktree + name); err != nil || info.Mode() != mode {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	for path, want := range map[string]string{worktree + "/.env": "key", outside + "/kept": "kept"} {
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q", path, got)
		}
	}
	if entries, _ := os.ReadDir(worktree + "/bin"); len(entries) != 1 {
		t.Errorf("bin holds %v", entries)
	}
}

func TestCopyStaysInTheWorktree(t *testing.T) {
	checkout, worktree, outside := t.TempDir(), t.TempDir(), t.TempDir()
	if err := errors.Join(os.Mkdir(checkout+"/conf", 0o755), os.WriteFile(checkout+"/conf/key", nil, 0o600), os.Symlink(outside, worktree+"/conf")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"conf/key", "../x", "/x"} {
		if err := Copy(checkout, worktree, []string{name}); err == nil {
			t.Errorf("%s was copied", name)
		}
	}
	if entries, _ := os.ReadDir(outside); len(entries) != 0 {
		t.Errorf("wrote %v", entries)
	}
}
