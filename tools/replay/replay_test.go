package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"twofold/internal/proc"
	"twofold/internal/testkit/rig"
)

// bin holds Twofold, the fake agent, and this test binary under the name replay.
var bin string

func TestMain(m *testing.M) {
	if proc.RunGuardian() {
		return
	}
	if filepath.Base(os.Args[0]) == "replay" {
		main()
	}
	os.Exit(rig.Main(&bin, func() int {
		self, err := os.Executable()
		if err == nil {
			err = os.Symlink(self, filepath.Join(bin, "replay"))
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
			return 1
		}
		return m.Run()
	}))
}

const knownBug = "An order of exactly 50 pays for shipping"

// shop is a project with an ordinary commit, a bug, and the bug's later fix.
type shop struct {
	*rig.World
	t                  *testing.T
	ordinary, bug, fix string
}

func newShop(t *testing.T) shop {
	t.Parallel()
	s := shop{t: t, World: rig.NewWorld(t, bin, map[string]string{"AGENTS.md": "The first rule.\n"})}
	s.ordinary = s.commit("Add a cart", "cart.sh", "echo cart\n")
	s.Write("AGENTS.md", "A rule that the change brought.\n")
	s.bug = s.commit("Ship for free from 50", "shipping.sh", "test $1 -gt 50\n")
	s.fix = s.commit("Mend the threshold", "shipping.sh", "test $1 -ge 50\n")
	s.Git("tag", "v1")
	s.Write("../set.toml", entry(s.bug, "bug", "held-out", s.fix, knownBug)+entry(s.ordinary, "ordinary", "tune", "", "A new cart"))
	return s
}

func entry(id, kind, part, fixedBy, about string) string {
	return fmt.Sprintf("[[commit]]\nrepo = \"shop/repo\"\nid = %q\nlanguage = \"sh\"\nkind = %q\npart = %q\nfixed_by = %q\nabout = %q\n", id, kind, part, fixedBy, about)
}

func (s shop) commit(message, file, content string) string {
	s.Write(file, content)
	s.Git("add", "--all")
	s.Git("commit", "--quiet", "--message", message)
	return s.Git("rev-parse", "HEAD")
}

// replay fails the test unless the tool exits with wantCode.
func (s shop) replay(wantCode int, args ...string) (stdout, stderr string) {
	s.t.Helper()
	command := s.Command("replay", append([]string{"-out", "out", "-set", "set.toml", "-source", "{name}", "-twofold", "twofold"}, args...)...)
	command.Dir = s.Work
	var out, errs bytes.Buffer
	command.Stdout = &out
	command.Stderr = &errs
	_ = command.Run() // The exit code is checked below.
	if command.ProcessState.ExitCode() != wantCode {
		s.t.Fatalf("replay %v: %s, want %d\n%s\n%s", args, command.ProcessState, wantCode, &out, &errs)
	}
	return out.String(), errs.String()
}

