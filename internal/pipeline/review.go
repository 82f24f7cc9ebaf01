package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/target"
	"twofold/internal/text"
)

// ReviewRequest is what `twofold review` was told.
type ReviewRequest struct {
	target.Selection
	Flags run.FlagsGiven
	// Message is the author's word on what the change is for.
	Message string
	// PR is the number or the URL of a pull request to review, and Comment has the review posted there.
	PR      string
	Comment bool
	// Fresh forgets the earlier reviews of the change.
	Fresh bool
	// AllowEmpty makes a target with nothing to read a result, and not an error.
	AllowEmpty bool
}

// RunReview takes a target through the review loop. An error means that no run was started.
func (p Project) RunReview(ctx context.Context, request ReviewRequest) (result.Result, error) {
	ordered, with, err := p.orderReview(ctx, request)
	if empty, isAllowed := request.allows(err); isAllowed {
		return empty, nil
	}
	if err != nil {
		return result.Result{}, p.explain(ctx, err)
	}
	return p.start(ctx, ordered, with)
}

// allows gives the result for a refusal that the user has asked to let pass.
func (r ReviewRequest) allows(refusal error) (empty result.Result, isAllowed bool) {
	nothing, isNothing := errors.AsType[*target.Nothing](refusal)
	if !isNothing || !r.AllowEmpty {
		return empty, false
	}
	return result.OfEmptyReview(reviewTitle(nothing.Title), string(nothing.Base), nothing.LeftOut, time.Now()), true
}

func reviewTitle(target string) string { return text.Line("Review of "+target, 100) }

func (p Project) orderReview(ctx context.Context, request ReviewRequest) (ordered run.Run, with opening, err error) {
	var pull reviewedPull
	if request.PR != "" {
		pull, err = p.fetchPull(ctx, request.PR)
		if err != nil {
			return ordered, with, err
		}
		request.Selection = pull.selection(request.Selection)
		pull.record.Comments = request.Comment
	}
	resolved, err := p.resolve(ctx, request.Selection)
	if err != nil {
		return ordered, with, err
	}
	name := "review " + string(resolved.Place.Branch)
	if request.PR != "" {
		name = fmt.Sprintf("review pr %d", pull.record.Number)
		resolved.Place.Branch = pull.ref
	}
	order := resolved.ReviewOrder
	order.Pull = pull.record
	order.Title = reviewTitle(order.Title)
	commits, err := p.commitMessages(ctx, order, resolved.Place.Tip)
	if err != nil {
		return ordered, with, err
	}
	line := fmt.Sprintf("Base %s, head %s, %s, reviewed as %s", order.Base.Short(), order.Snapshot.Short(), text.Count(len(resolved.Files), "file"), order.Type)
	if order.NoFix {
		line += "; nothing will be run or fixed"
	}
	ordered, err = run.OfReview(order).After(resolved.Place, run.IntentStated{Message: request.Message, PullRequest: pull.description, Commits: commits})
	return ordered, opening{
		name: name, files: resolved.Files, flags: []run.Change{request.Flags},
		isFresh: request.Fresh, line: line, warnings: lasting(run.WhenReopened, resolved.Warnings),
	}, err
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

// withPassedOverConfig adds that warning to a refusal, since the file may hold the very cure.
func (p Project) withPassedOverConfig(ctx context.Context, refused run.Run, err error) error {
	refusal, isFault := errors.AsType[*fault.Error](err)
	if !isFault || refused.Subject() != run.ReadOnlyReview {
		return err
	}
	cures := append([]string{refusal.Cure}, p.passedOverConfig(ctx, refused.Trusted())...)
	return fault.New(refusal.Kind, refusal.Message, strings.Join(cures, "\n"))
}
