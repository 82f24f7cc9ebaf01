package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"twofold/internal/config"
	"twofold/internal/git"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/target"
	"twofold/internal/text"
)

// RunReview takes a target through the review loop. An error means that no run was started.
func (p Project) RunReview(ctx context.Context, selection target.Selection, flags run.FlagsGiven) (result.Result, error) {
	resolved, err := p.resolve(ctx, selection)
	if err != nil {
		return result.Result{}, p.explain(ctx, err)
	}
	order := resolved.ReviewOrder
	order.OfCommit = selection.Commit != ""
	order.Title = text.Line("Review of "+order.Title, 100)
	line := fmt.Sprintf("Base %s, head %s, %s, reviewed as %s", order.Base.Short(), order.Snapshot.Short(), text.Count(len(resolved.Files), "file"), order.Type)
	if order.NoFix {
		line += "; nothing will be run or fixed"
	}
	return p.start(ctx, run.OfReview(order), opening{
		name: "review " + string(order.Into), files: resolved.Files, flags: []run.Change{flags},
		line: line, warnings: lasting(run.WhenReopened, resolved.Warnings),
	})
}

// resolve reads the settings once the base is known, since they may come from there and say what is left out.
func (p Project) resolve(ctx context.Context, selection target.Selection) (target.Resolved, error) {
	located, err := target.Locate(ctx, p.Repo, selection)
	if err != nil {
		return target.Resolved{}, err
	}
	var settings config.Config
	if trusted := located.TrustedCommit(); trusted == "" {
		settings, err = p.settings()
	} else {
		settings, err = p.readOnlySettings(ctx, trusted)
		located.Warnings = append(located.Warnings, p.passedOverConfig(ctx, trusted)...)
	}
	if err != nil {
		return target.Resolved{}, err
	}
	return located.Resolve(ctx, settings.Exclude)
}

// passedOverConfig warns of a config file in the checkout that is not the one in force.
func (p Project) passedOverConfig(ctx context.Context, trusted git.ID) []string {
	if p.ConfigFile != "" {
		return nil
	}
	local, unreadable := readOptional(os.DirFS(p.Repo.Path), config.FileName)
	inForce, _ := readOptional(p.Repo.Files(ctx, trusted), config.FileName)
	if unreadable == nil && (local == inForce || local == "") {
		return nil
	}
	source := "reads the one in " + trusted.Short()
	if inForce == "" {
		source = "finds none in " + trusted.Short()
	}
	return []string{fmt.Sprintf("The %[1]s in your checkout is not used: a review that runs nothing %[2]s. If you wrote it yourself, pass --config %[3]s.",
		config.FileName, source, text.ShellWord(filepath.Join(p.Repo.Path, config.FileName)))}
}
