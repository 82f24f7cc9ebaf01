// Package refusal has a fixer mend the edits of a coder or a fixer that the pre-commit hook will not have.
package refusal

import (
	"context"
	"errors"
	"fmt"

	"twofold/internal/calls"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/workspace"
)

// Journal is the run that has the edits.
type Journal interface {
	Run() run.Run
	Apply(...run.Change) error
	Say(line string)
}

// Agents calls the fixer.
type Agents interface {
	Setting(ctx context.Context, kind protocol.TargetType, files []string) prompt.Setting
	Work(context.Context, calls.Question) (protocol.WorkAnswer, error)
}

// Mender deals with one run's refusals.
type Mender struct {
	Journal Journal
	Repo    git.Repo
	Agents  Agents
}

// Enter takes the failure of a commit. It returns nil if that is now on record for Mend, and an error if no fixer can help.
func (m Mender) Enter(ctx context.Context, in *workspace.Workspace, failure error) error {
	refused, isAboutFiles := errors.AsType[*workspace.FilesRefusedError](failure)
	if !isAboutFiles {
		return failure
	}
	current := m.Journal.Run()
	if err := m.Repo.Hold(ctx, current.ID(), refused.Tree); err != nil {
		return err
	}
	last, _ := current.RefusalIn(in.Name())
	fixerWasIdle := last.Used > 0 && last.Tree == refused.Tree
	if last.Used < current.Config().QARetries && !fixerWasIdle {
		return m.Journal.Apply(run.HookRefused{Worktree: in.Name(), Tree: refused.Tree, Output: refused.Output})
	}
	if last.Used == 0 {
		return errors.Join(m.Journal.Apply(run.RefusalStands{Worktree: in.Name(), Tree: refused.Tree}), failure)
	}
	return m.giveUp(in, refused.Tree, refused.Output, "the fixer did not mend that in "+text.Count(last.Used, "call"))
}

// Mend calls the fixer for the refusal that waits in a worktree. guarded names the files with proving tests.
func (m Mender) Mend(ctx context.Context, in *workspace.Workspace, guarded []string) error {
	current := m.Journal.Run()
	waiting, key := current.RefusalIn(in.Name())
	changes, err := m.Repo.Changes(ctx, in.Head(), waiting.Tree)
	if err != nil {
		return err
	}
	files := git.Paths(changes)
	m.Journal.Say("The pre-commit hook refused the edits to " + text.List(files) + "; calling the fixer")
	answer, err := m.Agents.Work(ctx, calls.Question{
		Key: key, Label: "fix for the hook", Role: protocol.RoleFix, Seat: current.Config().Roles.Fixer, In: in,
		Input: protocol.Input{Reasons: []protocol.FixReason{protocol.ReasonChecks}, Findings: []protocol.Item{}, Files: files},
		Prompt: prompt.Render(prompt.Fix{
			Setting: m.Agents.Setting(ctx, protocol.TypeCode, files), Hook: waiting.Output, Guarded: guarded, Checks: current.Commands().Checks,
		}),
	})
	if err != nil {
		return err
	}
	if answer.Status != protocol.Done {
		return m.giveUp(in, waiting.Tree, waiting.Output, "the fixer is blocked: "+text.Line(answer.Summary, 500))
	}
	return m.Journal.Apply(run.RefusalAnswered{Worktree: in.Name()})
}

func (m Mender) giveUp(in *workspace.Workspace, tree git.ID, output, why string) error {
	stop := fault.New(fault.Git, fmt.Sprintf("the edits in %s are kept, but %s\n%s", in.Dir(), output, why),
		"mend what the hook objects to there and resume, or just resume to have the fixer try again")
	return errors.Join(m.Journal.Apply(run.RefusalStands{Worktree: in.Name(), Tree: tree}), stop)
}
