package rules

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/git"
)

// files are contents by their paths. A content that starts with "-> " makes a link.
type files map[string]string

// world is a scratch home, with a checkout called repo in it.
type world struct {
	*testing.T
	home string
	repo git.Dir
}

// newWorld commits the files that git does not ignore. Their paths are relative to the checkout.
func newWorld(t *testing.T, committed files) world {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{
		"HOME": home, "XDG_CONFIG_HOME": home, "CLAUDE_CONFIG_DIR": "", "CODEX_HOME": "", "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.DevNull,
	} {
		t.Setenv(name, value)
	}
	w := world{T: t, home: home, repo: git.Dir{Path: filepath.Join(home, "repo")}}
	w.write(files{".gitignore": ".env\nCLAUDE.local.md\nprivate/\n*.secret.md\n"})
	w.write(committed)
	w.git("init", "-q")
	w.git("add", "-A")
	w.git("commit", "-qm", "Start")
	return w
}

func (w world) write(all files) {
	w.Helper()
	for name, content := range all {
		path := filepath.Join(w.repo.Path, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		_ = os.Remove(path)
		var err error
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			err = os.Symlink(target, path)
		} else {
			err = os.WriteFile(path, []byte(content), 0o600)
		}
		if err != nil {
			w.Fatal(err)
		}
	}
}

func (w world) git(args ...string) {
	w.Helper()
	settings := []string{"-C", w.repo.Path, "-c", "user.name=T", "-c", "user.email=t@example.com", "-c", "protocol.file.allow=always"}
	output, err := exec.Command("git", append(settings, args...)...).CombinedOutput()
	if err != nil {
		w.Fatalf("git %v: %s", args, output)
	}
}

func (w world) load(touched ...string) Rules { return Load(w.Context(), SourceFor(w.repo), touched) }

func (w world) loadTrusted(touched ...string) Rules {
	source := SourceFor(w.repo)
	source.Trusted = "HEAD"
	return Load(w.Context(), source, touched)
}

// expect checks the last line of each general document, and a part of each warning.
func (w world) expect(got Rules, lastLines []string, warnings ...string) {
	w.Helper()
	var lines []string
	for _, one := range got.General {
		lines = append(lines, one.Text[strings.LastIndex(one.Text, "\n")+1:])
	}
	if !slices.Equal(lines, lastLines) {
		w.Errorf("got %.80q, want %q", lines, lastLines)
	}
	if !slices.EqualFunc(got.Warnings, warnings, strings.Contains) {
		w.Errorf("got the warnings %q, want %q", got.Warnings, warnings)
	}
}

// expectEitherWay checks the checkout and the commit.
func (w world) expectEitherWay(touched, lastLines []string, warnings ...string) {
	w.Helper()
	w.expect(w.load(touched...), lastLines, warnings...)
	w.expect(w.loadTrusted(touched...), lastLines, warnings...)
}

var list = strings.Fields
