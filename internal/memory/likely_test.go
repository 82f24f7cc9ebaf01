package memory

import (
	"slices"
	"testing"
)

func TestAPlannerGetsTheLessonsOfLikelyFiles(t *testing.T) {
	entries := []Entry{
		{Kind: Review, Text: "rounded", Files: []string{"src/money/cents.go"}},
		{Kind: QA, Text: "header", Files: []string{"README.md", "src/money/cents.go"}},
		{Kind: Decision, Text: "commas", Files: []string{"src/sheet_writer.go"}},
		{Kind: Task, Text: "Implement support for refund exports", Files: []string{"README.md", "src/money/cents.go", "src/sheet_writer.go"}},
		{Kind: Review, Text: "overflow", Files: []string{"web/menu/index.ts"}},
		{Kind: QA, Text: "contrast", Files: []string{"README.md", "web/menu/index.ts"}},
		{Kind: Task, Text: "Dark theme", Files: []string{"README.md", "web/menu/index.ts"}},
		{Kind: Task, Text: "ログイン画面の改善", Files: []string{"gate.go"}},
		{Kind: Review, Text: "stale", Files: []string{"tax_table.go"}},
		{Kind: Review, Text: "timing", Files: []string{"gate.go"}},
	}
	for task, want := range map[string][]string{
		"Implement support for refund exports": {"commas", "header", "rounded"},
		"Speed up the export of refunds":       {"commas", "header", "rounded"},
		"Implement support for user avatars":   nil,
		"Export the audit log":                 nil,
		"Improve the theme":                    {"contrast", "overflow"},
		"Count in whole cents":                 {"header", "rounded"},
		"Translate the menus":                  {"contrast", "overflow"},
		"Buffer the SheetWriter":               {"commas"},
		"Print a table":                        nil,
		"Rebuild the index":                    nil,
		"ログイン画面を速くする":                          {"timing"},
	} {
		got := texts(slices.DeleteFunc(Relevant(entries, task, nil), func(e Entry) bool { return e.Kind == Task }))
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", task, got, want)
		}
	}
	if got := Relevant(entries, "Translate the menus", []string{"po/de.po"}); len(got) > 0 {
		t.Errorf("with its files known, a task needs no guess, but got %q", texts(got))
	}
}
