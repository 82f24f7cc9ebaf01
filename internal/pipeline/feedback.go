package pipeline

import (
	"context"
	"fmt"

	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/remote"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
	"twofold/internal/text"
)

// reviseFromPull makes a revision of what is new on the run's pull request.
func (p Project) reviseFromPull(ctx context.Context, owner *store.Owner, with Resumption) (none result.Result, err error) {
	stopped := owner.Run()
	if stopped.Route() != run.ByPull || stopped.Pull().Number == 0 {
		return none, fault.New(fault.Usage, "run "+stopped.ID()+" has opened no pull request", "name a run that was started with --deliver pr and has passed; `twofold list` shows them")
	}
	client, pull, err := p.openPullOf(ctx, stopped)
	if err != nil {
		return none, err
	}
	trust := remote.Trust{Forge: client, Logins: with.Trust}
	feedback, err := remote.FeedbackOn(ctx, client, pull, stopped.Pull().Taken, &trust)
	if err != nil {
		return none, err
	}
	adding := continuation{before: []run.Change{run.CommentsSkipped(trust.Skipped)}}
	if feedback.LeftOver > 0 {
		adding.warnings = []string{fmt.Sprintf("This revision had no room for %s. `twofold revise --from-pr` takes the rest.", text.Count(feedback.LeftOver, "more point"))}
	}
	switch {
	case feedback.Text != "":
		answer := run.OwedAnswer{Since: pull.Commit, Threads: feedback.Threads, Conversation: feedback.HasComments}
		words := secretsOf(stopped.Config()).String(feedback.Text)
		adding.after = []run.Change{run.Revised{Text: words}, run.FeedbackTaken{IDs: feedback.Taken, Answer: answer}, with.Flags}
	case stopped.Outcome().Finished() && (pull.Commit != stopped.Head() || stopped.IsRetargeted(pull.Into)):
		adding.after = []run.Change{run.MergeAsked{}} // There are only others' commits or another base, which its delivery deals with.
	case stopped.Outcome().Finished():
		err := owner.Apply(adding.before...)
		story := owner.Run().Result()
		story.Notes = append(story.Notes, "There is nothing new to take from the pull request.")
		return story, err
	}
	return p.goOn(ctx, owner, with, adding)
}

// openPullOf refuses a pull request that can take no more commits.
func (p Project) openPullOf(ctx context.Context, stopped run.Run) (forge.Forge, forge.Pull, error) {
	client, pull, err := p.pullOf(ctx, stopped)
	switch {
	case err != nil:
		return nil, pull, err
	case pull.State == forge.Merged:
		return nil, pull, fault.New(fault.Usage, fmt.Sprintf("pull request %d is merged", pull.Number), "ask for a follow-up with `twofold revise "+stopped.ID()+" TEXT`, once the run is over")
	case pull.State == forge.Closed:
		return nil, pull, fault.New(fault.Usage, fmt.Sprintf("pull request %d is closed", pull.Number), "reopen it, or start anew with `twofold run`")
	}
	return client, pull, nil
}

// followRemote moves a revised run's branch to what others have pushed, so that its coder sees that.
// It leaves any harder case, and any failure, to the delivery.
func (d driver) followRemote(ctx context.Context) error {
	current := d.run()
	pull := current.Pull()
	main, _ := current.Worktree(current.ID())
	if current.Route() != run.ByPull || pull.Pushed == "" || main.Made || current.Passed() {
		return nil
	}
	repo := d.project.Repo
	remotes := d.project.remotes(current.Config())
	link := remotes.Link(pull.PushRemote, pull.Address)
	branch := current.Branch()
	local, _ := repo.Tip(ctx, branch)
	tip, _ := link.PushedTipOf(ctx, branch.Ref())
	_, isHeld, _ := repo.Holder(ctx, branch)
	if tip == "" || tip == local || isHeld || local != "" && local != pull.Pushed {
		return ctx.Err()
	}
	isHere, _ := link.FetchPushed(ctx, branch.Ref(), tip)
	base, _ := remotes.Link(pull.Remote, pull.Address).FetchBranch(ctx, current.Into())
	if !isHere || base == "" {
		return ctx.Err()
	}
	if tip != pull.Pushed {
		d.owner.Say(fmt.Sprintf("Others have pushed to %s/%s: bringing that in", pull.PushRemote, branch))
	}
	if err := repo.MoveBranch(ctx, branch, local, tip); err != nil {
		return err
	}
	return d.owner.Apply(run.Pushed{Commit: tip})
}
