package project

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func TestCopy(t *testing.T) {
	const packages = ".venv/lib/python3/site-packages/"
	for name, c := range map[string]struct {
		checkout, worktree, outside layout
		// paths are all that the checkout has, unless given.
		paths string
		made  layout
	}{
		"what the worktree has stays": {
			checkout: layout{"file": "user", "link": "user", "linked/key": "user", "plain/key": "user", "folder": "user", "new": "new"},
			worktree: layout{"file": "agent", "link": "-> OUTSIDE/gone", "linked": "-> OUTSIDE", "plain": "agent", "folder/a": "agent"},
			made:     layout{"new": "new"},
		},
		"nested repository": {
			checkout: layout{"tool/.git/HEAD": "", "tool/a": "a", "tool/b": "-> a", "tool/loop": "-> .", "dangling": "-> gone"},
			paths:    "tool/ dangling vanished",
			made:     layout{"tool/a": "a", "tool/b": "-> a", "tool/loop": "-> ."},
		},
		"links into the checkout": {
			checkout: layout{
				"packages/lib/a": "old", "node_modules/relative": "-> ../packages/lib", "node_modules/@x/absolute": "-> CHECKOUT/packages/lib",
				"node_modules/aliased": "-> ALIAS/packages/lib", "node_modules/chained": "-> OUTSIDE/back", "node_modules/root": "-> ..",
			},
			outside:  layout{"back": "-> CHECKOUT/packages/lib"},
			worktree: layout{"packages/lib/a": "new"},
			made: layout{
				"node_modules/relative": "-> ../packages/lib", "node_modules/@x/absolute": "-> ../../packages/lib",
				"node_modules/aliased": "-> ../packages/lib", "node_modules/chained": "-> ../packages/lib", "node_modules/root": "-> ..",
			},
		},
		"a tracked link that the change points elsewhere": {
			checkout: layout{"v1/a": "", "current": "-> v1", "node_modules/lib": "-> ../current"},
			worktree: layout{"v1/a": "", "v2/a": "", "current": "-> v2"},
			made:     layout{"node_modules/lib": "-> ../current"},
		},
		"a missing target comes along": {
			checkout: layout{".env": "-> config/env.local", "again": "-> .env", "config/env.local": "key", "certs": "-> local", "local/a": "a", "local/up": "-> ../certs"},
			paths:    ".env again certs config/env.local",
			made:     layout{".env": "-> config/env.local", "again": "-> config/env.local", "config/env.local": "key", "certs": "-> local", "local/a": "a", "local/up": "-> ."},
		},
		"a deleted package stays deleted": {
			checkout: layout{"lib/a": "old", "node_modules/lib": "-> ../lib", "node_modules/.bin/tool": "-> ../../dist/unbuilt"},
			paths:    "node_modules/",
			made:     layout{"node_modules/lib": "-> ../lib", "node_modules/.bin/tool": "-> ../../dist/unbuilt"},
		},
		"links to the outside are copied": {
			checkout: layout{".env": "-> OUTSIDE/env", "data": "-> ../outside/data", "src/a": "old"},
			outside:  layout{"env": "key", "data/a": "a", "data/loop": "-> .", "data/back": "-> CHECKOUT/src"},
			worktree: layout{"src/a": "new"},
			made:     layout{".env": "key", "data/a": "a", "data/back": "-> ../src"},
		},
		"but not in a dependency folder": {
			checkout: layout{".venv/bin/python": "-> OUTSIDE/python", ".venv/bin/python3": "-> CHECKOUT/.venv/bin/python", ".venv/near": "-> ../../outside/real"},
			outside:  layout{"python": "-> real", "real": ""},
			made:     layout{".venv/bin/python": "-> OUTSIDE/python", ".venv/bin/python3": "-> OUTSIDE/real", ".venv/near": "-> OUTSIDE/real"},
		},
		"a dependency folder kept outside": {
			checkout: layout{"node_modules": "-> OUTSIDE"},
			outside:  layout{"dep/cli": "cli", ".bin/dep": "-> ../dep/cli"},
			made:     layout{"node_modules/dep/cli": "cli", "node_modules/.bin/dep": "-> ../dep/cli"},
		},
		"a link above the checkout": {
			checkout: layout{"up": "-> ..", "a": "old"},
			worktree: layout{"a": "new"},
			made:     layout{"up/shop": "-> ..", "up/alias": "-> ..", "up/runs/one": "-> ../.."},
		},
		"virtual environment": {
			checkout: layout{
				packages + "a.pth": "CHECKOUT/src\nCHECKOUT\nCHECKOUT-old\n/oldCHECKOUT\n", packages + "a.egg-link": "CHECKOUT\n.",
				packages + "__editable___a_finder.py": "{'a': 'CHECKOUT/a'}", packages + "other.py": "'CHECKOUT'", "model.pth": "CHECKOUT",
				".venv/bin/activate": "#\nVIRTUAL_ENV=\"CHECKOUT/.venv\"", ".venv/bin/tool": "#!CHECKOUT/.venv/bin/python\n'CHECKOUT'",
				"env/pyvenv.cfg": "", "env/bin/long": "#!/bin/sh\n'''exec' CHECKOUT/env/bin/python", "bin/mine": "#!CHECKOUT/sh",
			},
			made: layout{
				packages + "a.pth": "WORKTREE/src\nWORKTREE\nCHECKOUT-old\n/oldCHECKOUT\n", packages + "a.egg-link": "WORKTREE\n.",
				packages + "__editable___a_finder.py": "{'a': 'WORKTREE/a'}", packages + "other.py": "'CHECKOUT'", "model.pth": "CHECKOUT",
				".venv/bin/activate": "#\nVIRTUAL_ENV=\"WORKTREE/.venv\"", ".venv/bin/tool": "#!WORKTREE/.venv/bin/python\n'CHECKOUT'",
				"env/pyvenv.cfg": "", "env/bin/long": "#!/bin/sh\n'''exec' WORKTREE/env/bin/python", "bin/mine": "#!CHECKOUT/sh",
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.write(s.checkout, c.checkout)
			s.write(s.worktree, c.worktree)
			s.write(s.outside, c.outside)
			paths := strings.Fields(c.paths)
			if len(paths) == 0 {
				paths = slices.Sorted(maps.Keys(c.checkout))
			}
			plan, err := PlanCopy(s.alias, s.worktree, paths)
			s.must(err)
			s.expect(s.worktree, c.worktree)
			if !slices.Equal(slices.Sorted(slices.Values(plan.Names())), slices.Sorted(maps.Keys(c.made))) {
				t.Errorf("names: %q", plan.Names())
			}
			s.must(plan.Make())
			s.expect(s.worktree, c.worktree, c.made)
			s.expect(s.checkout, c.checkout)
			s.expect(s.outside, c.outside)

			again, err := PlanCopy(s.checkout, s.worktree, paths)
			s.must(err)
			if len(again.Names()) != 0 {
				t.Errorf("a second copy would write %q", again.Names())
			}
		})
	}
}

