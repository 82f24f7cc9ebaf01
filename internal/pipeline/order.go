package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/remote"
	"twofold/internal/run"
	"twofold/internal/text"
)

// taskOrderer works out where a task starts and where it goes, and refuses one that could not get there.
type taskOrderer struct {
	Project
	TaskRequest
	remotes remote.Remotes

	base     git.ID
	baseName string
	// project is open once the forge has been needed.
	project  remote.Project
	warnings []run.Noted
}

func (p Project) orderer(request TaskRequest, settings config.Config) *taskOrderer {
	request.Deliver = cmp.Or(request.Deliver, settings.Deliver)
	return &taskOrderer{Project: p, TaskRequest: request, remotes: p.remotes(settings)}
}

func (o *taskOrderer) warn(until run.Expiry, line string) {
	o.warnings = append(o.warnings, run.Noted{Line: line, Until: until})
}

func (o *taskOrderer) findBase(ctx context.Context) (err error) {
	remoteName, branch, err := o.splitBase(ctx)
	if err != nil {
		return err
	}
	if o.Deliver == config.DeliverPR {
		return o.findBaseOfPull(ctx, remoteName, branch)
	}
	if o.Deliver == config.DeliverPRUnasked {
		o.warn("", `deliver = "pr" in the repository's file counts as "branch", since a clone may not have anything pushed. `+
			"For a pull request, pass --deliver pr, or set it in your own config file.")
	}
	o.NoMerge = o.Deliver == config.DeliverBranch || o.Deliver == config.DeliverPRUnasked
	if remoteName != "" && o.NoMerge {
		o.baseName = string(o.Into)
		o.Into = branch
		o.base, err = o.Repo.Resolve(ctx, git.TrackingRef(remoteName, branch))
		if err == nil && o.base == "" {
			err = fault.New(fault.Usage, "there is no branch "+o.baseName, "check its spelling with `git branch --remotes`, or fetch it")
		}
		return err
	}
	o.Into, o.base, err = o.baseOf(ctx, o.Into)
	o.baseName = string(o.Into)
	if err == nil && !o.NoMerge {
		o.warnings = append(o.warnings, protectionWarnings(ctx, o.remotes, o.Into)...)
	}
	return err
}

// splitBase reads a --base such as origin/main. A local branch of that very name wins.
func (o *taskOrderer) splitBase(ctx context.Context) (remoteName string, branch git.Branch, err error) {
	if !strings.Contains(string(o.Into), "/") {
		return "", o.Into, nil
	}
	if local, err := o.Repo.Tip(ctx, o.Into); err != nil || local != "" {
		return "", o.Into, err
	}
	remotes, err := o.Repo.Remotes(ctx)
	branch = o.Into
	for _, one := range remotes {
		rest, isOn := strings.CutPrefix(strings.TrimPrefix(string(o.Into), "refs/remotes/"), one.Name+"/")
		if isOn && len(one.Name) > len(remoteName) {
			remoteName = one.Name
			branch = git.Branch(rest)
		}
	}
	return remoteName, branch, err
}

// findBaseOfPull fetches the base, and finds where the user may push.
func (o *taskOrderer) findBaseOfPull(ctx context.Context, remoteName string, local git.Branch) (err error) {
	if local == "" {
		local, err = o.Repo.CurrentBranch(ctx)
		if err != nil {
			return err
		}
	}
	o.Into = local
	if remoteName != "" {
		o.project, err = o.remotes.Open(ctx, remoteName)
	} else {
		o.project, err = o.remotes.ProjectOf(ctx, local)
		tracked := strings.TrimPrefix(o.Repo.Setting(ctx, "branch."+string(local)+".merge"), "refs/heads/")
		o.Into = cmp.Or(git.Branch(tracked), local, o.project.Repository.DefaultBranch)
	}
	if err != nil {
		return err
	}
	pushTo, err := o.remotes.PushRemote(ctx, o.project, local)
	if err != nil {
		return err
	}
	o.Pull = run.Pull{Address: o.project.Address, Remote: o.project.Name, PushRemote: pushTo.Name, From: pushTo.PushesTo.Repository}
	o.baseName = o.project.Name + "/" + string(o.Into)
	if o.Repo.IsBranchName(ctx, o.Into) {
		o.base, err = o.remotes.Link(o.project.Name, o.project.Address).FetchBranch(ctx, o.Into)
	}
	if err == nil && o.base == "" {
		err = fault.New(fault.Usage, fmt.Sprintf("a pull request starts from the remote's branch, and there is no %s", o.baseName),
			fmt.Sprintf("push it, or name another, such as --base %s/%s", o.project.Name, o.project.Repository.DefaultBranch))
	}
	if err != nil || remoteName != "" {
		return err
	}
	return o.warnOfUnpushed(ctx, local)
}

