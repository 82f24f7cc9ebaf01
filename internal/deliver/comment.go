package deliver

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"twofold/internal/change"
	"twofold/internal/event"
	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/report"
	"twofold/internal/run"
	"twofold/internal/text"
)

// byComment posts a review on the pull request that it read. What is there already is known by its markers, and not posted again.
type byComment struct{}

func (byComment) Phases() []event.Phase { return []event.Phase{event.PhasePost} }

func (byComment) Lacks(ctx context.Context, repo git.Repo, finished run.Run, tip git.ID) (string, error) {
	return byHandBack{}.Lacks(ctx, repo, finished, tip)
}

func (byComment) Deliver(ctx context.Context, with Means) error {
	with.Journal.Emit(event.Entered{Phase: event.PhasePost})
	review := with.Journal.Run()
	client, err := with.Remotes.Forge(review.Pull().Address)
	if err != nil {
		return err
	}
	pull, err := client.Pull(ctx, review.Pull().Number)
	switch {
	case err != nil:
		return err
	case pull.State != forge.Open:
		with.Journal.WarnUntil("", fmt.Sprintf("Nothing was posted, since pull request %d has been %s.", pull.Number, pull.State))
	case pull.Commit != review.Head():
		with.Journal.WarnUntil("", fmt.Sprintf("Nothing was posted, since the pull request's head has moved to %s. The same command reviews what is new.", pull.Commit.Short()))
	default:
		err = poster{Means: with, forge: client, review: review, number: pull.Number}.post(ctx)
	}
	if err != nil {
		return err
	}
	return with.Journal.Apply(run.Delivered{})
}

type poster struct {
	Means
	forge  forge.Forge
	review run.Run
	number int
	// posted has what the pull request already has of each issue, by its id.
	posted map[string]posting
}

func isStanding(one issue.Issue) bool {
	return one.State == issue.Open || one.State.IsQuestion() || one.State == issue.Informational
}

func (p poster) post(ctx context.Context) error {
	threads, comments, err := readTalk(ctx, p.forge, p.number)
	if err != nil {
		return err
	}
	issues := p.review.Issues()
	p.posted = match(issues, postingsIn(threads, comments, p.signature()), p.review.Result().Recalls != "")
	var fresh, earlier []issue.Issue
	for _, one := range issues {
		found, isPosted := p.posted[one.ID]
		switch {
		case isStanding(one) && isPosted && !found.isGuess:
			earlier = append(earlier, one)
		case isStanding(one):
			fresh = append(fresh, one)
		}
	}
	done := p.signature().progressIn(threads, comments)
	if done.bodies > 0 || len(fresh) > 0 || lastReviewIn(comments) != p.marker() {
		if err := p.postReview(ctx, fresh, earlier, done); err != nil {
			return err
		}
		p.Journal.Note(fmt.Sprintf("The review is posted, with %s: %s", text.Count(len(fresh), "new issue"), p.review.Pull().URL))
	} else {
		p.Journal.Note("The pull request already has this review: " + p.review.Pull().URL)
	}
	return p.resolveFixed(ctx)
}

// The marker of a review begins with reviewMarker. That of a body which it had no room for also ends with furtherBody.
const (
	reviewMarker = "review:"
	furtherBody  = ":more"
)

// marker names what a review says: its commit, its limits, its verdict, and each issue that stands with its severity.
func (p poster) marker() forge.Marker {
	var standing []string
	for _, one := range p.review.Issues() {
		if isStanding(one) {
			standing = append(standing, fmt.Sprint(markerOf(one), one.Severity))
		}
	}
	slices.Sort(standing)
	limits := p.limits()
	said := sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", limits.Paths, limits.Focus, p.review.AsDelivered().Outcome, standing))
	return forge.Marker(fmt.Sprintf("%s%s:%.4x", reviewMarker, p.review.Head(), said))
}

