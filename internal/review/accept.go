package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/store"
	"twofold/internal/text"
	"twofold/internal/triage"
)

// settleFix commits what the fixer did, if git shows something that may be kept. Otherwise its issues go to a person.
func (l *Loop) settleFix(ctx context.Context, issues []issue.Issue, answer protocol.WorkAnswer) error {
	fix, said := l.state.Fix, text.Line(answer.Summary, 600)
	tree, changes, err := l.in.Gather(ctx)
	if err != nil {
		return err
	}
	refusal := ""
	if answer.Status == protocol.Blocked {
		refusal = "the fixer is blocked: " + said
	}
	if tree == fix.Start || len(changes) == 0 {
		if refusal == "" {
			refusal = "the fixer changed nothing: " + said
		}
		if err := l.in.Restore(ctx, l.in.Head()); err != nil {
			return err
		}
		return l.recordFix(l.in.Head(), refusal)
	}
	objection, err := l.objection(ctx, issues, tree, changes)
	if err != nil {
		return err
	}
	if objection == "" && len(fix.Proved) > 0 {
		// A failing test must not reach the branch without its fix.
		objection = refusal
	}
	if objection != "" {
		patch, err := l.in.SetAside(ctx, l.in.Head())
		if err != nil {
			return err
		}
		return l.recordFix(l.in.Head(), objection+" (its edits are kept in "+patch+")")
	}
	commit, err := l.in.CommitStaged(ctx, fixSubject(fix, issues), fixBody(issues, answer))
	if err != nil {
		return err
	}
	return l.recordFix(commit, refusal)
}

// guarded returns the issues whose tests are in the worktree and must stay as they are.
func (l *Loop) guarded() []issue.Issue {
	return l.issuesWhere(func(i issue.Issue) bool {
		placed := slices.Contains(l.state.Guarded, i.ID) || slices.Contains(l.state.Fix.Proved, i.ID)
		return placed && testApplies(i) && !triage.Reversed(l.Run.Issues, i.ID)
	})
}

// objection says why a fixer's tree may not be committed, or is empty.
func (l *Loop) objection(ctx context.Context, issues []issue.Issue, tree git.ID, changes []git.Change) (string, error) {
	fix := l.state.Fix
	for _, proved := range l.guarded() {
		if test := proved.Proof.Evidence; holdsTest(ctx, l.in.Dir, fix.Start, test) && !holdsTest(ctx, l.in.Dir, tree, test) {
			return "the fixer altered the test that proves issue " + proved.ID, nil
		}
	}
	for _, one := range issues {
		if slices.Contains(fix.Unplaced, one.ID) && !carriesTest(ctx, l.in.Dir, tree, git.Paths(changes), one.Proof.Evidence) {
			return "the fixer did not add the test that proves issue " + one.ID, nil
		}
	}
	if len(issues) == 0 || slices.ContainsFunc(issues, func(i issue.Issue) bool { return i.Decision != nil }) {
		return "", nil
	}
	for _, earlier := range l.state.Fixes {
		if undone, err := l.undoes(ctx, earlier, tree, git.Paths(changes)); undone || err != nil {
			return "the fix would undo the fix of issue " + text.List(earlier.Issues), err
		}
	}
	return "", nil
}

// undoes says that tree, unlike the head, has every file of an earlier fix as it was before that fix.
// A second try at the same issue may take back the first, as long as it puts something else in its place.
func (l *Loop) undoes(ctx context.Context, earlier store.MadeFix, tree git.ID, edited []string) (bool, error) {
	var since [3][]string
	for i, other := range []git.ID{earlier.To, l.in.Head(), tree} {
		changes, err := l.in.Changes(ctx, earlier.From, other)
		if err != nil {
			return false, err
		}
		since[i] = git.Paths(changes)
	}
	fixed := func(file string) bool { return slices.Contains(since[0], file) }
	secondTry := slices.ContainsFunc(earlier.Issues, func(id string) bool { return slices.Contains(l.state.Fix.Issues, id) })
	if secondTry && slices.ContainsFunc(edited, func(file string) bool { return !fixed(file) }) {
		return false, nil
	}
	return slices.ContainsFunc(since[1], fixed) && !slices.ContainsFunc(since[2], fixed), nil
}

// recordFix ends the fixer's call. A refusal sends its issues to a person, and uses up the retries that it was for.
func (l *Loop) recordFix(head git.ID, refusal string) error {
	fix, changed := l.state.Fix, head != l.in.Head()
	forGate := slices.Contains(fix.Reasons, protocol.ReasonQA) || slices.Contains(fix.Reasons, protocol.ReasonChecks)
	if forGate && refusal != "" {
		l.Warn("No further retry was made, since " + refusal)
	}
	var settled []issue.Issue
	err := l.Update(func() {
		for i := range l.Run.Issues {
			if one := &l.Run.Issues[i]; slices.Contains(fix.Issues, one.ID) {
				if one.State, one.Note = issue.NeedsDecision, refusal; refusal == "" {
					one.State = issue.FixUnreviewed
					one.Tries++
				}
				one.Edited = one.Edited || changed
				settled = append(settled, *one)
			}
		}
		if gate := &l.Run.Gate; forGate {
			gate.QAOpen = gate.QAOpen && !changed
			if gate.Retries--; refusal != "" {
				gate.Retries = 0
			}
		}
		if changed && refusal == "" && len(fix.Issues) > 0 {
			l.state.Fixes = append(l.state.Fixes, store.MadeFix{Issues: fix.Issues, From: l.in.Head(), To: head})
			l.state.Guarded = slices.Concat(l.state.Guarded, fix.Proved, fix.Unplaced)
		}
		l.in.SetHead(head)
		l.state.Fix = nil
	})
	for _, one := range settled {
		l.Emit(event.Settled{Issue: one})
	}
	return err
}

func fixSubject(fix *store.Fix, issues []issue.Issue) string {
	switch {
	case len(issues) == 1:
		return "Fix: " + issues[0].Title
	case len(issues) > 1:
		return "Fix " + text.Count(len(issues), "review issue")
	case slices.Contains(fix.Reasons, protocol.ReasonQA):
		return "Fix what QA found"
	}
	return "Fix the failing checks"
}

func fixBody(issues []issue.Issue, answer protocol.WorkAnswer) string {
	var body strings.Builder
	body.WriteString(text.Head(answer.Summary, 2000) + "\n")
	for _, one := range issues {
		fmt.Fprintf(&body, "\n- %s (%s)", text.Line(one.Title, 200), text.Line(issue.Place(one.Finding), 200))
	}
	return body.String()
}
