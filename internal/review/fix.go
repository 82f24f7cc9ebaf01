package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/event"
	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/session"
	"twofold/internal/store"
)

// nextFix says what a fixer can do now, or is nil.
func (l *Loop) nextFix() *store.Fix {
	fix := &store.Fix{}
	open := l.issuesIn(issue.Open)
	if len(open) > 0 {
		if _, _, guided := l.chooseSkill(); !guided {
			open = slices.DeleteFunc(open, NeedsSkill)
		}
	}
	if len(open) > 0 {
		fix.Reasons = append(fix.Reasons, protocol.ReasonReview)
		for _, one := range prompt.Batches(open, issueItem)[0] {
			fix.Issues = append(fix.Issues, one.ID)
		}
	}
	if l.Run.Gate.Retries > 0 && l.qaOpen() {
		fix.Reasons = append(fix.Reasons, protocol.ReasonQA)
	}
	if l.Run.Gate.Retries > 0 && len(l.red()) > 0 {
		fix.Reasons = append(fix.Reasons, protocol.ReasonChecks)
	}
	if len(fix.Reasons) == 0 {
		return nil
	}
	return fix
}

// fix makes the fixer's call that is on record, and settles what came of it.
func (l *Loop) fix(ctx context.Context) error {
	fix := l.state.Fix
	issues := l.issuesWhere(func(i issue.Issue) bool { return i.State == issue.Open && slices.Contains(fix.Issues, i.ID) })
	if len(issues) < len(fix.Issues) {
		// A person has dismissed one while the run was stopped.
		return l.AbandonFix(ctx)
	}
	l.enter(event.PhaseFix, max(l.state.Rounds, 1))
	if !fix.Prepared || fix.Losses != l.in.Losses() {
		if err := l.prepareFix(ctx, issues); err != nil {
			return err
		}
	}
	ask, err := l.fixAsk(ctx, issues)
	if err != nil {
		return err
	}
	answer, err := session.Call[protocol.WorkAnswer](ctx, l.Session, ask)
	if err != nil {
		return err
	}
	return l.settleFix(ctx, issues, answer)
}

// AbandonFix gives up the fixer's call that is under way, and keeps its edits as a patch.
// Commits stay: a sandboxed fixer cannot make any, so they are a person's.
func (l *Loop) AbandonFix(ctx context.Context) error {
	if l.state.Fix != nil && l.state.Fix.Prepared {
		head, err := l.in.HeadByHand(ctx)
		if err == nil {
			err = l.in.KeepAsideSince(ctx, head, "an unfinished fix")
		}
		if err != nil {
			return err
		}
	}
	if err := l.Update(func() { l.state.Fix = nil }); err != nil || l.Run.Delivery.Conflict != nil {
		return err
	}
	return l.TakeEdits(ctx)
}

// prepareFix makes the workspace ready to build, and adds the tests that proved the issues.
func (l *Loop) prepareFix(ctx context.Context, issues []issue.Issue) error {
	if l.stage == issue.StageChange && l.state.Type == protocol.TypeCode {
		if err := l.in.SetUp(ctx); err != nil {
			return err
		}
	}
	return l.in.Chore(ctx, store.ChoreGit, func() (func(), error) {
		var placed, unplaced []string
		for _, one := range issues {
			if !testApplies(one) || slices.Contains(l.state.Guarded, one.ID) {
				continue
			}
			fitted, err := l.in.Apply(ctx, strings.NewReader(one.Proof.Test))
			switch {
			case err != nil:
				return nil, err
			case fitted:
				placed = append(placed, one.ID)
			default:
				unplaced = append(unplaced, one.ID)
			}
		}
		start, err := l.in.StageWork(ctx)
		return func() {
			fix := l.state.Fix
			fix.Prepared, fix.Start, fix.Proved, fix.Unplaced, fix.Losses = true, start, placed, unplaced, l.in.Losses()
		}, err
	})
}

func (l *Loop) fixKey() string { return l.named(fmt.Sprintf("fix-%d", l.state.FixCalls)) }

func (l *Loop) fixAsk(ctx context.Context, issues []issue.Issue) (ask session.Ask, err error) {
	fix := l.state.Fix
	data := prompt.Fix{Issues: itemsOf(issues, issueItem), Unplaced: fix.Unplaced}
	var files []string
	for _, one := range issues {
		files = append(files, one.File)
		if one.Tries > 0 {
			data.Retried = append(data.Retried, one.ID)
		}
	}
	data.Setting = l.Setting(ctx, l.state.Type, files)
	for _, guarded := range l.guarded() {
		data.Guarded = append(data.Guarded, guarded.Proof.Files...)
	}
	if l.hasChecks() {
		data.Checks = l.Run.Config.Checks
	}
	if slices.Contains(fix.Reasons, protocol.ReasonQA) {
		data.QA = l.Run.Gate.QA
	}
	if slices.Contains(fix.Reasons, protocol.ReasonChecks) {
		data.Red = l.red()
	}
	ask = session.Ask{
		Key: l.fixKey(), Label: "fix", Role: protocol.RoleFix, Seat: l.Run.Config.Roles.Fixer, In: l.in, Input: l.Input(),
	}
	ask.Input.Type, ask.Input.Reasons, ask.Input.Findings = l.state.Type, fix.Reasons, data.Issues
	if len(issues) > 0 {
		if data.Skill, err = l.exportSkill(); data.Skill != nil {
			ask.ReadDirs = []string{data.Skill.Dir}
		}
	}
	ask.Prompt = prompt.Render(data)
	return ask, err
}