func (p poster) limits() report.Limits {
	focus := p.review.FocusAsked()
	if slices.Contains(focus, protocol.FocusAll) {
		focus = nil
	}
	return report.Limits{Paths: p.review.Loop(issue.StageChange).Paths, Focus: focus}
}

func (p poster) signature() signature { return signatureOf(p.review.ID(), p.marker()) }

// postReview posts the review, and then as comments the bodies that it has no room for. It skips what is done.
func (p poster) postReview(ctx context.Context, fresh, earlier []issue.Issue, done progress) error {
	lines, err := p.linesInDiff(ctx)
	if err != nil {
		return err
	}
	if done.bodies > 0 && !done.hasInline {
		lines = nil // The forge may have refused them.
	}
	review, bodies := p.compose(fresh, earlier, lines)
	if done.bodies == 0 {
		err = p.forge.PostReview(ctx, p.number, review)
	}
	if forge.Is(err, forge.Rejected) {
		// The forge's diff may differ from git's here, or leave out a large file. One such line refuses the whole review.
		review, bodies = p.compose(fresh, earlier, nil)
		err = p.forge.PostReview(ctx, p.number, review)
	}
	for i, body := range bodies {
		if err == nil && i >= max(1, done.bodies) {
			err = p.forge.PostComment(ctx, p.number, (p.marker() + furtherBody).On(p.signature().on(body)))
		}
	}
	return err
}

// compose puts an issue inline if its line is among those given, and has no thread that may be about it. The review has only the first of the bodies.
func (p poster) compose(fresh, earlier []issue.Issue, lines map[string]map[int]string) (review forge.Review, bodies []string) {
	review.Commit = p.review.Head()
	var inline, inBody []issue.Issue
	for _, one := range fresh {
		line, isInDiff := lines[one.File][one.Line]
		if !isInDiff || p.posted[one.ID].isGuess {
			inBody = append(inBody, one)
			continue
		}
		inline = append(inline, one)
		body := markerOf(one).On(p.signature().on(report.IssueComment(one, line)))
		review.Comments = append(review.Comments, forge.LineComment{File: one.File, Line: one.Line, Body: body})
	}
	bodies = report.ReviewBodies(p.review.AsDelivered(), p.limits(), inline, inBody, earlier, markerOf)
	review.Body = p.marker().On(p.signature().on(bodies[0]))
	return review, bodies
}

// linesInDiff gives the text of each line that the pull request's diff shows, for the files that have an issue.
func (p poster) linesInDiff(ctx context.Context) (map[string]map[int]string, error) {
	hasIssue := map[string]bool{}
	for _, one := range p.review.Issues() {
		hasIssue[one.File] = true
	}
	span := change.Span{From: p.review.Base(), To: p.review.Head(), Base: p.review.Base(), Exclude: p.review.Config().Exclude}
	span.Paths = p.review.Loop(issue.StageChange).Paths
	loaded, err := change.Load(ctx, p.Repo.Dir, span)
	lines := map[string]map[int]string{}
	for _, section := range loaded.Sections {
		if hasIssue[section.File] {
			lines[section.File] = section.StoredLines()
		}
	}
	return lines, err
}

// resolveFixed leaves a thread open if any other issue in it stands.
func (p poster) resolveFixed(ctx context.Context) error {
	isDone := map[string]bool{}
	for _, one := range p.review.Issues() {
		if thread := p.posted[one.ID].thread; thread != nil && isStanding(one) {
			isDone[thread.ID] = true
		}
	}
	for _, one := range p.review.IssuesIn(issue.StageChange, issue.Fixed) {
		thread := p.posted[one.ID].thread
		if thread == nil || thread.IsResolved || isDone[thread.ID] {
			continue
		}
		isDone[thread.ID] = true
		err := p.forge.Resolve(ctx, p.number, *thread)
		if forge.Is(err, forge.Unsupported, forge.Forbidden) {
			return nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}
