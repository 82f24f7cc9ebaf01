package review

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"twofold/internal/config"
	"twofold/internal/event"
	"twofold/internal/issue"
	"twofold/internal/parallel"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/triage"
	"twofold/internal/workspace"
)

// round is one pass over one commit. Nothing that is said in it is in the state until it ends:
// a resumed round is worked out again from its stored answers.
type round struct {
	Loop
	material
	// reading is where the reviewers read. It differs from the loop's workspace while ahead sets that up.
	reading *workspace.Workspace
	ahead   *headStart

	// findings are those that this round's reviewers raise.
	findings []*issue.Finding
	holding  map[string]bool
	qaAnswer *protocol.QAAnswer
}

func (l Loop) round(ctx context.Context, hasSkill bool) error {
	r := &round{Loop: l, reading: l.in}
	err := r.play(ctx)
	fixerIsNext := err == nil && l.run().NextInLoop(hasSkill).Due == run.DueNewFix
	return errors.Join(err, r.endAhead(ctx, fixerIsNext))
}

func (r *round) play(ctx context.Context) error {
	for _, step := range []func(context.Context) error{r.gather, r.prepareAhead, r.judge, r.examine, r.reply, r.prove, r.settle} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *round) gather(ctx context.Context) (err error) {
	from := source{repo: r.Repo, dir: r.in.Git(), head: r.in.Head(), setting: r.Agents.Setting, warn: r.Journal.Warn}
	r.material, err = gather(ctx, r.run(), from)
	if err == nil && r.isUnreviewable {
		return errors.Join(r.Journal.Apply(r.leftOut()), r.opening.Unreviewable(r.whole.Files))
	}
	return err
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
	return r.Agents.ReadOnly(ctx, r.reading, func() error { return parallel.All(judges...) })
}

// settle enters the round in the state, which triages it.
func (r *round) settle(ctx context.Context) error {
	if err := r.KeepUnusedTests(ctx, r.allFindings()...); err != nil {
		return err
	}
	tree, err := r.Repo.TreeOf(ctx, r.in.Head())
	if err != nil {
		return err
	}
	err = r.Journal.Apply(r.leftOut(), run.PackagesAdded{Packages: r.newPackages}, run.RoundEnded{
		Type: r.loop.Type, Team: r.team, Unread: r.hasNothingToRead(), Findings: r.answered(), Holding: r.holding, QA: r.qaAnswer,
		Tree: tree, Rules: run.RulesSeen{Files: r.change.Files, Digest: r.job.RulesDigest()},
	})
	if err != nil {
		return err
	}
	r.tellOfQA()
	r.announce(r.opening)
	return r.writeRoundFiles()
}

// allFindings has those of an earlier review before the round's own.
func (r *round) allFindings() []*issue.Finding { return slices.Concat(r.recalled, r.findings) }

// answered returns the findings with all that has been said about them so far.
func (r *round) answered() []issue.Finding {
	findings := valuesOf(r.allFindings())
	triage.ShareWithCopies(findings)
	return findings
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