func (s shop) report(wantCode int, args ...string) (parsed report) {
	s.t.Helper()
	stdout, _ := s.replay(wantCode, append([]string{"-json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &parsed); err != nil {
		s.t.Fatal(err)
	}
	return parsed
}

func (s shop) calls() string { return s.Read("../calls.log") }

const script = `
usd = 0.5
[[finding]]
title = "The threshold is off by one"
[[on]]
role = "match"
raw = '{"issues": [{"id": "1", "reason": "the same", "same_bug": true}]}'
[[on]]
role = "worth"
raw = '{"issues": [{"id": "1", "reason": "a choice", "worth_it": true, "trade_off": true, "only_missing_test": false}]}'
`

func requireText(t *testing.T, what, content string, wanted, unwanted []string) {
	t.Helper()
	for _, piece := range wanted {
		if !strings.Contains(content, piece) {
			t.Errorf("%s lacks %q:\n%s", what, piece, content)
		}
	}
	for _, piece := range unwanted {
		if strings.Contains(content, piece) {
			t.Errorf("%s has %q:\n%s", what, piece, content)
		}
	}
}

func TestReplayReviewsThenJudgesAndPaysOnce(t *testing.T) {
	s := newShop(t)
	s.Script(script)

	reviewed := s.report(0, "-no-judge")
	if reviewed.All.Bugs.Reviewed != 1 || reviewed.All.Bugs.Judged != 0 {
		t.Errorf("without a judge: %+v", reviewed.All)
	}
	reviewCalls := s.calls()
	judged := s.report(0, "-judge", "b", "-parallel", "1")
	if added := strings.TrimPrefix(s.calls(), reviewCalls); added != "b match\nb worth\n" {
		t.Errorf("judging made the calls %q", added)
	}
	bugs := judged.All.Bugs
	if bugs.Raised != 1 || bugs.Effort.Calls != 5 || bugs.Effort.Usage.USD != 2.5 || bugs.Effort.PromptBytes < 1000 {
		t.Errorf("bugs: %+v", bugs)
	}
	if ordinary := judged.All.Ordinary; ordinary.WorthIt != 1 || ordinary.TradeOffsFixedUnasked != 1 {
		t.Errorf("ordinary: %+v", ordinary)
	}
	ratings := []string{"high", "trivial", `"state"`}
	requireText(t, "the matching request", s.Read("../requests/b-match.json"), []string{knownBug, "off by one", `"same_bug":{`}, ratings)
	requireText(t, "the worth request", s.Read("../requests/b-worth.json"), []string{"Add a cart", "+echo cart", `"worth_it":{`}, append(ratings, "A new cart"))

	allCalls := s.calls()
	table, _ := s.replay(0, "-judge", "b")
	t.Log(table)
	requireText(t, "the table", table, []string{"held-out", "1 of 1 (100%)", "1 of 1 worth it"}, []string{knownBug})
	_, refusal := s.replay(2, "-judge", "b", "--", "--fail-on", "high")
	requireText(t, "the refusal", refusal, []string{"review flags", "give -out a new folder"}, nil)
	_, refusal = s.replay(2, "-judge", "a")
	requireText(t, "the refusal", refusal, []string{"judge: was b", "give -judge as before"}, nil)
	if s.calls() != allCalls {
		t.Errorf("a finished replay made calls: %s", strings.TrimPrefix(s.calls(), allCalls))
	}
}

func TestReviewersCannotSeeTheFuture(t *testing.T) {
	s := newShop(t)
	s.Script(script)
	folder := s.report(0, "-kind", "bug", "-no-judge").Commits[0].Folder
	checkout := filepath.Join(s.Work, "out", "reviews", folder, "repo")

	objects := s.Git("-C", checkout, "cat-file", "--batch-all-objects", "--batch-check")
	fixedFile := s.Git("rev-parse", s.fix+":shipping.sh")
	requireText(t, "the object store", objects, []string{s.bug, s.ordinary}, []string{s.fix, fixedFile})
	if strings.Count(objects, " commit ") != 2 {
		t.Errorf("there is more than the commit and its parent:\n%s", objects)
	}
	if refs := s.Git("-C", checkout, "for-each-ref", "--format=%(refname) %(objectname)"); refs != "refs/heads/main "+s.ordinary {
		t.Errorf("refs: %s", refs)
	}
	traces, _ := s.Command("grep", "-rlF", "-e", s.Repo, "-e", knownBug, "-e", s.fix, filepath.Dir(checkout)).Output()
	if len(traces) > 0 {
		t.Errorf("the source or the answer is named in:\n%s", traces)
	}
	// The diff shows both rules, each behind its sign.
	requireText(t, "the reviewer's prompt", s.Read("../requests/b-review-all-1.txt"), []string{"\nThe first rule."}, []string{"\nA rule that the change brought."})
}

func TestFailuresAreReportedAndOnlyTheyAreRepeated(t *testing.T) {
	s := newShop(t)
	s.Script(`
[[on]]
role = "examine"
times = 1
exit = 1
[[on]]
role = "match"
times = 2
raw = '{"issues": []}'
` + strings.Replace(script, "usd = 0.5", "", 1))

	bugs := s.report(1, "-kind", "bug").All.Bugs
	if bugs.Failed != 1 || bugs.Reviewed != 0 || bugs.Missed != 0 {
		t.Errorf("after a failed review: %+v", bugs)
	}
	before := s.calls()
	bugs = s.report(1, "-kind", "bug").All.Bugs
	if bugs.Failed != 1 || bugs.Reviewed != 1 || bugs.Judged != 0 || bugs.Missed != 0 {
		t.Errorf("after an unusable judgement: %+v", bugs)
	}
	bugs = s.report(0, "-kind", "bug").All.Bugs
	if bugs.Failed != 0 || bugs.Raised != 1 {
		t.Errorf("in the end: %+v", bugs)
	}
	// A result that was lost just before it was stored costs no call either.
	results, _ := filepath.Glob(filepath.Join(s.Work, "out", "reviews", "*", "result.json"))
	if err := os.Remove(results[0]); err != nil {
		t.Fatal(err)
	}
	s.report(0, "-kind", "bug")
	if added := strings.TrimPrefix(s.calls(), before); added != "a examine\na match\na match\na match\n" {
		t.Errorf("going on made the calls %q", added)
	}
}
