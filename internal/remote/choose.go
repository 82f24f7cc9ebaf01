package remote

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/git"
)

// Project is the repository that pull requests go to, with a client that has been seen to reach it.
type Project struct {
	Hosted
	Forge      forge.Forge
	Repository forge.Repository
}

// Open reaches the repository of the named remote.
func (r Remotes) Open(ctx context.Context, name string) (Project, error) {
	all, err := r.All(ctx)
	if err != nil {
		return Project{}, err
	}
	hosted, _ := named(all, name)
	return r.open(ctx, hosted)
}

func (r Remotes) open(ctx context.Context, hosted Hosted) (project Project, err error) {
	project.Hosted = hosted
	if hosted.Problem != nil {
		return project, hosted.Problem
	}
	project.Forge, err = r.Forge(hosted.Address)
	if err == nil {
		project.Repository, err = project.Forge.Repository(ctx)
	}
	return project, err
}

// Likeliest is the remote that a local branch tracks, or else upstream, origin or the first that is on a forge. It sends nothing.
func (r Remotes) Likeliest(ctx context.Context, branch git.Branch) (likeliest Hosted, all []Hosted, err error) {
	all, err = r.All(ctx)
	if err != nil {
		return likeliest, nil, err
	}
	likeliest, isTracked := named(all, r.Repo.Setting(ctx, "branch."+string(branch)+".remote"))
	if isTracked && likeliest.Problem == nil {
		return likeliest, all, nil
	}
	likeliest, isHosted := first(all, func(one Hosted) bool { return one.Problem == nil })
	if !isHosted {
		return all[0], all, all[0].Problem
	}
	return likeliest, all, nil
}

// ProjectOf opens the likeliest remote or, if that is a fork of another remote, that other. branch may be empty.
func (r Remotes) ProjectOf(ctx context.Context, branch git.Branch) (Project, error) {
	likeliest, all, err := r.Likeliest(ctx, branch)
	if err != nil {
		return Project{}, err
	}
	project, err := r.open(ctx, likeliest)
	parent, isFork := first(all, func(one Hosted) bool { return one.holds(project.Address.Site, project.Repository.Parent) })
	if err != nil || !isFork {
		return project, err
	}
	return r.open(ctx, parent)
}

// PushRemote is where a branch for a pull request goes: where git's config says, or to the project, or else to a fork of it.
func (r Remotes) PushRemote(ctx context.Context, project Project, base git.Branch) (Hosted, error) {
	all, err := r.All(ctx)
	if err != nil {
		return Hosted{}, err
	}
	configured := cmp.Or(r.Repo.Setting(ctx, "branch."+string(base)+".pushRemote"), r.Repo.Setting(ctx, "remote.pushDefault"))
	candidates := append([]Hosted{project.Hosted}, all...)
	if chosen, exists := named(all, configured); exists {
		candidates = []Hosted{chosen}
	}
	for _, one := range candidates {
		may, err := r.mayPush(ctx, project, one.PushesTo)
		if may || err != nil {
			return one, err
		}
	}
	return Hosted{}, forge.Fail(forge.Forbidden, fmt.Sprintf("you may not push to %s, and %s", project.Address.Repository, lacksFork(configured)),
		"fork it, and add your fork with `git remote add fork URL`; or ask for write access")
}

func lacksFork(configured string) string {
	if configured != "" {
		return "git's push remote, " + configured + ", is no fork of it that you may push to"
	}
	return "no remote is a fork of it that you may push to"
}

func (r Remotes) mayPush(ctx context.Context, project Project, to forge.Address) (bool, error) {
	if to.Site != project.Address.Site {
		return false, nil
	}
	if to.Repository.Is(project.Address.Repository) {
		return project.Repository.CanPush, nil
	}
	other, err := r.open(ctx, Hosted{Address: to})
	if forge.Is(err, forge.NotFound, forge.Forbidden) {
		return false, nil
	}
	return other.Repository.CanPush && other.Repository.Parent != "", err
}

// pullURL is that of any of a pull request's pages.
var pullURL = regexp.MustCompile(`^(https?://[^?#]+)/pulls?/(\d+)(?:[/?#].*)?$`)

// FindPull reads a number or a URL, and opens the project that has that pull request.
func (r Remotes) FindPull(ctx context.Context, given string) (project Project, number int, err error) {
	parts := pullURL.FindStringSubmatch(given)
	if parts != nil {
		given = parts[2]
	}
	number, err = strconv.Atoi(strings.TrimPrefix(given, "#"))
	if err != nil || number < 1 {
		return project, 0, fault.New(fault.Usage, fmt.Sprintf("%q is neither the number nor the URL of a pull request", given), "give one of the two, such as --pr 12")
	}
	if parts == nil {
		project, err = r.ProjectOf(ctx, "")
		return project, number, err
	}
	all, err := r.All(ctx)
	if err != nil {
		return project, 0, err
	}
	at := locate(parts[1])
	hosted, exists := first(all, func(one Hosted) bool {
		return hostname(one.Address.Host()) == strings.TrimPrefix(hostname(at.host), "www.") && one.Address.Repository.Is(at.repository)
	})
	if !exists {
		return project, 0, fault.New(fault.Usage, fmt.Sprintf("no remote of this repository is %s on %s", at.repository, at.host),
			"run the review in a clone of that repository, or add it with `git remote add NAME URL`")
	}
	project, err = r.open(ctx, hosted)
	return project, number, err
}
