package main

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/adapters"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/store"
	"twofold/internal/text"
)

// judge asks one seat about finished reviews, and stores its answers.
type judge struct {
	seat    config.Seat
	agent   agent.Agent
	timeout time.Duration
	out     outDir
}

// judgement has a verdict for each issue that the judge was shown, by id.
type judgement struct {
	verdicts map[string]verdict
	usage    protocol.Usage
}

func newJudge(ctx context.Context, seat config.Seat, settings config.Config, out outDir) (*judge, error) {
	agents := adapters.For(settings)
	seated, known := agents[seat.Agent()]
	if !known {
		names := slices.Sorted(maps.Keys(agents))
		return nil, usageError(fmt.Sprintf("there is no agent %q to judge", seat.Agent()), "give -judge one of "+text.List(names)+", or add it to the -config file")
	}
	for _, check := range seated.Inspect(ctx, agent.Read, agent.Repository{}).Checks {
		if check.Problem != nil {
			return nil, fault.New(fault.Environment, "the judge cannot work: "+check.Problem.Message, check.Problem.Cure)
		}
	}
	return &judge{seat: seat, agent: seated, timeout: settings.CallTimeout.Duration, out: out}, nil
}

// judge makes no call if there is nothing to ask, or the same question has been answered.
func (j *judge) judge(ctx context.Context, c commit, issues []issue.Issue) (judgement, error) {
	q, err := questionAbout(ctx, c, issues, j.out.checkout(c))
	if err != nil || len(q.issues) == 0 {
		return judgement{}, err
	}
	prompt, err := q.prompt()
	if err != nil {
		return judgement{}, err
	}
	name := fmt.Sprintf("%s-%s", q.role, digest([]byte(prompt))[:12])
	stored := store.CallDir(filepath.Join(j.out.judgement(c), name))
	receipt, err := stored.Receipt()
	if err != nil {
		return judgement{}, err
	}
	if receipt != nil {
		verdicts, unusable := q.parseAnswer(receipt.Answer)
		if unusable == nil {
			return judgement{verdicts: verdicts, usage: receipt.Usage}, nil
		}
	}
	return j.ask(ctx, c, q, prompt, stored)
}

func (j *judge) ask(ctx context.Context, c commit, q question, prompt string, stored store.CallDir) (judgement, error) {
	log, err := stored.Begin("", prompt)
	if err != nil {
		return judgement{}, err
	}
	defer log.Close()
	// The judge gets a checkout of its own: the reviewed one holds the run, with every state and severity.
	work := filepath.Join(j.out.judgement(c), "work")
	if err := git.RemoveTree(work); err != nil {
		return judgement{}, err
	}
	defer func() { _ = git.RemoveTree(work) }() // The next call removes what is left.
	checkout := filepath.Join(work, "repo")
	if err := ensureCheckout(ctx, checkout, j.out.checkout(c), c.ID); err != nil {
		return judgement{}, err
	}
	// A file that was committed with other line endings than its attributes ask for counts as edited at once.
	editedBefore, err := editedFiles(ctx, checkout)
	if err != nil {
		return judgement{}, err
	}
	request := agent.Request{
		Role: q.role, Model: j.seat.Model(), Access: agent.Read, Dir: checkout,
		Prompt: prompt, Input: q.input(), Schema: q.schema(), Log: log,
		Repository: agent.Repository{Checkout: checkout, GitDir: filepath.Join(checkout, ".git")},
	}
	var usage protocol.Usage
	var unusable error
	// As in Twofold, an unusable answer is asked for once more.
	for range 2 {
		response, err := callPatiently(ctx, j.agent, request, j.timeout)
		usage = usage.Plus(response.Usage)
		if err != nil {
			return judgement{usage: usage}, err
		}
		if err := requireUnchanged(ctx, checkout, editedBefore); err != nil {
			return judgement{usage: usage}, err
		}
		answer := protocol.Unfence(response.Answer)
		verdicts, err := q.parseAnswer(answer)
		if err == nil {
			return judgement{verdicts: verdicts, usage: usage}, stored.Finish(store.Receipt{Seat: j.seat, Usage: usage, Answer: answer})
		}
		unusable = err
		request.Prompt = fmt.Sprintf("%s\nAn earlier answer could not be used: %v.\n", prompt, unusable)
	}
	return judgement{usage: usage}, fault.New(fault.Answer, "the judge's answer cannot be used: "+unusable.Error(), "see "+stored.File(store.OutputFile))
}

// editedFiles outlasts an interrupt, so that a paid answer can still be kept.
func editedFiles(ctx context.Context, checkout string) ([]string, error) {
	edits, err := git.Dir{Path: checkout}.Edits(context.WithoutCancel(ctx))
	return git.EditedPaths(edits), err
}

// requireUnchanged is all that holds a command agent to reading.
func requireUnchanged(ctx context.Context, checkout string, editedBefore []string) error {
	edited, err := editedFiles(ctx, checkout)
	edited = slices.DeleteFunc(edited, func(path string) bool { return slices.Contains(editedBefore, path) })
	if err != nil || len(edited) == 0 {
		return err
	}
	return fault.New(fault.Agent, "the judge changed "+text.List(edited), `have it leave the files alone when "write" is false`)
}
