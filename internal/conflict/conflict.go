// Package conflict has a fixer resolve a merge that waits in a worktree: of two subtasks, or of a change and its moved base.
package conflict

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"twofold/internal/calls"
	"twofold/internal/project"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/workspace"
)

// Journal is the run that has the conflict.
type Journal interface {
	Run() run.Run
	Apply(...run.Change) error
	Say(line string)
	Note(line string)
	Warn(line string)
}

// Agents calls the fixer.
type Agents interface {
	Setting(ctx context.Context, kind protocol.TargetType, files []string) prompt.Setting
	Work(context.Context, calls.Question) (protocol.WorkAnswer, error)
}

// Resolver resolves one run's conflicts.
type Resolver struct {
	Journal Journal
	Agents  Agents
}

// UnresolvedError says that the fixer left a conflict standing.
type UnresolvedError struct{ Why string }

func (e *UnresolvedError) Error() string { return e.Why }

// ByHand is the cure for a conflict that stands. `git add` is the only sign that one without markers is settled.
func ByHand(in *workspace.Workspace) string {
	return "resolve it in " + in.Dir() + ", `git add` the files"
}

// Resolve returns nil once no conflict is left in the worktree. meeting describes the two changes.
func (r Resolver) Resolve(ctx context.Context, in *workspace.Workspace, conflict run.Conflict, meeting string) error {
	locks, err := r.leaveLocksToRelock(ctx, in, conflict)
	if err != nil {
		return err
	}
	conflict.Files = slices.DeleteFunc(slices.Clone(conflict.Files), func(file string) bool { return slices.Contains(locks, file) })
	if len(conflict.Files) == 0 || conflict.Attempt > 0 && len(in.Unresolved(ctx, conflict.Files)) == 0 {
		return nil // It was only in lock files, or a person has resolved it.
	}
	r.Journal.Say("Conflict in " + text.List(conflict.Files) + "; calling the fixer")
	answer, err := r.Agents.Work(ctx, r.question(ctx, in, conflict, meeting))
	if err != nil {
		return err
	}
	if answer.Status != protocol.Done {
		return r.giveUp(conflict, "the fixer is blocked on the conflict in "+text.List(conflict.Files)+": "+text.Line(answer.Summary, 500))
	}
	left := r.leftByFixer(ctx, in, conflict)
	if len(left) > 0 {
		return r.giveUp(conflict, "the fixer left the conflict in "+text.List(left)+" unresolved")
	}
	return nil
}

func (r Resolver) question(ctx context.Context, in *workspace.Workspace, conflict run.Conflict, meeting string) calls.Question {
	settings := r.Journal.Run().Config()
	return calls.Question{
		Key: fmt.Sprintf("%s-%d", conflict.Key, conflict.Attempt+1), Label: "fix conflict", Role: protocol.RoleFix, Seat: settings.Roles.Fixer, In: in,
		Input: protocol.Input{Reasons: []protocol.FixReason{protocol.ReasonConflict}, Findings: []protocol.Item{}, Files: conflict.Files},
		Prompt: prompt.Render(prompt.Fix{
			Setting: r.Agents.Setting(ctx, protocol.TypeCode, conflict.Files), Conflicts: conflict.Files, Meeting: meeting, Checks: r.Journal.Run().Commands().Checks,
		}),
	}
}

func (r Resolver) giveUp(conflict run.Conflict, why string) error {
	return errors.Join(r.Journal.Apply(run.ConflictStands{Key: conflict.Key}), &UnresolvedError{Why: why})
}

// leftByFixer lets a fixer replace markers with one side's text, since two subtasks often write the same thing, and reports that.
// Without markers nothing shows a choice, and nobody reads a lock file.
func (r Resolver) leftByFixer(ctx context.Context, in *workspace.Workspace, conflict run.Conflict) (left []string) {
	stillMarked := in.Marked(ctx, conflict.Files)
	for _, file := range in.Unresolved(ctx, conflict.Files) {
		choseOneSide := slices.Contains(conflict.Marked, file) && !slices.Contains(stillMarked, file) && !project.IsLockFile(file)
		if choseOneSide {
			r.Journal.Warn("The fixer resolved the conflict in " + file + " with one side's text, and none of the other's.")
		} else {
			left = append(left, file)
		}
	}
	return left
}
