package review

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"

	"twofold/internal/change"
	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/issue"
	"twofold/internal/parallel"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
)

// round is one pass over one commit. Nothing that is said in it is in the state until it ends:
// a resumed round is worked out again from its stored answers.
type round struct {
	Loop
	// opening is the run as the round found it, with its settings and its loop.
	opening  run.Run
	settings config.Config
	loop     run.Loop
	number   int

	// delta says that change holds only what is new since the last round. whole is the whole change, where QA needs it.
	delta         bool
	change, whole change.Change
	kind          protocol.TargetType
	team          []protocol.Focus
	job           prompt.Setting
	// newPackages are those of the whole change, and unseenPackages those that no earlier round was told of.
	newPackages, unseenPackages []string

	findings []*issue.Finding
	holding  map[string]bool
	qaAnswer *protocol.QAAnswer
}

func (l Loop) round(ctx context.Context) error {
	loop := l.progress()
	r := &round{Loop: l, opening: l.run(), settings: l.run().Config(), loop: loop, number: loop.Rounds + 1, delta: loop.Reviewed != ""}
	for _, step := range []func(context.Context) error{r.load, r.findNewPackages, r.judge, r.examine, r.reply, r.prove, r.settle} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// load reads the change, and chooses how it is to be reviewed.
func (r *round) load(ctx context.Context) (err error) {
	span := change.Span{From: r.loop.From, To: r.in.Head(), Paths: r.loop.Paths, Base: r.opening.Base(), Exclude: r.settings.Exclude}
	if !r.delta || r.opening.HasQA() {
		span.Paths, err = r.pathsWithFixes(ctx)
		if err != nil {
			return err
		}
		r.whole, err = change.Load(ctx, r.in.Git(), span)
		if err != nil {
			return r.opening.WithTaskCure(err)
		}
		if len(r.whole.Sections) == 0 {
			return errors.Join(r.Journal.Apply(leftOutOf(r.whole)), r.opening.Unreviewable(r.whole.Files))
		}
	}
	r.change = r.whole
	if r.delta {
		r.change, err = change.LoadSince(ctx, r.in.Git(), span, r.loop.Reviewed)
		if err != nil {
			return r.opening.WithTaskCure(err)
		}
	}
	r.chooseKindAndTeam()
	r.job = r.Agents.Setting(ctx, r.kind, r.change.Files)
	r.job.Memory = r.opening.Memory()
	return nil
}

// chooseKindAndTeam keeps those of the first round, except that code is reviewed as code whenever a fix brings some in.
func (r *round) chooseKindAndTeam() {
	shown := r.change.Shown()
	r.loop.Type = cmp.Or(r.loop.Type, change.TypeOf(shown))
	r.kind = r.loop.Type
	if !r.loop.TypeGiven && change.HasCode(shown) {
		r.kind = protocol.TypeCode
	}
	switch {
	case len(r.settings.Focus) > 0:
		r.team = r.settings.Focus
	case r.loop.Team != nil:
		r.team = r.loop.Team
	default:
		r.team = change.TeamFor(r.loop.Type, shown, r.opening.Task() != "")
	}
}

func leftOutOf(loaded change.Change) run.LeftOut {
	files := map[string]string{}
	for file, why := range loaded.LeftOut {
		files[file] = string(why)
	}
	return run.LeftOut{Files: files}
}

// hasNothingToRead says that only left-out files are new since the last round, and that neither a fix nor a new package waits to be seen.
func (r *round) hasNothingToRead() bool {
	return len(r.change.Sections) == 0 && len(r.issuesIn(issue.FixUnreviewed)) == 0 && len(r.unseenPackages) == 0
}

// judge has QA and both sides look at the commit, all at once.
func (r *round) judge(ctx context.Context) error {
	var judges []func() error
	if !r.hasNothingToRead() {
		judges = append(judges, func() error { return r.review(ctx) })
	}
	if r.opening.HasQA() {
		if err := r.prepareForQA(ctx); err != nil {
			return err
		}
		judges = append(judges, func() error { return r.qa(ctx) })
	}
	r.enter(event.PhaseReview, r.number)
	return r.Agents.ReadOnly(ctx, r.in, func() error { return parallel.All(judges...) })
}

// settle enters the round in the state, which triages it.
func (r *round) settle(ctx context.Context) error {
	if err := r.KeepUnusedTests(ctx, r.findings...); err != nil {
		return err
	}
	err := r.Journal.Apply(leftOutOf(r.change), run.PackagesAdded{Packages: r.newPackages}, run.RoundEnded{
		Type: r.loop.Type, Team: r.team, Unread: r.hasNothingToRead(), Findings: r.answered(), Holding: r.holding, QA: r.qaAnswer,
	})
	if err != nil {
		return err
	}
	r.tellOfQA()
	r.announce(r.opening)
	return r.writeRoundFiles()
}

// answered returns the findings with all that has been said about them so far.
func (r *round) answered() []issue.Finding {
	findings := make([]issue.Finding, len(r.findings))
	for i, finding := range r.findings {
		findings[i] = *finding
	}
	return findings
}

func (r *round) issuesIn(states ...issue.State) []issue.Issue {
	return r.opening.IssuesIn(r.stage, states...)
}

func (r *round) seat(side issue.Side) config.Seat { return r.settings.Roles.Reviewers[side.Index()] }

// key names a call by the commits and the findings that it is about. Stored answers are found by it, so it may never change.
func (r *round) key(name string, about []protocol.Item) string {
	hash := sha256.New()
	fmt.Fprint(hash, r.loop.From, r.loop.Reviewed, r.loop.Judging)
	_ = json.NewEncoder(hash).Encode(about) // Plain data, into a hash: neither can fail.
	return run.CallKey(r.stage, fmt.Sprintf("round%d-%s-%x", r.number, name, hash.Sum(nil)[:4]))
}

// share is one of the calls that a large job is split into.
type share struct{ index, count int }

// name tells the calls of a job apart when it takes several.
func (s share) name(job, separator string) string {
	if s.count == 1 {
		return job
	}
	return fmt.Sprintf("%s%s%d", job, separator, s.index+1)
}
