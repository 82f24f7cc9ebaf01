package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/memory"
	"twofold/internal/result"
	"twofold/internal/review"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/text"
)

// RunReview takes a target through the review loop. An error means that no run was started.
func (p Project) RunReview(ctx context.Context, selection review.Selection, flags Flags) (result.Result, error) {
	target, err := review.Resolve(ctx, p.Repo, selection)
	if err != nil {
		return result.Result{}, p.explain(ctx, err)
	}
	if selection.FailOn != "" && !target.NoFix {
		return result.Result{}, fault.New(fault.Usage, "--fail-on is for a review that fixes nothing", "add --no-fix")
	}
	branch, err := p.Repo.CurrentBranch(ctx)
	if err != nil {
		return result.Result{}, err
	}
	run := &store.Run{
		Kind: result.KindReview, Title: text.Line("Review of "+target.Title, 100), Step: store.StepJudge,
		Into: branch, Base: target.Base, Target: &target.Target, Loop: target.Loop,
	}
	line := fmt.Sprintf("Base %s, head %s, %s, reviewed as %s", target.Base.Short(), target.Snapshot.Short(), text.Count(len(target.Files), "file"), target.Loop.Type)
	var warnings []string
	if target.NoFix {
		line += "; nothing will be run or fixed"
		if target.NoDefaultBranch {
			warnings = append(warnings, "There is no origin/HEAD, main or master, so the config and conventions come from "+target.Base.Short()+", whoever wrote that.")
		}
	}
	return p.start(ctx, run, opening{name: "review " + string(branch), head: target.Snapshot, files: target.Files, flags: flags, line: line, warnings: warnings})
}

// opening is what a new run starts with, beside its state.
type opening struct {
	// name gives the words of the run's id.
	name  string
	head  git.ID
	files []string
	flags Flags
	// line says what is worked on.
	line     string
	warnings []string
}

func (p Project) start(ctx context.Context, run *store.Run, with opening) (none result.Result, err error) {
	if run.Config, err = p.settingsOf(ctx, run); err != nil {
		return none, err
	}
	with.flags.apply(run)
	notes, err := p.preflight(ctx, run)
	if err != nil {
		return none, err
	}
	if run.WorktreeRoot, err = p.worktreeRoot(); err != nil {
		return none, err
	}
	if run.CacheDir, err = p.cacheDir(); err != nil {
		return none, err
	}
	remembered, err := p.Memory().All()
	if err != nil {
		notes = append(notes, "The memory was not used: "+err.Error())
	}
	run.Version, run.ID, run.Started, run.Outcome = store.Version, store.NewID(with.name), time.Now(), result.Running
	run.Checkout, run.ConfigFile, run.Branch = p.Repo.Path, p.ConfigFile, branchOf(run.ID)
	run.Worktrees = []*store.Worktree{{Name: run.ID, Head: with.head}}
	run.Loop.Limit, run.Gate.Retries = run.Config.Rounds, run.Config.QARetries
	run.Memory = memory.Relevant(remembered, run.Task, with.files)

	owner, err := p.Store.Own(ctx, run.ID)
	if err != nil {
		return none, err
	}
	defer owner.Release()
	if err := owner.Save(run); err != nil {
		return none, errors.Join(err, owner.Delete())
	}
	s := p.session(run, owner)
	return drive(ctx, s, false, func(context.Context) error {
		s.Say(with.line)
		for _, warning := range append(with.warnings, notes...) {
			s.Warn(warning)
		}
		return nil
	}), nil
}

func branchOf(id string) git.Branch { return git.Branch("twofold/" + id) }

func (p Project) session(run *store.Run, owner *store.Owner) *session.Session {
	return &session.Session{Run: run, Repo: p.Repo, Store: p.Store, Owner: owner, Agents: agentsOf(run.Config), Emit: p.Emit}
}
