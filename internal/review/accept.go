package review

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/message"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/triage"
	"twofold/internal/workspace"
)

// settle commits what the fixer did, if git shows something that may be kept. Otherwise its issues go to a person.
func (f fixer) settle(ctx context.Context, answer protocol.WorkAnswer) error {
	for f.progress().Fix != nil {
		if f.order().Refusal.Waits() {
			if err := f.Refusals.Mend(ctx, f.in, f.guardedFiles()); err != nil {
				return err
			}
		}
		if err := f.tryToCommit(ctx, answer); err != nil {
			return err
		}
	}
	return nil
}

// tryToCommit ends the fix, unless a hook refuses it.
func (f fixer) tryToCommit(ctx context.Context, answer protocol.WorkAnswer) error {
	work, err := f.in.Capture(ctx, f.endings())
	if err != nil {
		return err
	}
	said := text.Line(answer.Summary, 600)
	blocked := ""
	if answer.Status == protocol.Blocked {
		blocked = "the fixer is blocked: " + said
	}
	if work.Tree == f.order().Start || len(work.Changes) == 0 {
		if err := f.in.Release(ctx, work.Tree); err != nil {
			return err
		}
		return f.end(run.FixEnded{Refusal: cmp.Or(blocked, "the fixer changed nothing: "+said)})
	}
	objection, err := f.objection(ctx, work)
	if err != nil {
		return err
	}
	if len(f.order().Proved) > 0 {
		objection = cmp.Or(objection, blocked) // A failing test must not reach the branch without its fix.
	}
	if objection != "" {
		patch, err := f.in.SetAside(ctx, "the fixer")
		if err != nil {
			return err
		}
		return f.end(run.FixEnded{Refusal: objection + " (its edits are kept in " + patch + ")"})
	}
	commit, err := f.in.CommitAs(ctx, f.message(answer.Summary))
	if err != nil {
		return f.Refusals.Enter(ctx, f.in, err)
	}
	assumed := run.Assumed{By: run.Fixer, Lines: run.Remarks(answer.Assumptions)}
	for _, line := range assumed.Lines {
		f.Journal.Say("The fixer assumes: " + line)
	}
	return f.end(run.FixEnded{Commit: commit, Refusal: blocked}, assumed)
}

// endings lets a fixer swap line endings where a check, a hook, QA, a person or an unconfirmed fix may have asked for just that.
func (f fixer) endings() workspace.Endings {
	insisted := slices.ContainsFunc(f.issues, func(i issue.Issue) bool { return i.Tries > 0 || i.Decision != nil })
	if insisted || f.order().IsRetry() || f.order().Refusal.Tree != "" {
		return workspace.KeepEndings
	}
	return workspace.UndoStraySwaps
}

func (f fixer) end(ended run.FixEnded, also ...run.Change) error {
	if f.order().IsRetry() && ended.Refusal != "" {
		f.Journal.WarnUntil(run.WhenResumed, "No further retry was made, since "+ended.Refusal)
	}
	before := f.run()
	err := f.Journal.Apply(append(also, ended)...)
	f.announce(before)
	return err
}

// guarded returns the issues whose tests are in the worktree and must stay as they are.
func (f fixer) guarded() (guarded []issue.Issue) {
	placed := slices.Concat(f.progress().Guarded, f.order().Proved)
	issues := f.run().IssuesOf(f.stage)
	for _, one := range issues {
		if slices.Contains(placed, one.ID) && testApplies(one) && !triage.Reversed(issues, one.ID) {
			guarded = append(guarded, one)
		}
	}
	return guarded
}

func (f fixer) guardedFiles() (files []string) {
	for _, one := range f.guarded() {
		files = append(files, one.Proof.Files...)
	}
	return files
}

// objectionAboutTests is empty if every proving test is in the work, as it was.
func (f fixer) objectionAboutTests(ctx context.Context, work workspace.Work) (string, error) {
	order := f.order()
	noAgentSince := order.TestsKeptAfter == len(f.run().Calls())
	if noAgentSince || len(f.guarded())+len(order.Unplaced) == 0 {
		return "", nil
	}
	dir := f.in.Git()
	// Work that a hook has refused met no objection here, and its tests are as that hook has formatted them.
	before := cmp.Or(order.Refusal.Tree, order.Start)
	for _, proved := range f.guarded() {
		if altersTest(ctx, dir, before, work.Tree, proved.Proof.Evidence) {
			return "the fixer altered the test that proves issue " + proved.ID, nil
		}
	}
	for _, one := range f.issues {
		carriedBy := func(tree git.ID) bool {
			return carriesTest(ctx, dir, tree, git.Paths(work.Changes), one.Proof.Evidence)
		}
		if slices.Contains(order.Unplaced, one.ID) && !carriedBy(work.Tree) && (before == order.Start || carriedBy(before)) {
			return "the fixer did not add the test that proves issue " + one.ID, nil
		}
	}
	return "", f.Journal.Apply(run.TestsKept{})
}

// objection says why a fixer's work may not be committed, or is empty.
func (f fixer) objection(ctx context.Context, work workspace.Work) (string, error) {
	aboutTests, err := f.objectionAboutTests(ctx, work)
	if aboutTests != "" || err != nil {
		return aboutTests, err
	}
	if len(f.issues) == 0 || slices.ContainsFunc(f.issues, func(i issue.Issue) bool { return i.Decision != nil }) {
		return "", nil
	}
	for _, earlier := range f.progress().Fixes {
		undone, err := f.undoes(ctx, earlier, work)
		if undone || err != nil {
			return "the fix would undo the fix of issue " + text.List(earlier.Issues), err
		}
	}
	return "", nil
}

// undoes says that the work, unlike the head, has every file of an earlier fix as it was before that fix.
// A second try at the same issue may take back the first, as long as it puts something else in its place.
func (f fixer) undoes(ctx context.Context, earlier run.MadeFix, work workspace.Work) (bool, error) {
	byFix, fixErr := f.Repo.Changes(ctx, earlier.From, earlier.To)
	byHead, headErr := f.Repo.Changes(ctx, earlier.From, f.in.Head())
	byWork, workErr := f.Repo.Changes(ctx, earlier.From, work.Tree)
	if err := errors.Join(fixErr, headErr, workErr); err != nil {
		return false, err
	}
	fixed := git.Paths(byFix)
	wasFixed := func(file string) bool { return slices.Contains(fixed, file) }
	secondTry := slices.ContainsFunc(f.issues, func(i issue.Issue) bool { return slices.Contains(earlier.Issues, i.ID) })
	editsOthers := slices.ContainsFunc(git.Paths(work.Changes), func(file string) bool { return !wasFixed(file) })
	if secondTry && editsOthers {
		return false, nil
	}
	return slices.ContainsFunc(git.Paths(byHead), wasFixed) && !slices.ContainsFunc(git.Paths(byWork), wasFixed), nil
}

func (f fixer) message(summary string) message.Draft {
	var fixed []message.Fixed
	for _, one := range f.issues {
		fixed = append(fixed, message.Fixed{Title: one.Title, Place: issue.Place(one.Finding)})
	}
	switch {
	case len(fixed) > 0:
		return message.FixOfIssues(fixed, summary)
	case f.order().IsFor(protocol.ReasonQA):
		return message.FixOfQA(summary)
	}
	return message.FixOfChecks(summary)
}
