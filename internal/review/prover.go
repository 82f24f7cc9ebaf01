package review

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/calls"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/run"
	"twofold/internal/text"
	"twofold/internal/workspace"
)

// maxTestBytes is far above the smallest test, and small enough for a prompt and a screen.
const maxTestBytes = 64 << 10

// prover has one finding put to a test, in a worktree of its own.
type prover struct {
	*round
	finding *issue.Finding
	// question has the key of the attempt and of the worktree too, so that neither passes to another seat.
	question calls.Question
}

func (r *round) proverOf(finding *issue.Finding) (_ prover, err error) {
	items := []protocol.Item{contestedItem(finding)}
	question := calls.Question{
		Key: r.key("prove-"+finding.ID, items), Label: "prove " + issue.Place(finding.Finding), Role: protocol.RoleProve, Seat: r.seat(finding.Side),
		Input:  protocol.Input{Type: r.kind, Findings: items},
		Prompt: prompt.Render(prompt.Prove{Setting: r.job, Findings: items, Checks: r.opening.Commands().Checks}),
	}
	question.Key, err = r.Agents.KeyFor(question)
	return prover{round: r, finding: finding, question: question}, err
}

func (p prover) worktree() string { return p.opening.ID() + "." + p.question.Key }

func (p prover) attempt() run.ProofAttempt { return p.progress().Proofs[p.question.Key] }

func (p prover) record(attempt run.ProofAttempt) error {
	return p.Journal.Apply(run.ProofAdvanced{Key: p.question.Key, Attempt: attempt})
}

// conclude records what came of the attempt. Most failures are only a proof that is not valid.
func (p prover) conclude(ctx context.Context) error {
	proof, err := p.try(ctx)
	if endsRun(ctx, err) {
		return err
	}
	if err != nil {
		proof.Summary = "The attempt to write a test failed: " + text.Line(err.Error(), 300) + "."
	}
	if err := p.record(run.ProofAttempt{Commit: p.attempt().Commit, Proof: &proof}); err != nil {
		return err
	}
	p.Journal.Say(text.Line(p.finding.Title, 80) + "\n" + proof.Summary)
	return nil
}

func (p prover) try(ctx context.Context) (issue.Proof, error) {
	in, err := p.Workspaces.Open(ctx, p.worktree(), p.in.Head())
	if err != nil {
		return issue.Proof{}, err
	}
	if p.attempt().Commit == "" {
		refusal, err := p.writeTest(ctx, in)
		if err != nil {
			return issue.Proof{}, err
		}
		if refusal != "" {
			return refuse(ctx, in, refusal)
		}
	}
	test, err := testIn(ctx, in, p.attempt().Commit)
	if err != nil {
		return issue.Proof{}, err
	}
	if len(test.Test) > maxTestBytes {
		return refuse(ctx, in, "The test is larger than "+text.Size(maxTestBytes)+", so it was not run.")
	}
	return runTest(ctx, in, p.attempt().Commit, test)
}

func refuse(ctx context.Context, in *workspace.Workspace, why string) (issue.Proof, error) {
	_, err := in.SetAside(ctx, "a prover")
	return issue.Proof{Summary: why}, err
}

// writeTest records a private commit of the prover's test, or says why there is none to run.
func (p prover) writeTest(ctx context.Context, in *workspace.Workspace) (refusal string, err error) {
	if err := in.Prepare(ctx); err != nil {
		return "", err
	}
	question := p.question
	question.In = in
	answer, err := p.Agents.Work(ctx, question)
	if err != nil {
		return "", err
	}
	work, err := in.Capture(ctx, workspace.UndoStraySwaps)
	if err != nil {
		return "", err
	}
	if answer.Status != protocol.Done || len(work.Changes) == 0 {
		return "The prover wrote no test: " + text.Line(answer.Summary, 500), nil
	}
	if beyond := beyondTests(ctx, in.Git(), in.Head(), work.Tree, work.Changes); len(beyond) > 0 {
		return "The prover changed more than tests (" + text.List(beyond) + "), so its work is no evidence.", nil
	}
	commit, err := in.Hold(ctx, work, "Test a disputed finding")
	if err != nil {
		return "", err
	}
	return "", p.record(run.ProofAttempt{Commit: commit})
}

func testIn(ctx context.Context, in *workspace.Workspace, commit git.ID) (protocol.Evidence, error) {
	var patch strings.Builder
	patchErr := in.Git().WritePatch(ctx, &patch, in.Head(), commit)
	changes, err := in.Git().Changes(ctx, in.Head(), commit)
	return protocol.Evidence{Files: git.Paths(changes), Test: patch.String()}, errors.Join(patchErr, err)
}

// runTest runs the project's own checks with the test. Check tries a red one twice.
func runTest(ctx context.Context, in *workspace.Workspace, commit git.ID, test protocol.Evidence) (issue.Proof, error) {
	proof := issue.Proof{Evidence: test}
	if err := in.Release(ctx, commit); err != nil {
		return proof, err
	}
	checks, err := in.Check(ctx, commit)
	if err != nil {
		return proof, err
	}
	for _, check := range run.Red(checks) {
		proof.Output += fmt.Sprintf("$ %s\n%s\n", check.Command, check.Output)
	}
	switch {
	case proof.Output == "" && slices.ContainsFunc(checks, func(check result.Check) bool { return check.Flaky }):
		proof.Summary = "The checks failed once with the test and then passed, so it shows nothing."
		return proof, nil
	case proof.Output == "":
		proof.Summary = "The checks pass with the test, so it shows nothing."
		return proof, nil
	}
	proof.Valid = true
	proof.Summary = "With a new test in " + text.List(proof.Files) + ", the checks failed twice in a row."
	return proof, nil
}
