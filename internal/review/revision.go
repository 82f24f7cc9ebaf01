package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/run"
)

// dropRound gives up a round that a person's request has overtaken. Its commit is about to change.
func (l Loop) dropRound(ctx context.Context) error {
	if err := l.KeepUnusedTests(ctx); err != nil {
		return err
	}
	calls := run.CallKey(l.stage, fmt.Sprintf("round%d-", l.progress().Rounds+1))
	wasAnswered := func(call run.Call) bool { return call.Answered && strings.HasPrefix(call.Key, calls) }
	if slices.ContainsFunc(l.run().Calls(), wasAnswered) {
		l.Journal.Note(fmt.Sprintf("A round that was cut off is made again after your request. For what it had found: twofold logs %s --call %s", l.run().ID(), calls))
	}
	return l.Journal.Apply(run.RoundDropped{})
}

// dropMerge undoes a merge of the base that a person's request has overtaken. It is made again once the change has passed.
func (l Loop) dropMerge(ctx context.Context) error {
	if _, err := l.in.SetAside(ctx, "an unfinished merge"); err != nil {
		return err
	}
	return l.Journal.Apply(run.ClashForgotten{})
}
