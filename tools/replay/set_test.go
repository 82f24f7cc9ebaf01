package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/fault"
)

var (
	someID  = strings.Repeat("a", 40)
	otherID = strings.Repeat("b", 40)
	goodSet = entry(someID, "bug", "tune", otherID, "It breaks") + entry(otherID, "ordinary", "held-out", "", "It works")
)

func readSetFrom(t *testing.T, content string) ([]commit, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "set.toml")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return readSet(file)
}

func requireRefusal(t *testing.T, err error, message, cure string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", message)
	}
	problem := fault.From(err)
	if problem.Kind != fault.Usage || !strings.Contains(problem.Message, message) || !strings.Contains(problem.Cure, cure) {
		t.Errorf("got %+v, want %q and %q", *problem, message, cure)
	}
}

func TestBuiltInSetHasBothKindsInBothParts(t *testing.T) {
	set, err := readSet("")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range parts {
		for _, k := range kinds {
			if _, err := choose(set, string(p), string(k)); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestBOMAndCRLFChangeNothing(t *testing.T) {
	plain, err := readSetFrom(t, goodSet)
	if err != nil || len(plain) != 2 {
		t.Fatal(plain, err)
	}
	windows, err := readSetFrom(t, "\uFEFF"+strings.ReplaceAll(goodSet, "\n", "\r\n"))
	if err != nil || !slices.Equal(plain, windows) {
		t.Errorf("got %v, %v", windows, err)
	}
}

func TestBadSetIsRefusedWithItsCure(t *testing.T) {
	for _, test := range []struct{ old, replacement, message, cure string }{
		{"[[commit]]", "[[commit", "line 1", "[[commit]] table"},
		{"language", "lang", "line 4: unknown key commit.lang", "language"},
		{`"sh"`, "7", "line 4", "strings"},
		{`"sh"`, `""`, "commit 1: it has no language", "name one"},
		{"shop/repo", "../repo", `commit 1: repo is "../repo"`, "owner/name"},
		{"shop/repo", "shop/..", `commit 1: repo is "shop/.."`, "owner/name"},
		{someID, "aaaaaaa", `commit 1: id is "aaaaaaa"`, "40 digits"},
		{`"bug"`, `"Bug"`, `commit 1: kind is "Bug"`, `"bug" or "ordinary"`},
		{"held-out", "test", `commit 2: part is "test"`, `"tune" or "held-out"`},
		{otherID, "", `commit 1: fixed_by is ""`, "the commit that fixed"},
		{`"bug"`, `"ordinary"`, "commit 1: an ordinary commit has fixed_by", "remove it"},
		{"It breaks", `It\nbreaks`, "commit 1: about is not one line", "one line"},
		{"It works", " ", "commit 2: about is not one line", "one line"},
		{someID, otherID, "commit 2: it repeats commit 1", "remove one"},
	} {
		t.Run(test.message, func(t *testing.T) {
			_, err := readSetFrom(t, strings.Replace(goodSet, test.old, test.replacement, 1))
			requireRefusal(t, err, test.message, test.cure)
		})
	}
	_, err := readSet(filepath.Join(t.TempDir(), "missing.toml"))
	requireRefusal(t, err, "cannot be read", "-set")
}

func TestChoose(t *testing.T) {
	set, _ := readSetFrom(t, goodSet)
	if chosen, err := choose(set, "held-out", all); err != nil || !slices.Equal(chosen, set[1:]) {
		t.Errorf("got %v, %v", chosen, err)
	}
	_, err := choose(set, "held-out", "bug")
	requireRefusal(t, err, "no commit for -part held-out -kind bug", "-set")
}