func (o *taskOrderer) warnOfUnpushed(ctx context.Context, local git.Branch) error {
	tip, _ := o.Repo.Tip(ctx, local) // On a detached HEAD there is none.
	if tip == "" {
		return nil
	}
	ahead, err := o.Repo.CountSince(ctx, o.base, tip)
	if ahead > 0 {
		o.warn(run.WhenResumed, fmt.Sprintf("The agents do not see %s of yours that %s lacks.", text.Count(ahead, "commit"), o.baseName))
	}
	return err
}

// checkBranch refuses a name that is taken, here or on the remote, and a push that would be refused.
func (o *taskOrderer) checkBranch(ctx context.Context) error {
	if err := o.checkLocalName(ctx); err != nil || o.Deliver != config.DeliverPR {
		return err
	}
	link := o.remotes.Link(o.Pull.PushRemote, o.Pull.Address)
	branch := cmp.Or(o.Branch, run.BranchOf("trial"))
	taken, err := link.PushedTipOf(ctx, branch.Ref())
	switch {
	case err != nil:
		return err
	case taken != "":
		return fault.New(fault.Usage, fmt.Sprintf("the remote %s already has a branch %s", o.Pull.PushRemote, branch), "give --branch another name")
	}
	return link.TryPush(ctx, o.base, branch)
}

func (o *taskOrderer) checkLocalName(ctx context.Context) error {
	if o.Branch == "" {
		return nil
	}
	if !o.Repo.IsBranchName(ctx, o.Branch) || o.Branch == o.Into {
		return fault.New(fault.Usage, fmt.Sprintf("%q cannot be the name of the run's branch", o.Branch), "give --branch a name that `git branch` would take, and not the base's")
	}
	refs, err := o.Repo.Branches(ctx)
	name := string(o.Branch) + "/"
	at := slices.IndexFunc(refs, func(ref git.Ref) bool {
		other := string(ref.Branch) + "/"
		return ref.Remote == "" && (strings.HasPrefix(name, other) || strings.HasPrefix(other, name))
	})
	if at >= 0 {
		return fault.New(fault.Usage, fmt.Sprintf("the branch %s is in the way of a new one called %s", refs[at].Branch, o.Branch), "give --branch another name")
	}
	return err
}

// readIssue makes the issue the task. Whatever else the user has said follows it.
func (o *taskOrderer) readIssue(ctx context.Context) (err error) {
	if o.Issue == 0 || o.issueIsRead {
		return nil
	}
	if o.project.Forge == nil {
		o.project, err = o.remotes.ProjectOf(ctx, o.Into)
		if err != nil {
			return err
		}
	}
	trust := remote.Trust{Forge: o.project.Forge, Logins: o.Trust}
	asked, err := remote.TaskOf(ctx, o.project.Forge, o.Issue, &trust)
	if err != nil {
		return err
	}
	if o.Text != "" {
		asked += "\n\nThe maintainer adds:\n" + o.Text
	}
	if o.Deliver != config.DeliverPR {
		asked += fmt.Sprintf("\n\nCloses #%d", o.Issue) // The merge commit takes this line over.
	}
	if len(asked) > MaxTaskBytes {
		return fault.New(fault.Usage, fmt.Sprintf("issue %d and its comments are larger than the limit of %s", o.Issue, text.Size(MaxTaskBytes)), "give the task in your own words")
	}
	o.Text = asked
	o.skipped = trust.Skipped
	o.issueIsRead = true
	return nil
}