func TestCopyKeepsModesAndLeavesOutPipes(t *testing.T) {
	s := newSite(t)
	modes := map[string]fs.FileMode{"key": 0o600, "tool": 0o500, "shared": 0o666}
	for name, mode := range modes {
		s.write(s.checkout, layout{name: ""})
		s.must(os.Chmod(s.checkout+"/"+name, mode))
	}
	s.must(syscall.Mkfifo(s.checkout+"/pipe", 0o600))
	plan, err := PlanCopy(s.checkout, s.worktree, []string{"key", "tool", "shared", "pipe"})
	s.must(err)
	s.must(plan.Make())
	for name, mode := range modes {
		info, err := os.Lstat(s.worktree + "/" + name)
		s.must(err)
		if info.Mode() != mode {
			t.Errorf("%s has mode %v", name, info.Mode())
		}
	}
	if isPresent(s.worktree + "/pipe") {
		t.Error("the pipe was copied")
	}
}

func TestMakeKeepsWhatCameAfterThePlan(t *testing.T) {
	s := newSite(t)
	s.write(s.checkout, layout{"a": "user", "conf/key": "user"})
	plan, err := PlanCopy(s.checkout, s.worktree, []string{"a", "conf/key"})
	s.must(err)
	late := layout{"a": "agent", "conf": "-> src", "src/a": "agent"}
	s.write(s.worktree, late)
	s.must(plan.Make())
	s.expect(s.worktree, late)
}

func TestCopyNamesWhatCannotBeCopied(t *testing.T) {
	s := newSite(t)
	s.write(s.checkout, layout{"loop": "-> loop", "twisted": "-> gone/../twisted"})
	for _, name := range []string{"../x", "/x", "loop", "twisted"} {
		_, err := PlanCopy(s.checkout, s.worktree, []string{name})
		if err == nil || !strings.Contains(err.Error(), name+" cannot be copied into the worktree") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func BenchmarkCopyOfDependencies(b *testing.B) {
	s := newSite(b)
	dependencies := layout{}
	for i := range 5000 {
		dependencies[fmt.Sprintf("node_modules/p%d/lib/f%d.js", i/20, i)] = "code"
	}
	s.write(s.checkout, dependencies)
	paths := slices.Sorted(maps.Keys(dependencies))
	for b.Loop() {
		plan, err := PlanCopy(s.checkout, b.TempDir(), paths)
		s.must(err)
		s.must(plan.Make())
	}
}
