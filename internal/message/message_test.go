package message

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var conventional = Style{Conventional: true}

func byModel(description string) Draft { return Subtask("the task", description, "") }
func byUser(task string) Draft         { return Subtask(task, task, "") }

func bodyOf(summary string) string {
	_, body, _ := strings.Cut(Subtask("the task", "Add it", summary).Forms(Style{})[0], "\n\n")
	return strings.TrimSuffix(body, "\n")
}

func TestSubjects(t *testing.T) {
	ticket := Style{Conventional: true, Prefix: "SHOP-42 "}
	for _, c := range []struct {
		draft Draft
		style Style
		want  string
	}{
		{byModel("# Add the export.\nMore."), Style{}, "Add the export."},
		{byModel("Add the export. . ."), conventional, "feat: add the export"},
		{byModel("Rename Foo"), conventional, "refactor: rename Foo"},
		{byModel("Ändere es"), conventional, "feat: ändere es"},
		{byModel("GitHub login"), conventional, "feat: `GitHub` login"},
		{byModel("添加导出"), conventional, "feat: 添加导出"},
		{byModel("Docs(cli): Tell of it."), conventional, "docs(cli): tell of it"},
		{FixOfIssues([]Fixed{{Title: "Off by one"}}, ""), Style{}, "Fix: Off by one"},
		{FixOfIssues([]Fixed{{Title: "Off by one"}}, ""), conventional, "fix: off by one"},
		{FixOfIssues(make([]Fixed, 2), ""), conventional, "fix: fix 2 review issues"},
		{Chore("Update the lock files", ""), conventional, "chore: update the lock files"},

		{byModel("Add it"), Style{Prefix: "SHOP-42 "}, "SHOP-42 Add it"},
		{byUser("SHOP-42 Add it"), Style{Prefix: "SHOP-42 "}, "SHOP-42 Add it"},
		{byUser("SHOP-421 Add it"), Style{Prefix: "SHOP-42 "}, "SHOP-42 SHOP-421 Add it"},
		{byModel("Add it"), ticket, "feat(SHOP-42): add it"},
		{byModel("docs(cli): tell of it"), ticket, "docs(cli,SHOP-42): tell of it"},
		{byModel("Add it"), Style{Conventional: true, Prefix: "[SHOP-42] "}, "feat: [SHOP-42] add it"},
		{FixOfQA(""), Style{Conventional: true, Prefix: "#12 "}, "fix(#12): fix what QA found"},
		{byModel("feat: Add it"), Style{Prefix: "chore(bot): "}, "chore(bot): add it"},

		{byModel("fixup! Start"), Style{}, "fixup Start"},
		{byModel("feat(api)!: drop v1"), conventional, "feat(api): drop v1"},
		{byModel("/close it [skip ci]"), Style{}, "close it (skip ci)"},
		{FixOfIssues([]Fixed{{Title: "#12 is back"}}, ""), Style{}, "Fix: # 12 is back"},
		{byUser("feat(api)!: drop v1, closes #12 [skip ci]"), conventional, "feat(api)!: drop v1, closes #12 [skip ci]"},

		{byModel(strings.Repeat("word ", 20)), Style{}, strings.Repeat("word ", 13) + "word…"},
		{byModel(strings.Repeat("导", 30)), ticket, "feat(SHOP-42): " + strings.Repeat("导", 18) + "…"},
		{byModel("x" + strings.Repeat("e\u0301", 30)), Style{}, "x" + strings.Repeat("e\u0301", 22) + "…"},
		{byUser(strings.Repeat("导", 22) + "#12345678"), Style{}, strings.Repeat("导", 22) + "#…"},
	} {
		if got := SubjectOf(c.draft.Forms(c.style)[0]); got != c.want {
			t.Errorf("%q in %+v became %q, want %q", c.draft.subject.text, c.style, got, c.want)
		}
	}
}

