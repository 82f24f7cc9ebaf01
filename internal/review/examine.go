package review

import (
	"context"
	"slices"

	"twofold/internal/event"
	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/session"
	"twofold/internal/triage"
)

const (
	// batchesAtOnce bounds the calls of a round with very many findings.
	batchesAtOnce = 6
	// examineDiffBytes is how much of the diff an examiner is handed. It can read the files itself.
	examineDiffBytes = 100 << 10
)

// batch is as many of one side's findings as one call is asked about.
type batch struct {
	raiser       issue.Side
	findings     []*issue.Finding
	index, count int
}

// inBatches makes one read-only call for each batch of the findings.
func (r *round) inBatches(ctx context.Context, findings []*issue.Finding, item func(*issue.Finding) protocol.Item, call func(batch) error) error {
	var jobs []func() error
	for _, side := range issue.Sides {
		own := slices.DeleteFunc(slices.Clone(findings), func(f *issue.Finding) bool { return f.Side != side })
		batches := prompt.Batches(own, item)
		for i, some := range batches {
			jobs = append(jobs, func() error { return call(batch{raiser: side, findings: some, index: i, count: len(batches)}) })
		}
	}
	return r.in.ReadOnly(ctx, func() error { return session.Together(batchesAtOnce, jobs...) })
}

// examine has each side check the other's findings.
func (r *round) examine(ctx context.Context) error {
	r.examinable = r.findings
	if len(r.examinable) > 0 {
		r.enter(event.PhaseExamine, r.number)
	}
	return r.inBatches(ctx, r.examinable, bareItem, func(b batch) error {
		verdicts, err := r.verdictsOn(ctx, "examine", b, bareItem)
		triage.RecordVerdicts(b.findings, verdicts)
		return err
	})
}

func (r *round) verdictsOn(ctx context.Context, name string, b batch, item func(*issue.Finding) protocol.Item) ([]protocol.Verdict, error) {
	examiner := b.raiser.Other()
	asked, files := map[string]bool{}, map[string]bool{}
	for _, finding := range b.findings {
		asked[finding.ID], files[finding.File] = true, true
	}
	input, others := r.input(), []protocol.Item{}
	input.Findings, input.Own = itemsOf(b.findings, item), []protocol.Item{}
	for _, finding := range r.examinable {
		if finding.Side == examiner {
			input.Own = append(input.Own, bareItem(finding))
		}
		if !asked[finding.ID] {
			others = append(others, bareItem(finding))
		}
	}
	diff, _ := r.change.Excerpt(examineDiffBytes, func(file string) bool { return files[file] })
	answer, err := session.Call[protocol.ExamineAnswer](ctx, r.Session, session.Ask{
		Key: r.key(numbered(name+"-"+string(examiner), "-", b.index, b.count), input.Findings), Label: numbered(name, " ", b.index, b.count),
		Role: protocol.RoleExamine, Seat: r.seat(examiner), In: r.in, Input: input,
		Prompt: prompt.Render(prompt.Examine{
			Setting: r.job, Whole: r.state.Whole, Delta: r.delta, Findings: input.Findings, Own: others, Diff: diff, Earlier: r.allIssues(),
		}),
	})
	return answer.Verdicts, err
}

// reply gives each side its one answer to the verdicts that contest its findings.
func (r *round) reply(ctx context.Context) error {
	dismissals := triage.DismissalsIn(r.Run.Issues, r.stage)
	owed := r.findingsWhere(func(f issue.Finding) bool {
		_, taken := dismissals.TakenFor(f)
		return taken || triage.Contested(f) && !dismissals.Repeated(f)
	})
	return r.inBatches(ctx, owed, contestedItem, func(b batch) error {
		input := r.input()
		input.Findings = itemsOf(b.findings, contestedItem)
		answer, err := session.Call[protocol.ReplyAnswer](ctx, r.Session, session.Ask{
			Key: r.key(numbered("reply-"+string(b.raiser), "-", b.index, b.count), input.Findings), Label: numbered("reply", " ", b.index, b.count),
			Role: protocol.RoleReply, Seat: r.seat(b.raiser), In: r.in, Input: input,
			Prompt: prompt.Render(prompt.Reply{Setting: r.job, Findings: input.Findings}),
		})
		triage.RecordReplies(b.findings, answer.Replies)
		return err
	})
}
