package rules

import "testing"

func TestPathsAsPeopleWriteThem(t *testing.T) {
	for front, c := range map[string]struct{ covered, others string }{
		"paths:\n  - \"src/**/*.{ts,tsx}\"\n  - lib/*.go": {"src/a.ts src/b/c.tsx lib/a.go", "a.ts src/a.js x/src/a.ts lib/b/a.go"},
		"paths:\n  - **/*.py\n  - {a,b}/x":                {"a.py x/y/a.py b/x", "a.go c/x"},
		"paths: **/*.{c,h}, docs/":                        {"a.h docs/a/b.md", "a.go"},
		"paths: ['*.sql', ./db, /ops/**]":                 {"a.sql x/a.sql db/a ops/a/b", "x/db/a x/ops/a"},
		"paths: [src/**, '!src/gen/**']":                  {"src/a", "src/gen/a b"},
		"paths:\n  - *.go # backend\n  - a.c, b.c":        {"x/a.go a.c b.c", "c.c"},
		"paths: 'app/[id]/**'":                            {"app/[id]/page.tsx", "app/other/page.tsx"},
	} {
		paths := scopeIn("---\n" + front + "\n---\nrule")
		if paths == nil {
			t.Errorf("%q was not read", front)
			continue
		}
		for _, file := range list(c.covered) {
			if !paths.covers(file) {
				t.Errorf("%q does not cover %s", front, file)
			}
		}
		if paths.coversAny("", list(c.others)) {
			t.Errorf("%q covers one of %s", front, c.others)
		}
	}
}

func TestARuleWithNoReadablePathsIsForEveryFile(t *testing.T) {
	for _, rule := range []string{
		"paths: a", "---\npaths: a", "---\ndescription: d\n---", "---\npaths:\n---", "---\npaths: []\n---", "---\npaths: [a\n---", "---\npaths: ['a{']\n---",
	} {
		if paths := scopeIn(rule); paths != nil {
			t.Errorf("%q: got %q", rule, paths)
		}
	}
}
