// Package review is the cross-review loop: review, cross-examine, prove, triage, fix, and again.
package review

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/text"
)

// Loop reviews what one workspace holds. Its next step always follows from the stored state,
// so resuming is no special case.
type Loop struct {
	*session.Session
	in    *session.Workspace
	state *store.Loop
	stage issue.Stage
}

// OfChange is the loop of the run's own branch.
func OfChange(s *session.Session, in *session.Workspace) *Loop {
	return &Loop{Session: s, in: in, state: &s.Run.Loop, stage: issue.StageChange}
}

// OfPlan is the loop of a task's plan.
func OfPlan(s *session.Session, in *session.Workspace) *Loop {
	return &Loop{Session: s, in: in, state: s.Run.Build.PlanLoop, stage: issue.StagePlan}
}

// Finish returns nil once the workspace's head has passed, or after the one round of --no-fix.
// Every other exit is a *session.Stop or a failure.
func (l *Loop) Finish(ctx context.Context) error {
	for {
		if passed, err := l.step(ctx); passed || err != nil {
			return err
		}
	}
}

func (l *Loop) step(ctx context.Context) (passed bool, err error) {
	switch {
	case ctx.Err() != nil:
		return false, ctx.Err()
	case l.state.Fix != nil:
		return false, l.fix(ctx)
	case l.state.Judging != "":
		return false, l.round(ctx)
	case l.Run.NoFix() && l.state.Rounds > 0:
		return true, nil
	}
	if due, err := l.checksDue(ctx); err != nil {
		return false, err
	} else if due {
		return false, l.check(ctx)
	}
	if fix := l.nextFix(); fix != nil {
		return false, l.Update(func() { l.state.Fix = fix; l.state.FixCalls++ })
	}
	if passed, stop := l.exit(); passed || stop != nil {
		return passed, stop
	}
	return false, l.Update(func() { l.state.Judging = l.in.Head() })
}

// exit tries the ways out in their order. If none applies, another round is due.
func (l *Loop) exit() (passed bool, stop error) {
	stopped := func(outcome result.Outcome, reason string) (bool, error) {
		return false, &session.Stop{Outcome: outcome, Reason: reason}
	}
	questions, open := len(l.issuesIn(issue.NeedsDecision)), len(l.issuesIn(issue.Open))
	switch {
	case questions > 0:
		return stopped(result.NeedsDecision, Undecided(questions))
	case len(l.red()) > 0:
		return stopped(result.QAFailed, "The checks still fail, and no retry is left.")
	case l.qaOpen():
		return stopped(result.QAFailed, "QA still fails the change, and no retry is left.")
	case l.state.Reviewed == l.in.Head() && open == 0 && len(l.issuesIn(issue.FixUnreviewed)) == 0:
		return true, nil
	case l.state.Rounds >= l.state.Limit:
		return stopped(result.MaxRounds, "The "+string(l.stage)+" is not clean after "+text.Count(l.state.Rounds, "round")+".")
	case open > 0:
		return stopped(result.NoSkill, fmt.Sprintf("No skill for %s reviews was found, and fixing %s takes one. Add a skill, or say how with `decide --instruct`.",
			l.state.Type, text.Count(open, "substantial issue")))
	}
	return false, nil
}

// Undecided is the reason of a run that has stopped for a person, with so many questions still open.
func Undecided(questions int) string {
	if questions == 0 {
		return "Every question is decided, and the run can go on."
	}
	return "You have " + text.Count(questions, "issue") + " to decide."
}

// issuesIn returns this loop's issues that are in one of the states.
func (l *Loop) issuesIn(states ...issue.State) []issue.Issue {
	return l.issuesWhere(func(i issue.Issue) bool { return slices.Contains(states, i.State) })
}

func (l *Loop) allIssues() []issue.Issue {
	return l.issuesWhere(func(issue.Issue) bool { return true })
}

func (l *Loop) issuesWhere(wanted func(issue.Issue) bool) (found []issue.Issue) {
	for _, one := range l.Run.Issues {
		if one.Stage == l.stage && wanted(one) {
			found = append(found, one)
		}
	}
	return found
}

func (l *Loop) seat(side issue.Side) config.Seat { return l.Run.Config.Roles.Reviewers[side.Index()] }

func (l *Loop) enter(phase event.Phase, round int) { l.Emit(event.Entered{Phase: phase, Round: round}) }

func (l *Loop) setting(ctx context.Context, kind protocol.TargetType, files []string) prompt.Setting {
	setting := l.Setting(ctx, kind, files)
	setting.Memory = l.Run.Memory
	return setting
}

// named puts a name in this loop's part of the run's calls.
func (l *Loop) named(name string) string {
	if l.stage == issue.StagePlan {
		return "plan-" + name
	}
	return name
}

// key names a call of the round under way by what it is asked about,
// so that a stored answer is never taken for the answer to another question.
func (l *Loop) key(name string, about []protocol.Item) string {
	hash := sha256.New()
	fmt.Fprint(hash, l.state.From, l.state.Reviewed, l.state.Judging)
	_ = json.NewEncoder(hash).Encode(about) // Plain data, into a hash: neither can fail.
	return l.named(fmt.Sprintf("round%d-%s-%x", l.state.Rounds+1, name, hash.Sum(nil)[:4]))
}

// numbered tells the calls of a job apart when it takes several.
func numbered(name, separator string, index, count int) string {
	if count == 1 {
		return name
	}
	return fmt.Sprintf("%s%s%d", name, separator, index+1)
}
