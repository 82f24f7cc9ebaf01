package review

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"twofold/internal/agent"
	"twofold/internal/change"
	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/session"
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

// review has both sides read every part of the change, and collects their findings and their word on earlier fixes.
func (r *round) review(ctx context.Context) error {
	parts, fixed := r.change.Parts(), prompt.Batches(r.issuesIn(issue.FixUnreviewed), issueItem)
	count := max(len(parts), len(fixed))
	opinions := make([][]opinion, count)
	var jobs []func() error
	for i := range count {
		part, toConfirm := change.Part{Files: []string{}}, []protocol.Item{}
		if i < len(parts) {
			part = parts[i]
		}
		if i < len(fixed) {
			toConfirm = itemsOf(fixed[i], issueItem)
		}
		jobs = append(jobs, func() (err error) {
			opinions[i], err = r.reviewPart(ctx, part, toConfirm, i, count)
			return err
		})
	}
	if err := session.Together(partsAtOnce, jobs...); err != nil {
		return err
	}
	all := slices.Concat(opinions...)
	var words [2][][]protocol.FixCheck
	for _, one := range all {
		words[one.side.Index()] = append(words[one.side.Index()], one.Fixes)
	}
	r.holding, r.findings = triage.Holding(words), r.collect(all)
	return nil
}

func (r *round) reviewPart(ctx context.Context, part change.Part, toConfirm []protocol.Item, index, count int) ([]opinion, error) {
	shared := prompt.Render(prompt.Review{
		Setting: r.job, Round: r.number, Whole: r.state.Whole && !r.delta, Delta: r.delta, Part: index + 1, Parts: count,
		Diff: part.Diff(), LeftOut: r.leftOut(), Fixed: toConfirm,
		Settled: r.issuesIn(issue.Fixed, issue.Informational, issue.Withdrawn, issue.Dismissed),
	})
	opinions := []opinion{{side: issue.Second, focus: protocol.FocusAll}}
	for _, focus := range r.state.Team {
		opinions = append(opinions, opinion{side: issue.First, focus: focus})
	}
	cached := make(chan struct{})
	markCached := sync.OnceFunc(func() { close(cached) })
	if !r.Agents[r.seat(issue.First).Agent()].Capabilities().SharesPromptCache || len(shared) < worthCacheBytes {
		markCached()
	}
	var calls []func() error
	for i := range opinions {
		one := &opinions[i]
		ask := r.reviewAsk(*one, index, count)
		ask.Shared, ask.Input.Files, ask.Input.Fixed = shared, part.Files, toConfirm
		calls = append(calls, func() (err error) {
			switch {
			case one.focus == r.state.Team[0]:
				ask.OnLife = markCached
				defer markCached()
			case one.side == issue.First:
				select {
				case <-cached:
				case <-time.After(cachePatience):
				}
			}
			one.ReviewAnswer, err = session.Call[protocol.ReviewAnswer](ctx, r.Session, ask)
			// A reviewer's word on a fix that it was not shown is worth nothing.
			one.Fixes = slices.DeleteFunc(one.Fixes, func(word protocol.FixCheck) bool {
				return !slices.ContainsFunc(toConfirm, func(item protocol.Item) bool { return item.ID == word.ID })
			})
			return err
		})
	}
	return opinions, session.Together(len(calls), calls...)
}

func (r *round) reviewAsk(reviewer opinion, index, count int) session.Ask {
	ask := session.Ask{
		Key:   r.key(numbered("review-"+string(reviewer.focus), "-part", index, count), nil),
		Label: numbered("review "+string(reviewer.focus), ", part ", index, count),
		Role:  protocol.RoleReview, Seat: r.seat(reviewer.side), In: r.in, Input: r.input(),
	}
	ask.Input.Focus, ask.Input.Round = reviewer.focus, r.number
	own := prompt.Focus{Setting: r.job, Focus: reviewer.focus}
	if reviewer.side == issue.Second && r.Agents[ask.Seat.Agent()].Capabilities().SubAgents {
		own.Delegates = delegates
		for _, area := range delegates {
			ask.SubAgents = append(ask.SubAgents, agent.SubAgent{
				Name: string(area), Description: fmt.Sprintf("Reviews the named files for %s, read-only.", area),
				Instructions: prompt.Render(prompt.Area{Setting: r.job, Focus: area}),
			})
		}
	}
	ask.Prompt = prompt.Render(own)
	return ask
}

func (r *round) input() protocol.Input {
	input := r.Input()
	input.Type = r.kind
	return input
}

func (r *round) leftOut() (lines []string) {
	for _, file := range slices.Sorted(maps.Keys(r.change.LeftOut)) {
		lines = append(lines, fmt.Sprintf("%s (%s)", file, r.change.LeftOut[file]))
	}
	return lines
}