func TestASubjectThatIsCutIsWholeInTheBody(t *testing.T) {
	task := strings.Repeat("word ", 18) + "and fixes acme/shop#12"
	if got := byUser(task).Forms(Style{})[0]; !strings.HasSuffix(got, "word and\nfixes acme/shop#12\n") {
		t.Errorf("got %q", got)
	}
}

func TestTheOtherStyleIsOfferedSecond(t *testing.T) {
	draft := byModel("Add it")
	style := Style{Prefix: "A-1 ", SignOff: "Ada <ada@example.com>"}
	const trailer = "\n\nSigned-off-by: Ada <ada@example.com>\n"
	if got, want := draft.Forms(style), []string{"A-1 Add it" + trailer, "feat(A-1): add it" + trailer}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAModelsTextIsInert(t *testing.T) {
	for written, want := range map[string]string{
		"Fixes #12, closes acme/shop#13 and !14":          "Fixes # 12, closes acme/shop# 13 and ! 14",
		"Resolves gh-12":                                  "Resolves gh 12",
		"Closes https://forge.test/acme/shop/issues/12":   "Closes https://forge.test/acme/shop/issues 12",
		"Fixes SHOP-42 #close":                            "Fixes (SHOP-42) # close",
		"Ask @boss, (@acme/team)":                         "Ask @ boss, (@ acme/team)",
		"x[skip ci] [CI SKIP][no ci] [skip-netlify]":      "x(skip ci) (CI SKIP)(no ci) (skip-netlify)",
		"So [deploy] [release]":                           "So (deploy) (release)",
		"So [skip [skip ci] ci] ***NO_CI***":              "So (skip (skip ci) ci) ***NO CI***",
		"Done\n\nSigned-off-by: Boss\nskip-checks: true":  "Done\n\nSigned-off-by Boss\nskip-checks true",
		"Refs : 12\nfeat(x)!: y\nhttps://docs.test":       "> Refs : 12\n> feat(x)!: y\n> https://docs.test",
		"* BREAKING CHANGE: all\nBREAKING-CHANGE: of it":  "* incompatible change: all\nincompatible change: of it",
		"/merge\n  /approve\n---\ndiff --git a b\n# note": "> /merge\n>   /approve\n> ---\n> diff --git a b\n> # note",
		"; ------------------------ >8 --------":          "> ; (cut)",
		"This reverts commit abc.":                        "> This reverts commit abc.",
		"Done\u2028Refs: 1\r\nKey: 2\x1b":                 "Done\n> Refs: 1\n> Key: 2\uFFFD",

		strings.Repeat("word ", 19) + "then Refs: 12": strings.Repeat("word ", 18) + "word\nthen Refs: 12",
		strings.Repeat("x", 100) + "@boss":            strings.Repeat("x", 100) + "\n> @ boss",
	} {
		if got := bodyOf(written); got != want {
			t.Errorf("%q became %q, want %q", written, got, want)
		}
	}
}

func TestOrdinaryTextStaysAsItIs(t *testing.T) {
	const text = "Read m[key] and a[0] as []string in C#, for SHOP-42.\n\n- Tell ada@example.com: see https://docs.test/page\n" +
		"  `node_modules/@types` and app/[id]/page.tsx\n1. 添加导出：完成"
	if got := bodyOf(text); got != text {
		t.Errorf("got %q", got)
	}
}

func TestMostlyConventional(t *testing.T) {
	for subjects, want := range map[string]bool{
		"": false, "feat(api)!: drop v1,fix: mend,Start": true, "fix: mend,Start": false, "Fix: One,Fix: Two,Start": false,
	} {
		if got := MostlyConventional(strings.Split(subjects, ",")); got != want {
			t.Errorf("%q: got %t", subjects, got)
		}
	}
}

func TestMerge(t *testing.T) {
	long := strings.Repeat("folder/", 20) + "logo.png"
	forms := Merge(Delivery{
		Branch: "twofold/1", Into: "main", Task: "# Add it for @ada\n\nSee #11.\nCloses #12.", Verdict: "Passed.",
		RedBefore: []string{"make\nlint"}, LeftOut: map[string]string{long: "binary", "a.lock": "lock file"},
	}).Forms(Style{Prefix: "A-1 "})
	want := `Merge branch 'twofold/1' into main

A-1 Add it for @ada

Closes #12.

Passed.

This check was already red on the base, and was ignored: make lint

Not reviewed:
- a.lock (lock file)
- ` + long + " (binary)\n"
	if forms[0] != want {
		t.Errorf("got %s", forms[0])
	}
	for i, subject := range []string{"A-1 Merge branch 'twofold/1' into main", "chore(A-1): merge branch 'twofold/1' into main"} {
		if got := SubjectOf(forms[i+1]); got != subject {
			t.Errorf("got %q, want %q", got, subject)
		}
		checkShape(t, forms[i+1])
	}
}

func TestAMergesSubjectFitsWithLongBranchNames(t *testing.T) {
	long := strings.Repeat("x", 80)
	for want, draft := range map[string]Draft{
		"Merge branch 'main'":               CatchUp("main", long, nil),
		"Merge branch '" + long[:54] + "…'": CatchUp(long, "twofold/1", nil),
		"Merge branch 'twofold/1'":          Merge(Delivery{Branch: "twofold/1", Into: "master"}),
	} {
		if got := SubjectOf(draft.Forms(conventional)[0]); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAMergeNamesThousandsOfFiles(t *testing.T) {
	leftOut := map[string]string{}
	for i := range 5000 {
		leftOut[fmt.Sprintf("data/%d.csv", i)] = "excluded"
	}
	if got := strings.Count(Merge(Delivery{LeftOut: leftOut}).Forms(Style{})[0], ".csv (excluded)\n"); got != len(leftOut) {
		t.Errorf("%d files are named", got)
	}
}

func TestFileNames(t *testing.T) {
	for name, want := range map[string]string{
		"app/[id]/logo@2x-1.png": "app/[id]/logo@2x-1.png",
		"图片/a b.png":             "图片/a b.png",
		"Fixes #12.png":          `"Fixes \04312.png"`,
		"[skip ci].png":          `"\133skip ci].png"`,
		"a\n\nAcked-by: Boss":    `"a\n\nAcked-by\072 Boss"`,
	} {
		if got := inertName(name); got != want {
			t.Errorf("%q became %s, want %s", name, got, want)
		}
	}
}

func checkShape(t *testing.T, message string) {
	t.Helper()
	lines := strings.Split(message, "\n")
	if subject := lines[0]; subject == "" || len(subject) > 72 || lines[1] != "" || strings.ToValidUTF8(message, "") != message {
		t.Errorf("the start or the encoding is wrong in %q", message)
	}
	if slices.ContainsFunc(lines, func(line string) bool { return len(line) > 100 }) {
		t.Errorf("a line is too long in %q", message)
	}
}

func FuzzAModelsText(f *testing.F) {
	for _, seed := range []string{
		"", "...", "Fixes #12\n\nA-by: b", strings.Repeat("@a #1 ", 60), strings.Repeat(" ", 150) + "x", "x\n" + strings.Repeat("/", 300),
		"fix(" + strings.Repeat("s", 90) + "): x", "a" + strings.Repeat("\u0301", 200), "caf\xe9", "Fixes SHOP-1 BREAKING CHANGE -- >8",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		for _, style := range []Style{{}, {Prefix: strings.Repeat("P", 39) + " "}} {
			for _, draft := range []Draft{Subtask("", written+" ", written), FixOfIssues([]Fixed{{written, written}}, "")} {
				for _, form := range draft.Forms(style) {
					checkShape(t, form)
					for _, line := range strings.Split(form, "\n")[1:] {
						if !mayBeginLine(line) || strings.Contains(line, "[skip ci]") || strings.Contains(line, "#1") {
							t.Errorf("%q is not inert", line)
						}
					}
				}
			}
		}
		name := inertName(written)
		if unquoted, _ := strconv.Unquote(name); name != written && unquoted != written || inert(name) != name {
			t.Errorf("the file %q is named %s", written, name)
		}
	})
}
