package review

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"twofold/internal/calls"
	"twofold/internal/change"
	"twofold/internal/event"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
)

// fixer is the fixer's call that is on record.
type fixer struct {
	Loop
	issues []issue.Issue
	guide  *guide
}

func (f fixer) order() run.Fix { return *f.progress().Fix }

// beginFix takes as many of the open issues as fit one prompt.
func (l Loop) beginFix(hasSkill bool) error {
	var began run.FixBegan
	if fixable := l.run().Fixable(hasSkill); len(fixable) > 0 {
		for _, one := range prompt.Batches(fixable, issueItem)[0] {
			began.Issues = append(began.Issues, one.ID)
		}
	}
	return l.Journal.Apply(began)
}

// fix makes the call, and settles what came of it.
func (l Loop) fix(ctx context.Context, guide *guide) error {
	order := l.progress().Fix
	issues := slices.DeleteFunc(l.run().IssuesIn(l.stage, issue.Open), func(i issue.Issue) bool { return !slices.Contains(order.Issues, i.ID) })
	if order.Outdated || len(issues) < len(order.Issues) {
		return l.AbandonFix(ctx) // A person has decided one of them while the run was stopped.
	}
	l.enter(event.PhaseFix, max(l.progress().Rounds, 1))
	f := fixer{Loop: l, issues: issues, guide: guide}
	if !l.run().FixIsPrepared(l.stage) {
		if err := f.prepare(ctx); err != nil {
			return err
		}
	}
	question, err := f.question(ctx)
	if err != nil {
		return err
	}
	answer, err := l.Agents.Work(ctx, question)
	if err != nil {
		return err
	}
	return f.settle(ctx, answer)
}

// AbandonFix gives up the fixer's call that is under way, and keeps its edits as a patch.
// Commits stay: a sandboxed fixer cannot make any, so they are a person's.
func (l Loop) AbandonFix(ctx context.Context) error {
	if order := l.progress().Fix; order != nil && order.Prepared {
		if err := l.in.SetAsideUncommitted(ctx, "an unfinished fix"); err != nil {
			return err
		}
	}
	if err := l.Journal.Apply(run.FixAbandoned{Stage: l.stage}); err != nil {
		return err
	}
	return l.TakeEdits(ctx)
}

// prepare makes the workspace ready to build, and adds the tests that proved the issues.
func (f fixer) prepare(ctx context.Context) error {
	// Red checks have left the workspace as the fixer needs to see it, and setup may be what is red.
	if f.stage == issue.StageChange && f.progress().Type == protocol.TypeCode && !f.order().IsFor(protocol.ReasonChecks) {
		if err := f.in.Prepare(ctx); err != nil {
			return err
		}
	}
	return f.in.Chore(ctx, func(tree git.Worktree) ([]run.Change, error) {
		prepared, err := f.placeTests(ctx, tree)
		return []run.Change{prepared}, err
	})
}

func (f fixer) placeTests(ctx context.Context, tree git.Worktree) (prepared run.FixPrepared, err error) {
	var files []string
	for _, one := range f.issues {
		if !testApplies(one) || slices.Contains(f.progress().Guarded, one.ID) {
			continue
		}
		fitted, err := tree.Apply(ctx, strings.NewReader(one.Proof.Test))
		switch {
		case err != nil:
			return prepared, err
		case fitted:
			prepared.Proved = append(prepared.Proved, one.ID)
			files = append(files, one.Proof.Files...)
		default:
			prepared.Unplaced = append(prepared.Unplaced, one.ID)
		}
	}
	prepared.Start, err = tree.Stage(ctx, files)
	if err != nil || len(files) == 0 {
		return prepared, err
	}
	return prepared, f.Repo.Hold(ctx, f.run().ID(), prepared.Start)
}

func (f fixer) question(ctx context.Context) (calls.Question, error) {
	current := f.run()
	data := f.brief(ctx)
	question := calls.Question{
		Key: current.FixKey(f.stage), Label: "fix", Role: protocol.RoleFix, Seat: current.Config().Roles.Fixer, In: f.in,
		Input: protocol.Input{Type: f.progress().Type, Reasons: f.order().Reasons, Findings: data.Issues},
	}
	if len(f.issues) > 0 {
		skill, err := f.exportSkill()
		if err != nil {
			return question, err
		}
		data.Skill = skill
	}
	if data.Skill != nil {
		question.ReadDirs = []string{data.Skill.Dir}
	}
	question.Prompt = prompt.Render(data)
	return question, nil
}

// brief gathers what the fixer is to deal with.
func (f fixer) brief(ctx context.Context) prompt.Fix {
	current := f.run()
	order := f.order()
	data := prompt.Fix{Issues: itemsOf(f.issues, issueItem), Unplaced: order.Unplaced}
	var files []string
	for _, one := range f.issues {
		if one.File != "" {
			files = append(files, one.File)
		}
		if one.Tries > 0 {
			data.Retried = append(data.Retried, one.ID)
		}
	}
	// Before the first round there is no type, and the checks are about code.
	data.Setting = f.Agents.Setting(ctx, cmp.Or(f.progress().Type, protocol.TypeCode), files)
	data.Guarded = f.guardedFiles()
	if f.stage == issue.StageChange {
		data.Checks = current.Commands().Checks
	}
	if order.IsFor(protocol.ReasonQA) {
		data.QA = current.Gate().QA
	}
	if order.IsFor(protocol.ReasonChecks) {
		f.explainRed(ctx, &data)
	}
	return data
}

// fixerDiffBytes is how much of the run's edits a fixer of red checks is handed. It can read the rest itself.
const fixerDiffBytes = 100 << 10

// explainRed says what is red, how that fared before the run's edits, and what those are.
func (f fixer) explainRed(ctx context.Context, data *prompt.Fix) {
	current := f.run()
	data.Red = run.Red(current.Gate().Checks)
	data.Origin = string(current.Origin())
	for _, check := range data.Red {
		if current.Gate().WasGreen[check.Command] {
			data.WasGreen = append(data.WasGreen, check.Command)
		}
	}
	// A change that is too large to load leaves the fixer to ask git.
	edits, _ := change.Load(ctx, f.in.Git(), change.Span{From: current.Origin(), To: f.in.Head(), Base: current.Base(), Exclude: current.Config().Exclude})
	data.Changed = edits.Files
	data.Diff, _ = edits.Excerpt(fixerDiffBytes, func(string) bool { return true })
}
