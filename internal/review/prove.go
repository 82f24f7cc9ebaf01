package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/change"
	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/session"
	"twofold/internal/store"
	"twofold/internal/text"
	"twofold/internal/triage"
)

// maxTestBytes is far above the smallest test, and small enough for a prompt and a screen.
const maxTestBytes = 64 << 10

// prove puts each serious dispute about code to a test, and has the other side look again at those that fail.
func (r *round) prove(ctx context.Context) error {
	disputes := r.disputes()
	if len(disputes) == 0 || !r.Run.Config.Prove || r.kind != protocol.TypeCode || !r.hasChecks() {
		return nil
	}
	if r.Run.Gate.CheckedAt != r.in.Head() {
		if err := r.check(ctx); err != nil {
			return r.leaveUnproved(ctx, disputes, err)
		}
	}
	if slices.ContainsFunc(r.Run.Gate.Checks, func(c result.Check) bool { return !c.Passed }) {
		return r.leaveUnproved(ctx, disputes, errors.New("the checks are red without one"))
	}
	r.enter(event.PhaseProve, r.number)
	var jobs []func() error
	for _, one := range disputes {
		jobs = append(jobs, func() error { return r.proveOne(ctx, one) })
	}
	if err := session.Together(r.Run.Config.Jobs, jobs...); err != nil {
		return err
	}
	return r.examineProofs(ctx, r.findingsWhere(func(f issue.Finding) bool { return f.Proof != nil && f.Proof.Valid }))
}

// dispute is the refuted findings of one issue. The test for the first stands for them all.
type dispute []*issue.Finding

func (d dispute) record(proof *issue.Proof) {
	for _, finding := range d {
		finding.Proof = proof
	}
}

