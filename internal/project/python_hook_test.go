package project

import (
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/proc"
)

// editableFinder works as setuptools' does, which also finds the children of a package.
const editableFinder = `
import os, sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import spec_from_file_location
MAPPING = {'shop': 'CHECKOUT/lib/shop'}
class Finder:
    @classmethod
    def find_spec(cls, name, path=None, target=None):
        parent = name.rpartition('.')[0]
        if name in MAPPING:
            return spec_from_file_location(name, MAPPING[name] + '/__init__.py')
        if parent in MAPPING:
            return PathFinder.find_spec(name, [MAPPING[parent]])
        if name == 'space':
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = ['CHECKOUT/lib/space']
            return spec
        return PathFinder.find_spec(name, ['CHECKOUT/lib'])
sys.meta_path.append(Finder)
`

// python runs the interpreter and gives all that it printed.
func (s site) python(interpreter string, env []string, args ...string) string {
	s.Helper()
	var output strings.Builder
	argv := append([]string{interpreter, "-B"}, args...)
	exit, err := proc.Run(s.Context(), proc.Spec{Argv: argv, Dir: s.worktree, Env: env, Stdout: &output, Stderr: &output})
	s.must(err)
	if exit.Code != 0 {
		s.Fatalf("exit code %d: %s", exit.Code, output.String())
	}
	return strings.TrimSpace(output.String())
}

// interpreter looks behind a version manager's shim, which would not work in the empty environments of these tests.
func (s site) interpreter() string {
	s.Helper()
	return s.python("python3", proc.Environ(), "-c", "import os, sys; print(os.path.realpath(sys.executable))")
}

func TestPythonImportsTheWorktree(t *testing.T) {
	const script = `
import importlib
for name in "shop shop.added shop.deleted single grown gone space.part installed".split():
    try:
        print(name, importlib.import_module(name).FROM)
    except ImportError:
        print(name, "missing")
`
	const want = "shop new\nshop.added new\nshop.deleted missing\nsingle new\ngrown new\ngone missing\nspace.part new\ninstalled venv"
	const old, changed = "FROM = 'old'", "FROM = 'new'"
	for name, install := range map[string]layout{
		"pth":         {"shop.pth": "CHECKOUT/lib\n"},
		"egg-link":    {"easy-install.pth": "ALIAS/lib\n", "shop.egg-link": "ALIAS/lib\n."},
		"finder hook": {"shop.pth": "import __editable___shop_finder\n", "__editable___shop_finder.py": editableFinder},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.write(s.checkout+"/lib", layout{
				"shop/__init__.py": old, "shop/deleted.py": old, "single.py": old, "grown.py": old, "gone/__init__.py": old, "space/part.py": old,
			})
			s.write(s.worktree+"/lib", layout{
				"shop/__init__.py": changed, "shop/added.py": changed, "single.py": changed, "grown/__init__.py": changed, "space/part.py": changed,
			})
			s.python(s.interpreter(), []string{}, "-m", "venv", "--without-pip", s.checkout+"/.venv")
			packages, err := filepath.Glob(s.checkout + "/.venv/lib/*/site-packages")
			s.must(err)
			s.write(packages[0], install)
			s.write(packages[0], layout{"installed.py": "FROM = 'venv'"})
			interpreter := s.checkout + "/.venv/bin/python"

			got := s.python(interpreter, []string{}, "-c", script)
			if !strings.HasPrefix(got, "shop old") {
				t.Fatalf("without the hook:\n%s", got)
			}
			got = s.python(interpreter, s.commandEnv(), "-W", "error", "-c", script)
			if got != want {
				t.Errorf("with the hook:\n%s", got)
			}
		})
	}
}

func TestPythonRunsTheShadowedSitecustomize(t *testing.T) {
	s := newSite(t)
	s.write(s.outside, layout{"mine/sitecustomize.py": "print('ran')\nNAME = 'mine'"})
	env := s.commandEnv("PYTHONPATH=" + s.outside + "/mine")
	// A check may itself run Twofold, which adds a second hook.
	s.worktree = s.outside
	env = s.commandEnv(env...)
	got := s.python(s.interpreter(), env, "-c", "import sitecustomize; print(sitecustomize.NAME)")
	if got != "ran\nmine" {
		t.Errorf("got %q", got)
	}
}

func TestPythonTakesAnyPathAndNeedsNoOtherSitecustomize(t *testing.T) {
	s := newSite(t)
	s.worktree += ` "é\'`
	s.write(s.worktree, layout{"lib/shop.py": "print('new')"})
	s.write(s.checkout, layout{"lib/shop.py": "print('old')"})
	// Dropping the folders that hold one stands for an installation that has none.
	script := s.expand(`
import os, sys
sys.path[2:] = [entry for entry in sys.path[2:] if not os.path.exists(entry + "/sitecustomize.py")]
import sitecustomize
print(sitecustomize.__name__)
`)
	got := s.python(s.interpreter(), s.commandEnv(), "-S", "-c", script)
	if got != "sitecustomize" {
		t.Errorf("got %q", got)
	}
	script = s.expand("import sys; sys.path.append('CHECKOUT/lib'); import shop")
	got = s.python(s.interpreter(), s.commandEnv(), "-c", script)
	if got != "new" {
		t.Errorf("got %q", got)
	}
}
