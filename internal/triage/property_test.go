package triage_test

import (
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/triage"
)

// The flags on the command line override these.
func TestMain(m *testing.M) {
	_, _, _ = flag.Set("rapid.seed", "1"), flag.Set("rapid.checks", "500"), flag.Set("rapid.nofailfile", "true")
	m.Run()
}

func oneOf[T any](t *rapid.T, values ...T) T { return rapid.SampledFrom(values).Draw(t, "choice") }

// round draws findings with all that can be said about them, from few enough values that ties and links are common.
func round(t *rapid.T, prefix string) []issue.Finding {
	findings := make([]issue.Finding, rapid.IntRange(0, 8).Draw(t, "findings"))
	for i := range findings {
		f := raised(fmt.Sprint(prefix, i), oneOf(t, issue.First, issue.Second), oneOf(t, protocol.Severities...))
		f.Title, f.Fix, f.FixKind = oneOf(t, "x", "y", "z"), oneOf(t, "p", "q"), oneOf(t, protocol.Trivial, protocol.Substantial, protocol.Tradeoff)
		f.Line = i // Findings that are alike in every word need no link.
		sameAs(oneOf(t, "", "", "invented", "1", "2", prefix+"0", prefix+"1", prefix+"2", prefix+"3"))(&f)
		agreed := func(*issue.Finding) {}
		oneOf[change](t, agreed, agreed, rated(oneOf(t, protocol.Severities...)))(&f)
		oneOf[change](t, agreed, agreed, otherFix(""), otherFix("r"), refuted, unsure, unexamined)(&f)
		if triage.Contested(f) {
			replied(oneOf(t, protocol.Accept, protocol.Maintain, protocol.Withdraw))(&f)
		}
		findings[i] = f
	}
	return findings
}

func rules(t *rapid.T) triage.Rules { return triage.Rules{FixMinor: oneOf(t, false, true)} }

// homes says which issue holds each finding, and fails unless exactly one does.
func homes(t rapid.TB, findings []issue.Finding, issues []issue.Issue) map[string]int {
	t.Helper()
	home, held := map[string]int{}, 0
	for i, one := range issues {
		for _, f := range one.Findings {
			home[f.ID] = i
			held++
		}
	}
	for _, f := range findings {
		if _, found := home[f.ID]; !found || held != len(findings) {
			t.Fatalf("%s is there: %t; %d findings went in, %d came out", f.ID, found, len(findings), held)
		}
	}
	return home
}

func TestEveryFindingComesOutInExactlyOneIssue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		findings := round(t, "f")
		issues := triage.Triage(findings, rules(t))
		home, links := homes(t, findings, issues), make([]int, len(issues))
		for _, f := range findings {
			if f.Verdict == nil {
				continue
			}
			if twin, exists := home[f.Verdict.SameAs]; exists && twin != home[f.ID] {
				t.Fatalf("%s is apart from %s", f.ID, f.Verdict.SameAs)
			} else if exists {
				links[twin]++
			}
		}
		for i, one := range issues {
			if links[i] < len(one.Findings)-1 {
				t.Fatalf("%d links joined %d findings", links[i], len(one.Findings))
			}
		}
	})
}

func TestOrderChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		findings, rules := round(t, "f"), rules(t)
		want, got := triage.Triage(findings, rules), triage.Triage(rapid.Permutation(findings).Draw(t, "order"), rules)
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestSideChangesNothing(t *testing.T) {
	swap := func(findings []issue.Finding) []issue.Finding {
		findings = slices.Clone(findings)
		for i := range findings {
			findings[i].Side = findings[i].Side.Other()
		}
		return findings
	}
	rapid.Check(t, func(t *rapid.T) {
		findings, rules := round(t, "f"), rules(t)
		want, got := triage.Triage(findings, rules), triage.Triage(swap(findings), rules)
		for i, mirrored := range got {
			got[i].Findings = swap(mirrored.Findings)
			slices.Reverse(mirrored.Positions)
			mirrored.Positions[0].Side, mirrored.Positions[1].Side = issue.First, issue.Second
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v\nwant %+v", got, want)
		}
	})
}

func TestNothingContestedIsAutoFixed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, one := range triage.Triage(round(t, "f"), rules(t)) {
			if one.State != issue.Open {
				continue
			}
			fixAgreed := false
			for _, f := range one.Findings {
				if f.Reply != nil && f.Reply.Stance == protocol.Withdraw {
					continue
				}
				if f.Verdict == nil || f.Verdict.Stance != protocol.Confirm || f.FixKind == protocol.Tradeoff {
					t.Fatalf("%s is contested in %+v", f.ID, one)
				}
				accepted := f.Reply != nil && f.Reply.Stance == protocol.Accept
				fixAgreed = fixAgreed || f.Verdict.FixAgreed && f.Fix == one.Fix || accepted && f.Verdict.Fix == one.Fix
			}
			if !fixAgreed || one.Fix == "" || one.Positions[0].Severity != one.Positions[1].Severity {
				t.Fatalf("the sides differ on %+v", one)
			}
		}
	})
}

func TestMissingRepeatedOrInventedIDsAreNoAgreement(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ids := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "A", "a ", "b", ""}), 0, 4).Draw(t, "ids")
		var verdicts []protocol.Verdict
		var replies []protocol.Reply
		mentions := 0
		for _, id := range ids {
			verdicts = append(verdicts, *raised(id, issue.First, protocol.High).Verdict)
			replies = append(replies, protocol.Reply{ID: id, Stance: protocol.Accept})
			if id == "a" {
				mentions++
			}
		}
		examined, asked := raised("a", issue.First, protocol.High), raised("a", issue.First, protocol.High, otherFix("better"))
		triage.RecordVerdicts([]*issue.Finding{&examined}, verdicts)
		triage.RecordReplies([]*issue.Finding{&asked}, replies)
		for _, f := range []issue.Finding{examined, asked} {
			if state := triage.Triage([]issue.Finding{f}, triage.Rules{})[0].State; (state == issue.Open) != (mentions == 1) {
				t.Fatalf("answered %d times, and %s", mentions, state)
			}
		}
	})
}

func TestRoundsLoseNoFindingAndKeepIDs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var all []issue.Finding
		var issues []issue.Issue
		for _, prefix := range []string{"f", "g", "h"} {
			findings := round(t, prefix)
			raised := triage.Triage(findings, rules(t))
			all, issues = append(all, findings...), triage.Carry(issues, raised, issue.StageChange, map[string]bool{"1": oneOf(t, true, false)}, triage.Rules{})
			home := homes(t, all, issues)
			for _, fresh := range raised {
				if state := issues[home[fresh.Findings[0].ID]].State; fresh.State.Unsettled() && !state.Unsettled() && state != issue.Dismissed {
					t.Fatalf("a %s issue vanished into a %s one", fresh.State, state)
				}
			}
			for i, one := range issues {
				if one.ID != strconv.Itoa(i+1) {
					t.Fatalf("issue %d has id %q", i+1, one.ID)
				}
				if one.State.Unsettled() {
					issues[i].State = oneOf(t, issue.FixUnreviewed, issue.Dismissed, issue.Open)
				}
			}
		}
	})
}

func TestAThousandFindings(t *testing.T) {
	var findings []issue.Finding
	for i := range 1000 {
		findings = append(findings, raised(fmt.Sprint("f", i), issue.Sides[i%2], protocol.High, sameAs(fmt.Sprint("f", i-i%4))))
	}
	issues := triage.Triage(findings, triage.Rules{})
	if homes(t, findings, issues); len(issues) != 250 {
		t.Errorf("got %d issues", len(issues))
	}
}