func (r *round) disputes() (all []dispute) {
	dismissals, byID := triage.DismissalsIn(r.Run.Issues, r.stage), map[string]*issue.Finding{}
	for _, finding := range r.findings {
		byID[finding.ID] = finding
	}
	for _, group := range triage.Disputes(r.answered(), r.rules()) {
		if change.IsDocument(group[0].File) || dismissals.Repeated(group[0]) {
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
	_, stopped := errors.AsType[*session.Stop](err)
	return err != nil && (stopped || ctx.Err() != nil || fault.From(err).Kind == fault.Disk)
}

func (r *round) leaveUnproved(ctx context.Context, disputes []dispute, why error) error {
	if endsRun(ctx, why) {
		return why
	}
	for _, one := range disputes {
		one.record(&issue.Proof{Summary: "No test was tried: " + text.Line(why.Error(), 300) + "."})
	}
	return nil
}

// proveOne gives the dispute its Proof, valid or not.
func (r *round) proveOne(ctx context.Context, disputed dispute) error {
	finding := disputed[0]
	key := r.key("prove-"+finding.ID, []protocol.Item{contestedItem(finding)})
	scratch := r.Run.ID + "." + key
	var attempt *store.ProofAttempt
	r.View(func() {
		if r.state.Proofs == nil {
			r.state.Proofs = map[string]*store.ProofAttempt{}
		}
		attempt = cmp.Or(r.state.Proofs[key], &store.ProofAttempt{})
		r.state.Proofs[key] = attempt
	})
	if attempt.Proof == nil {
		proof, err := r.attemptProof(ctx, finding, attempt, key, scratch)
		if endsRun(ctx, err) {
			return err
		} else if err != nil {
			proof = issue.Proof{Summary: "The attempt to write a test failed: " + text.Line(err.Error(), 300) + "."}
		}
		if err := r.Update(func() { attempt.Proof = &proof }); err != nil {
			return err
		}
		r.Say(text.Line(finding.Title, 80) + "\n" + proof.Summary)
	}
	disputed.record(attempt.Proof)
	return r.Drop(ctx, scratch)
}

func (r *round) attemptProof(ctx context.Context, finding *issue.Finding, attempt *store.ProofAttempt, key, scratch string) (issue.Proof, error) {
	w, err := r.Workspace(ctx, scratch, r.in.Head())
	if err != nil {
		return issue.Proof{}, err
	}
	if attempt.Commit == "" {
		commit, refusal, err := r.writeTest(ctx, w, finding, key)
		if err != nil || refusal != "" {
			return issue.Proof{Summary: refusal}, err
		}
		if err := r.Update(func() { attempt.Commit = commit }); err != nil {
			return issue.Proof{}, err
		}
	}
	return r.tryTest(ctx, w, attempt.Commit)
}

// writeTest returns a private commit of the prover's test, or says why there is none to run.
func (r *round) writeTest(ctx context.Context, w *session.Workspace, finding *issue.Finding, key string) (commit git.ID, refusal string, err error) {
	if err := w.SetUp(ctx); err != nil {
		return "", "", err
	}
	input := r.input()
	input.Findings = []protocol.Item{contestedItem(finding)}
	answer, err := session.Call[protocol.WorkAnswer](ctx, r.Session, session.Ask{
		Key: key, Label: "prove " + issue.Place(finding.Finding), Role: protocol.RoleProve, Seat: r.seat(finding.Side), In: w, Input: input,
		Prompt: prompt.Render(prompt.Prove{Setting: r.job, Findings: input.Findings, Checks: r.Run.Config.Checks}),
	})
	if err != nil {
		return "", "", err
	}
	tree, changes, err := w.Gather(ctx)
	if err != nil {
		return "", "", err
	}
	if answer.Status != protocol.Done || len(changes) == 0 {
		return "", "The prover wrote no test: " + text.Line(answer.Summary, 500), nil
	}
	if beyond := beyondTests(ctx, w.Dir, w.Head(), tree, changes); len(beyond) > 0 {
		return "", "The prover changed more than tests (" + text.List(beyond) + "), so its work is no evidence.", nil
	}
	commit, err = w.CommitTree(ctx, tree, w.Head(), "Test a disputed finding")
	return commit, "", err
}

// tryTest runs the project's own checks with the test, twice.
func (r *round) tryTest(ctx context.Context, w *session.Workspace, commit git.ID) (proof issue.Proof, err error) {
	var patch strings.Builder
	changes, err := w.Changes(ctx, w.Head(), commit)
	if err = errors.Join(err, w.WritePatch(ctx, &patch, w.Head(), commit)); err != nil {
		return proof, err
	}
	if patch.Len() > maxTestBytes {
		return issue.Proof{Summary: "The test is larger than " + text.Size(maxTestBytes) + ", so it was not run."}, nil
	}
	proof.Files, proof.Test = git.Paths(changes), patch.String()
	for _, ifGreen := range []string{"The checks pass with the test, so it shows nothing.", "The checks failed once with the test and then passed, so it shows nothing."} {
		checks, err := w.Check(ctx, commit, r.Run.Config.Checks)
		red := store.Gate{Checks: checks}.Red()
		if err != nil || len(red) == 0 {
			proof.Summary = ifGreen
			return proof, err
		}
		proof.Output = ""
		for _, check := range red {
			proof.Output += fmt.Sprintf("$ %s\n%s\n", check.Command, check.Output)
		}
	}
	proof.Valid, proof.Summary = true, "With a new test in "+text.List(proof.Files)+", the checks failed twice in a row."
	return proof, nil
}

// examineProofs asks for new verdicts. Where none comes, the refusal stands and a person decides.
func (r *round) examineProofs(ctx context.Context, proved []*issue.Finding) error {
	return r.inBatches(ctx, proved, provedItem, func(b batch) error {
		verdicts, err := r.verdictsOn(ctx, "re-examine", b, provedItem)
		if endsRun(ctx, err) {
			return err
		} else if err != nil {
			r.Warn("A test could not be put to the other side: " + text.Line(err.Error(), 300))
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
