package project

import (
	"maps"
	"slices"
	"testing"
)

func TestRehome(t *testing.T) {
	for name, c := range map[string]struct {
		checkout, worktree layout
		removed            string
		changed            layout
	}{
		"the worktree has the place": {
			checkout: layout{"lib/a": "old"},
			worktree: layout{"lib/a": "new", "node_modules/lib": "-> ALIAS/lib", "root": "-> ../../shop"},
			changed:  layout{"node_modules/lib": "-> ../lib", "root": "-> ."},
		},
		"links that lead elsewhere": {
			checkout: layout{".git/lfs/a": ""},
			worktree: layout{"a": "", "b": "-> a", "out": "-> OUTSIDE", "lfs": "-> CHECKOUT/.git/lfs", "loop": "-> loop"},
		},
		"plain dependencies are shared": {
			checkout: layout{"node_modules/dep/cli": "", "node_modules/.bin/dep": "-> ../dep/cli", "node_modules/out": "-> OUTSIDE"},
			worktree: layout{"node_modules": "-> CHECKOUT/node_modules"},
		},
		"a workspace's dependencies are copied": {
			checkout: layout{"lib/a": "old", "node_modules/lib": "-> ../lib", "node_modules/dep/cli": "cli", "node_modules/.bin/dep": "-> ../dep/cli"},
			worktree: layout{"lib/a": "new", "node_modules": "-> CHECKOUT/node_modules", "dep": "-> node_modules/dep/cli"},
			removed:  "node_modules",
			changed:  layout{"node_modules/lib": "-> ../lib", "node_modules/dep/cli": "cli", "node_modules/.bin/dep": "-> ../dep/cli"},
		},
		"code reached by way of other dependencies": {
			checkout: layout{"lib/a": "old", "node_modules/dep/a": "", "node_modules/lib": "-> ../lib", "web/node_modules/dep": "-> ../../node_modules/dep"},
			worktree: layout{"web/node_modules": "-> CHECKOUT/web/node_modules"},
			removed:  "web/node_modules",
			changed:  layout{"web/node_modules/dep": "-> ../../node_modules/dep"},
		},
		"anything else is copied": {
			checkout: layout{".env": "key", "local/a": "a", "local/b": "-> a"},
			worktree: layout{".env": "-> CHECKOUT/.env", "data": "-> CHECKOUT/local"},
			removed:  "data",
			changed:  layout{".env": "key", "data/a": "a", "data/b": "-> a"},
		},
		"a write through a dangling link would reach the checkout": {
			worktree: layout{"log": "-> CHECKOUT/log"},
			removed:  "log",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			s.write(s.checkout, c.checkout)
			s.write(s.worktree, c.worktree)
			s.must(Rehome(s.checkout, s.worktree, slices.Sorted(maps.Keys(c.worktree))))
			delete(c.worktree, c.removed)
			s.expect(s.worktree, c.worktree, c.changed)
			s.expect(s.checkout, c.checkout)
		})
	}
}

func TestRehomeChangesNoLinkOfTheCheckout(t *testing.T) {
	s := newSite(t)
	checkout := layout{"a": "", "node_modules/a": "-> CHECKOUT/a"}
	s.write(s.checkout, checkout)
	s.write(s.worktree, layout{"a": "", "node_modules": "-> CHECKOUT/node_modules"})
	s.must(Rehome(s.checkout, s.worktree, []string{"node_modules/a", "../../shop/node_modules/a"}))
	s.expect(s.checkout, checkout)
}
