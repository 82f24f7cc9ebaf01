package pipeline

import (
	"context"
	"fmt"
	"time"

	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/parallel"
	"twofold/internal/remote"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/store"
)

// glancePatience is how long a command waits for a forge whose answer it can do without.
const glancePatience = 5 * time.Second

func (p Project) remotes(settings config.Config) remote.Remotes {
	return remote.Remotes{Repo: p.Repo, Settings: settings.Forge, Waiting: func(until time.Time, reason string) {
		if pause := time.Until(until).Round(time.Second); pause > time.Second {
			p.Emit(event.Noted{Text: fmt.Sprintf("Waiting %s: %s", pause, reason)})
		}
	}}
}

// protectionWarnings has one if the forge says that the branch is protected. A forge that says nothing holds no run up.
func protectionWarnings(ctx context.Context, remotes remote.Remotes, branch git.Branch) []run.Noted {
	ctx, cancel := context.WithTimeout(ctx, glancePatience)
	defer cancel()
	hosted, _, err := remotes.Likeliest(ctx, branch)
	if err != nil {
		return nil
	}
	client, err := remotes.Forge(hosted.Address)
	if err != nil {
		return nil
	}
	if isProtected, _ := client.IsProtected(ctx, branch); !isProtected {
		return nil
	}
	return []run.Noted{{Line: fmt.Sprintf("%s is protected on %s, so you may not be able to push this merge. `twofold run --deliver pr` opens a pull request instead.", branch, hosted.Name)}}
}

// pullOf asks the forge for a run's pull request.
func (p Project) pullOf(ctx context.Context, stored run.Run) (forge.Forge, forge.Pull, error) {
	client, err := p.remotes(stored.Config()).Forge(stored.Pull().Address)
	if err != nil {
		return nil, forge.Pull{}, err
	}
	pull, err := client.Pull(ctx, stored.Pull().Number)
	return client, pull, err
}

// hearFromForge records what has become of the pull request of a task that is over.
func (p Project) hearFromForge(ctx context.Context, owner *store.Owner) error {
	if !owner.Run().AwaitsForge() {
		return nil
	}
	news, err := p.newsOf(ctx, owner.Run())
	if err != nil || news == nil {
		return err
	}
	return owner.Apply(news)
}

// newsOf is nil if the pull request stands as it did.
func (p Project) newsOf(ctx context.Context, finished run.Run) (run.Change, error) {
	client, pull, err := p.pullOf(ctx, finished)
	if err != nil || pull.State == finished.Pull().State && pull.Into == finished.Into() {
		return nil, err
	}
	if pull.State == forge.Merged {
		// Only with that commit can it be known to hold all of the run's branch, which is kept if this fails.
		_, _ = p.remotes(finished.Config()).Link(finished.Pull().Remote, finished.Pull().Address).FetchCommit(ctx, client.PullRef(pull.Number), pull.Commit)
	}
	return run.PullSeen{State: pull.State, Commit: pull.Commit, Into: pull.Into}, nil
}

// Freshened is the run with the forge's word on its open pull request, if that comes soon.
func (p Project) Freshened(ctx context.Context, stored run.Run) run.Run {
	if !stored.AwaitsForge() || stored.Pull().State != forge.Open {
		return stored
	}
	ctx, cancel := context.WithTimeout(ctx, glancePatience)
	defer cancel()
	news, err := p.newsOf(ctx, stored)
	if err != nil || news == nil {
		return stored
	}
	if owner, err := p.Store.Own(ctx, stored.ID()); err == nil {
		defer owner.Release()
		if owner.Read() == nil {
			_ = owner.Apply(news) // If it is not stored, the next command asks again.
		}
	}
	fresh, _ := stored.After(news)
	return fresh
}

// Runs tells of all the repository's runs, the newest first.
func (p Project) Runs(ctx context.Context) ([]result.Result, error) {
	entries, err := p.Store.All(func(run.Run) bool { return true })
	ctx, cancel := context.WithTimeout(ctx, glancePatience)
	defer cancel()
	runs := make([]result.Result, len(entries))
	var jobs []func() error
	for i, entry := range entries {
		jobs = append(jobs, func() error {
			if entry.Err == nil {
				entry.Run = p.Freshened(ctx, entry.Run)
			}
			runs[i] = entry.Result()
			return nil
		})
	}
	const atOnce = 8
	_ = parallel.Do(atOnce, jobs...) // No job fails.
	return runs, err
}

// examineForge finds fault only if the user has set Twofold up for a forge.
func (p Project) examineForge(ctx context.Context, settings config.Config) Exam {
	ctx, cancel := context.WithTimeout(ctx, 4*glancePatience)
	defer cancel()
	detail, err := p.describeForge(ctx, settings)
	if err != nil && settings.Deliver != config.DeliverPR && settings.Forge == (config.Forge{}) {
		problem := fault.From(err)
		return examOf("forge", "access", "none, which only pull requests need: "+problem.Message+"; "+problem.Cure, nil)
	}
	return examOf("forge", "access", detail, err)
}

func (p Project) describeForge(ctx context.Context, settings config.Config) (string, error) {
	remotes := p.remotes(settings)
	branch, err := p.Repo.CurrentBranch(ctx)
	if err != nil {
		return "", err
	}
	project, err := remotes.ProjectOf(ctx, branch)
	if err != nil {
		return "", err
	}
	found := fmt.Sprintf("%s, %s on %s", project.Address.Kind, project.Address.Repository, project.Address.Host())
	pushTo, err := remotes.PushRemote(ctx, project, branch)
	if forge.Is(err, forge.Forbidden) && settings.Deliver != config.DeliverPR {
		return found + "; you can review there, and may not push", nil
	}
	return found + "; branches go to " + pushTo.Name, err
}
