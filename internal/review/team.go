package review

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"twofold/internal/agent"
	"twofold/internal/calls"
	"twofold/internal/change"
	"twofold/internal/issue"
	"twofold/internal/parallel"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/triage"
)

const (
	// partsAtOnce keeps a large change from starting dozens of agents together.
	partsAtOnce = 2
	// A team waits this long at most for its first member to fill the prompt cache, and only for a prompt this large.
	cachePatience   = 10 * time.Second
	worthCacheBytes = 16 << 10
)

// delegates are the areas that the second side may hand to sub-agents.
var delegates = []protocol.Focus{protocol.FocusSecurity, protocol.FocusPerformance, protocol.FocusTests}

// opinion is one reviewer's answer about one part of the change.
type opinion struct {
	side  issue.Side
	focus protocol.Focus
	protocol.ReviewAnswer
}

// reading is what every reviewer is given in one call: a part of the change, and fixes to confirm.
type reading struct {
	share
	part      change.Part
	toConfirm []protocol.Item
}

// review has both sides read every part of the change, and collects their findings and their word on earlier fixes.
func (r *round) review(ctx context.Context) error {
	readings := r.readings()
	opinions := make([][]opinion, len(readings))
	var jobs []func() error
	for i, one := range readings {
		jobs = append(jobs, func() (err error) {
			opinions[i], err = r.read(ctx, one)
			return err
		})
	}
	if err := parallel.Do(partsAtOnce, jobs...); err != nil {
		return err
	}
	all := slices.Concat(opinions...)
	var onFixes [2][][]protocol.FixCheck
	for _, one := range all {
		onFixes[one.side.Index()] = append(onFixes[one.side.Index()], one.Fixes)
	}
	r.holding = triage.Holding(onFixes)
	r.findings = r.collect(all)
	return nil
}

func (m *material) readings() []reading {
	parts := m.change.Parts()
	fixed := prompt.Batches(m.toConfirm, issueItem)
	readings := make([]reading, max(len(parts), len(fixed)))
	for i := range readings {
		readings[i] = reading{share: share{index: i, count: len(readings)}, part: change.Part{Files: []string{}}, toConfirm: []protocol.Item{}}
		if i < len(parts) {
			readings[i].part = parts[i]
		}
		if i < len(fixed) {
			readings[i].toConfirm = itemsOf(fixed[i], issueItem)
		}
	}
	return readings
}

// sharedPrompt is what every reviewer of one reading is told first.
func (m *material) sharedPrompt(given reading) prompt.Prompt {
	return prompt.Render(prompt.Review{
		Setting: m.job, Round: m.number, Whole: m.loop.Whole && !m.delta, Delta: m.delta, Part: given.index + 1, Parts: given.count,
		Diff: given.part.Diff(), LeftOut: m.change.Reasons(), NewPackages: m.unseenPackages, Fixed: given.toConfirm,
		ByHand: m.isRecalling(), Standing: itemsOf(m.standing, issueItem),
		Settled: m.issuesIn(issue.Fixed, issue.Deferred, issue.Informational, issue.Withdrawn, issue.Dismissed),
	})
}

// blankOpinions has one for each reviewer, the second side's first.
func (m *material) blankOpinions() []opinion {
	opinions := []opinion{{side: issue.Second, focus: protocol.FocusAll}}
	for _, focus := range m.team {
		opinions = append(opinions, opinion{side: issue.First, focus: focus})
	}
	return opinions
}

func (r *round) read(ctx context.Context, given reading) ([]opinion, error) {
	shared := r.sharedPrompt(given)
	opinions := r.blankOpinions()
	shown := slices.Concat(given.toConfirm, itemsOf(r.standing, issueItem))
	cached := make(chan struct{})
	markCached := sync.OnceFunc(func() { close(cached) })
	if !r.Agents.Capabilities(r.seat(issue.First)).SharesPromptCache || len(shared.Text) < worthCacheBytes {
		markCached()
	}
	var reviewers []func() error
	for i := range opinions {
		one := &opinions[i]
		question := r.reviewQuestion(*one, given, shared)
		reviewers = append(reviewers, func() (err error) {
			switch {
			case one.side == issue.Second:
			case one.focus == r.team[0]:
				question.OnLife = markCached
				defer markCached()
			default:
				awaitCache(cached)
			}
			one.ReviewAnswer, err = r.Agents.Review(ctx, question)
			one.Fixes = onlyAbout(shown, one.Fixes)
			return err
		})
	}
	return opinions, parallel.All(reviewers...)
}

func awaitCache(cached <-chan struct{}) {
	select {
	case <-cached:
	case <-time.After(cachePatience):
	}
}

// onlyAbout drops a reviewer's word on any fix that it was not shown.
func onlyAbout(shown []protocol.Item, words []protocol.FixCheck) []protocol.FixCheck {
	return slices.DeleteFunc(words, func(word protocol.FixCheck) bool {
		return !slices.ContainsFunc(shown, func(item protocol.Item) bool { return item.ID == word.ID })
	})
}

func (r *round) reviewQuestion(reviewer opinion, given reading, shared prompt.Prompt) calls.Question {
	name := "review-" + string(reviewer.focus)
	if reviewer.side == issue.First && reviewer.focus == protocol.FocusAll {
		name = "review-quick" // The second side has this focus too.
	}
	question := calls.Question{
		Key:   r.key(given.name(name, "-part"), nil),
		Label: given.name("review "+string(reviewer.focus), ", part "),
		Role:  protocol.RoleReview, Seat: r.seat(reviewer.side), In: r.reading, Shared: shared, Shows: given.part.Pieces(), ReadDirs: r.job.Installed,
		Input: protocol.Input{Type: r.kind, Focus: reviewer.focus, Round: r.number, Files: given.part.Files, Fixed: given.toConfirm},
	}
	own := prompt.Focus{Setting: r.job, Focus: reviewer.focus}
	if reviewer.side == issue.Second && !r.settings.Quick && r.Agents.Capabilities(question.Seat).SubAgents {
		own.Delegates = delegates
		question.SubAgents = r.subAgents()
	}
	question.Prompt = prompt.Render(own)
	return question
}

func (r *round) subAgents() (all []agent.SubAgent) {
	for _, area := range delegates {
		all = append(all, agent.SubAgent{
			Name: string(area), Description: fmt.Sprintf("Reviews the named files for %s, read-only.", area),
			Instructions: prompt.Render(prompt.Area{Setting: r.job, Focus: area}).Text,
		})
	}
	return all
}
