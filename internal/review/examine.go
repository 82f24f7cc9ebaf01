package review

import (
	"context"
	"slices"

	"twofold/internal/calls"
	"twofold/internal/change"
	"twofold/internal/event"
	"twofold/internal/issue"
	"twofold/internal/parallel"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/rules"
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
	share
	raiser   issue.Side
	findings []*issue.Finding
	// items are the findings as the call is shown them.
	items []protocol.Item
}

// inBatches makes one read-only call for each batch of the findings.
func (r *round) inBatches(ctx context.Context, findings []*issue.Finding, item func(*issue.Finding) protocol.Item, call func(batch) error) error {
	var jobs []func() error
	for _, side := range issue.Sides {
		own := slices.DeleteFunc(slices.Clone(findings), func(f *issue.Finding) bool { return f.Side != side })
		batches := prompt.Batches(own, item)
		for i, some := range batches {
			one := batch{share: share{index: i, count: len(batches)}, raiser: side, findings: some, items: r.withCopies(itemsOf(some, item))}
			jobs = append(jobs, func() error { return call(one) })
		}
	}
	return r.Agents.ReadOnly(ctx, r.reading, func() error { return parallel.Do(batchesAtOnce, jobs...) })
}

// examine has each side check the other's findings.
func (r *round) examine(ctx context.Context) error {
	if len(r.findings) > 0 {
		r.enter(event.PhaseExamine, r.number)
	}
	err := r.inBatches(ctx, originals(r.findings), bareItem, func(b batch) error {
		verdicts, err := r.verdictsOn(ctx, "examine", b)
		triage.RecordVerdicts(b.findings, verdicts)
		return err
	})
	triage.LinkRepeats(valuesOf(r.recalled), r.findings)
	return err
}

func (r *round) verdictsOn(ctx context.Context, job string, b batch) ([]protocol.Verdict, error) {
	examiner := b.raiser.Other()
	own := []protocol.Item{}
	var others []protocol.Item
	for _, finding := range originals(r.allFindings()) {
		if finding.Side == examiner {
			own = append(own, bareItem(finding))
		}
		if !slices.Contains(b.findings, finding) {
			others = append(others, bareItem(finding))
		}
	}
	diff, _ := r.change.Excerpt(examineDiffBytes, func(file string) bool {
		return slices.ContainsFunc(b.items, func(item protocol.Item) bool { return item.File == file })
	})
	setting := r.settingFor(ctx, b.items)
	answer, err := r.Agents.Examine(ctx, calls.Question{
		Key: r.key(b.name(job+"-"+string(examiner), "-"), b.items), Label: b.name(job, " "), Role: protocol.RoleExamine, Seat: r.seat(examiner), In: r.reading,
		Input: protocol.Input{Type: r.kind, Findings: b.items, Own: own}, ReadDirs: setting.Installed,
		Prompt: prompt.Render(prompt.Examine{
			Setting: setting, Whole: r.loop.Whole, Delta: r.delta, Findings: b.items, Own: others, Diff: change.Numbered(diff), Earlier: r.opening.IssuesOf(r.stage),
		}),
	})
	return answer.Verdicts, err
}

// settingFor has only the rules for the files that some findings are about.
func (r *round) settingFor(ctx context.Context, items []protocol.Item) prompt.Setting {
	setting := r.job
	if len(setting.Conventions) == 0 {
		return setting
	}
	var files []string
	for _, item := range items {
		if !slices.Contains(r.change.Files, item.File) {
			return setting // The rule that it rests on may be any of the change's.
		}
		files = append(files, item.File)
	}
	needed := r.Agents.Setting(ctx, r.kind, files).Conventions
	named := setting.WithConventionsNamedIn(items).Conventions
	setting.Conventions = slices.DeleteFunc(slices.Clone(setting.Conventions), func(one rules.Document) bool {
		isOne := func(other rules.Document) bool { return other.Path == one.Path }
		return !slices.ContainsFunc(needed, isOne) && !slices.ContainsFunc(named, isOne)
	})
	return setting
}

// reply gives each side its one answer to the verdicts that contest its findings, or that take them for a dismissed issue.
func (r *round) reply(ctx context.Context) error {
	dismissals := triage.DismissalsIn(r.opening.Issues(), r.stage)
	owed := where(originals(r.findings), func(f issue.Finding) bool {
		_, taken := dismissals.TakenFor(f)
		return taken || triage.Contested(f) && !dismissals.Repeated(f)
	})
	return r.inBatches(ctx, owed, contestedItem, func(b batch) error {
		answer, err := r.Agents.Reply(ctx, calls.Question{
			Key: r.key(b.name("reply-"+string(b.raiser), "-"), b.items), Label: b.name("reply", " "), Role: protocol.RoleReply, Seat: r.seat(b.raiser), In: r.reading,
			Input: protocol.Input{Type: r.kind, Findings: b.items}, ReadDirs: r.job.Installed,
			Prompt: prompt.Render(prompt.Reply{Setting: r.job.WithConventionsNamedIn(b.items), Findings: b.items, Dismissed: takenFor(dismissals, b.findings)}),
		})
		triage.RecordReplies(b.findings, answer.Replies)
		return err
	})
}

// takenFor lists, once each, the dismissed issues that the findings were taken for.
func takenFor(dismissals triage.Dismissals, findings []*issue.Finding) (items []protocol.Item) {
	listed := map[string]bool{}
	for _, finding := range findings {
		dismissed, taken := dismissals.TakenFor(*finding)
		if taken && !listed[dismissed.ID] {
			listed[dismissed.ID] = true
			items = append(items, protocol.Item{ID: dismissed.ID, Finding: dismissed.Finding})
		}
	}
	return items
}
