// Package remote joins a repository's remotes to the forges that host them, and decides where a token may go.
package remote

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/forge/gitea"
	"twofold/internal/forge/github"
	"twofold/internal/git"
	"twofold/internal/proc"
)

// Remotes is the way to a repository's remotes and their forges.
type Remotes struct {
	Repo     git.Repo
	Settings config.Forge
	Waiting  forge.Waiting
}

// Forge returns the client for a repository. It sends nothing yet.
func (r Remotes) Forge(address forge.Address) (forge.Forge, error) {
	if address.Kind == forge.GitHub {
		return github.New(address, r.Waiting), nil
	}
	if !r.maySeeToken(address) {
		return nil, forge.Fail(forge.NoLogin, fmt.Sprintf("%s goes only to a host that you have named, and %s is not", proc.GiteaToken, address.Host()),
			fmt.Sprintf("%sset host = %q", configCure, address.Host()))
	}
	if giteaToken() == "" {
		return nil, forge.Fail(forge.NoLogin, proc.GiteaToken+" is not set, so Twofold cannot log in to "+address.Site,
			"make a token there, under Settings, Applications, that may write repositories and issues; then set "+proc.GiteaToken+" to it")
	}
	return gitea.New(address, giteaToken(), r.Waiting), nil
}

func giteaToken() string { return strings.TrimSpace(os.Getenv(proc.GiteaToken)) }

func (r Remotes) maySeeToken(address forge.Address) bool {
	return address.Kind == forge.Gitea && (isLoopback(address.Host()) || isNamed(address.Host(), r.Settings))
}

// Link is git's way to a remote on the forge at this address. Gitea takes its token from git too.
func (r Remotes) Link(remote string, on forge.Address) git.Link {
	link := git.Link{Dir: r.Repo.Dir, Remote: remote}
	if r.maySeeToken(on) && giteaToken() != "" {
		link.Site = on.Site
		link.Header = "Authorization: token " + giteaToken()
	}
	return link
}

// Hosted is a remote with its repository on a forge.
type Hosted struct {
	Name    string
	Address forge.Address
	// PushesTo differs from Address where the remote has a push URL of its own.
	PushesTo forge.Address
	// Problem says why the remote is on no known forge.
	Problem error
}

// All lists the remotes, the likeliest to be the project's own first. It fails if there is none.
func (r Remotes) All(ctx context.Context) (all []Hosted, err error) {
	remotes, err := r.Repo.Remotes(ctx)
	if err == nil && len(remotes) == 0 {
		err = fault.New(fault.Usage, "this repository has no remote", "add one with `git remote add origin URL`")
	}
	rank := func(one git.Remote) int { return slices.Index([]string{"origin", "upstream"}, one.Name) }
	slices.SortStableFunc(remotes, func(a, b git.Remote) int { return rank(b) - rank(a) })
	for _, one := range remotes {
		hosted := Hosted{Name: one.Name}
		hosted.Address, hosted.Problem = addressOf(one.Name, one.URLs, r.Settings, giteaToken() != "")
		hosted.PushesTo, _ = addressOf(one.Name, one.PushURLs, r.Settings, giteaToken() != "") // One on no forge is pushed to by nobody.
		all = append(all, hosted)
	}
	return all, err
}

func named(all []Hosted, name string) (Hosted, bool) {
	return first(all, func(one Hosted) bool { return one.Name == name })
}

func first(all []Hosted, wanted func(Hosted) bool) (found Hosted, exists bool) {
	if at := slices.IndexFunc(all, wanted); at >= 0 {
		return all[at], true
	}
	return found, false
}

func (h Hosted) holds(site string, repository forge.Path) bool {
	return h.Address.Site == site && h.Address.Repository.Is(repository)
}
