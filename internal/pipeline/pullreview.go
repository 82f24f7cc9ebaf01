package pipeline

import (
	"context"
	"fmt"
	"strings"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/run"
	"twofold/internal/target"
	"twofold/internal/text"
)

// maxDescriptionBytes is how much of a pull request's body reviewers get.
const maxDescriptionBytes = 16 << 10

// reviewedPull is an open pull request whose commits have been fetched.
type reviewedPull struct {
	record      run.Pull
	head        git.ID
	base        string
	ref         git.Branch
	title       string
	description string
}

// fetchPull leaves the user's checkout and branches as they are.
func (p Project) fetchPull(ctx context.Context, given string) (fetched reviewedPull, err error) {
	// [forge] is never the repository's to set.
	settings, err := config.Load(config.Sources{UserFile: p.UserFile, Explicit: p.ConfigFile})
	if err != nil {
		return fetched, err
	}
	remotes := p.remotes(settings)
	project, number, err := remotes.FindPull(ctx, given)
	if err != nil {
		return fetched, err
	}
	pull, err := project.Forge.Pull(ctx, number)
	switch {
	case forge.Is(err, forge.NotFound):
		return fetched, fault.New(fault.Usage, fmt.Sprintf("%s has no pull request %d", project.Address.Repository, number), "check its number, or give its URL")
	case err != nil:
		return fetched, err
	case pull.State != forge.Open:
		return fetched, fault.New(fault.Usage, fmt.Sprintf("pull request %d is %s", number, pull.State), "name an open one; `twofold review --commit REV` reviews what was merged")
	}
	link := remotes.Link(project.Name, project.Address)
	ref := project.Forge.PullRef(number)
	base, err := link.FetchBranch(ctx, pull.Into)
	if err != nil {
		return fetched, err
	}
	isHere, err := link.FetchCommit(ctx, ref, pull.Commit)
	if err == nil && (!isHere || base == "") {
		err = fault.New(fault.Forge, fmt.Sprintf("the commits of pull request %d could not be fetched from %s", number, project.Name), "it may just have been pushed to: try again")
	}
	return reviewedPull{
		record: run.Pull{Address: project.Address, Remote: project.Name, Number: number, URL: pull.URL, State: pull.State},
		head:   pull.Commit, base: git.TrackingRef(project.Name, pull.Into), ref: git.Branch(project.Name + ":" + ref),
		title:       fmt.Sprintf("pull request %d: %s", number, pull.Title),
		description: text.Head(strings.TrimSpace(text.Printable(pull.Title+"\n\n"+pull.Body)), maxDescriptionBytes),
	}, err
}

// selection keeps what else the user has asked for, such as paths.
func (p reviewedPull) selection(asked target.Selection) target.Selection {
	asked.Head = string(p.head)
	asked.Base = p.base
	asked.Name = p.title
	return asked
}
