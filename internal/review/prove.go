package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"twofold/internal/change"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/parallel"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/triage"
)

// prove puts each serious dispute about code to a test, and has the other side look again at those that fail.
func (r *round) prove(ctx context.Context) error {
	disputes := r.disputes()
	if len(disputes) == 0 || !r.settings.Prove || r.kind != protocol.TypeCode || !r.opening.HasChecks() {
		return nil
	}
	if err := r.requireGreen(ctx); err != nil {
		return leaveUnproved(ctx, disputes, err)
	}
	r.enter(event.PhaseProve, r.number)
	var jobs []func() error
	for _, one := range disputes {
		jobs = append(jobs, func() error { return r.proveOne(ctx, one) })
	}
	if err := parallel.Do(r.settings.Jobs, jobs...); err != nil {
		return err
	}
	return r.examineProofs(ctx, where(originals(slices.Concat(disputes...)), func(f issue.Finding) bool { return f.Proof.Valid }))
}

// requireGreen fails where a red check would say nothing about a new test.
func (r *round) requireGreen(ctx context.Context) error {
	r.awaitSetup()
	if r.run().Gate().CheckedAt != r.in.Head() {
		if err := r.check(ctx); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(r.run().Gate().Checks, func(c result.Check) bool { return !c.Passed }) {
		return errors.New("the checks are red without one")
	}
	return nil
}

// dispute is the refuted findings of one issue. The test for the first stands for them all.
type dispute []*issue.Finding

func (d dispute) record(proof *issue.Proof) {
	for _, finding := range d {
		finding.Proof = proof
	}
}

func (r *round) disputes() (all []dispute) {
	dismissals := triage.DismissalsIn(r.opening.Issues(), r.stage)
	byID := map[string]*issue.Finding{}
	for _, finding := range r.allFindings() {
		byID[finding.ID] = finding
	}
	for _, group := range triage.Disputes(r.answered(), r.opening.TriageRules()) {
		// An earlier review may have had its test, or the user's edits may have ended the dispute.
		isSettled := slices.ContainsFunc(group, func(f issue.Finding) bool { return f.Proof != nil && !f.Proof.Untried || r.holding[f.ID] })
		if isSettled || change.IsDocument(group[0].File) || dismissals.Repeated(group[0]) {
			continue
		}
		var one dispute
		for _, finding := range group {
			one = append(one, byID[finding.ID])
		}
		all = append(all, one)
	}
	return all
}

// endsRun tells the failures that stop the run from those that only leave a dispute to a person.
func endsRun(ctx context.Context, err error) bool {
	_, stopped := errors.AsType[*run.Stop](err)
	return err != nil && (stopped || ctx.Err() != nil || fault.From(err).Kind == fault.Disk)
}

func leaveUnproved(ctx context.Context, disputes []dispute, why error) error {
	if endsRun(ctx, why) {
		return why
	}
	for _, one := range disputes {
		one.record(&issue.Proof{Untried: true, Summary: "No test was tried: " + text.Line(why.Error(), 300) + "."})
	}
	return nil
}

// proveOne gives the dispute its Proof, valid or not.
func (r *round) proveOne(ctx context.Context, disputed dispute) error {
	if seat := r.seat(disputed[0].Side); r.Agents.Capabilities(seat).OnlyReads {
		return leaveUnproved(ctx, []dispute{disputed}, fmt.Errorf("%s runs no commands unless `sandbox = false`", seat.Agent()))
	}
	p, err := r.proverOf(disputed[0])
	if err != nil {
		return err
	}
	if p.attempt().Proof == nil {
		if err := p.conclude(ctx); err != nil {
			return err
		}
	}
	disputed.record(p.attempt().Proof)
	return r.Workspaces.Drop(ctx, p.worktree())
}

// examineProofs asks for new verdicts. Where none comes, the refusal stands and a person decides.
func (r *round) examineProofs(ctx context.Context, proved []*issue.Finding) error {
	return r.inBatches(ctx, proved, provedItem, func(b batch) error {
		verdicts, err := r.verdictsOn(ctx, "re-examine", b)
		if endsRun(ctx, err) {
			return err
		}
		if err != nil {
			r.Journal.Warn("A test could not be put to the other side: " + text.Line(err.Error(), 300))
		}
		for _, finding := range b.findings {
			first := finding.Verdict
			triage.RecordVerdicts([]*issue.Finding{finding}, verdicts)
			finding.Verdict = cmp.Or(finding.Verdict, first)
			finding.Verdict.SameAs = cmp.Or(finding.Verdict.SameAs, first.SameAs)
		}
		return nil
	})
}

// KeepUnusedTests keeps as patches the provers' tests that none of the findings carries, before their round is forgotten.
// Such a test was written for another commit, or by another seat.
func (l Loop) KeepUnusedTests(ctx context.Context, findings ...*issue.Finding) error {
	for _, attempt := range l.progress().Proofs {
		carries := func(f *issue.Finding) bool {
			return f.Proof != nil && attempt.Proof != nil && f.Proof.Test != "" && f.Proof.Test == attempt.Proof.Test
		}
		if attempt.Commit == "" || slices.ContainsFunc(findings, carries) {
			continue
		}
		if err := l.in.KeepHeld(ctx, attempt.Commit, "a prover"); err != nil {
			return err
		}
	}
	return nil
}
