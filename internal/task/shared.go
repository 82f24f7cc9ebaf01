package task

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/result"
	"twofold/internal/run"
)

const (
	// maxKnownBases is ample, since a queue's runs start from the newest tips of its branch.
	maxKnownBases = 32
	// maxInheritedNames ends a chain of runs that each add output of their own to what they have taken over.
	maxInheritedNames = 2000
)

// BaseChecks lets the runs of one process share the check of a base.
// The zero value is ready for concurrent use. A nil one shares nothing.
type BaseChecks struct {
	mutex sync.Mutex
	// running has a channel for each check that is going on, which is closed at its end.
	running map[baseKey]chan struct{}
	// known has the newest last.
	known []knownBase
}

// baseKey is all that a base's check follows from.
type baseKey struct {
	tree     git.ID
	commands string
}

type knownBase struct {
	key    baseKey
	report baseReport
}

// baseReport is all that a base's check teaches.
type baseReport struct {
	checks []result.Check
	wrote  run.CommandsWrote
}

func keyOf(ctx context.Context, repo git.Repo, current run.Run, commit git.ID, commands project.Commands) (baseKey, error) {
	tree, err := repo.TreeOf(ctx, commit)
	return baseKey{tree: tree, commands: fmt.Sprintf("%q %q %q", current.Config().Copy, commands.Setup, commands.Checks)}, err
}

// Learn takes the checks that a run has passed for those of the next task's base.
// Where it cannot, that task checks its base as usual.
func (b *BaseChecks) Learn(ctx context.Context, repo git.Repo, merged run.Run) {
	gate := merged.Gate()
	commands := merged.Commands()
	b.doubtRed(gate.Checks)
	if gate.CheckedAt == "" || !allPassed(commands.Checks, gate.Checks) {
		return
	}
	key, err := keyOf(ctx, repo, merged, gate.CheckedAt, commands)
	if err != nil {
		return
	}
	changes, err := repo.Changes(ctx, merged.Base(), gate.CheckedAt)
	if err != nil {
		return
	}
	wrote := merged.OutputOnceMerged(git.Paths(changes))
	if len(wrote.Appeared)+len(wrote.BaseOutput) > maxInheritedNames {
		return
	}
	b.remember(key, baseReport{checks: gate.Checks, wrote: wrote})
}

// doubtRed forgets a base on which one of these checks was red, if that has now passed: it may have been a passing fault.
func (b *BaseChecks) doubtRed(checks []result.Check) {
	hasPassed := func(red result.Check) bool {
		return slices.ContainsFunc(checks, func(check result.Check) bool { return check.Passed && check.Command == red.Command })
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.known = slices.DeleteFunc(b.known, func(known knownBase) bool { return slices.ContainsFunc(run.Red(known.report.checks), hasPassed) })
}

func allPassed(commands []string, checks []result.Check) bool {
	return slices.EqualFunc(commands, checks, func(command string, check result.Check) bool {
		return check.Command == command && check.Passed
	})
}

// lookUp does not wait for a check that is going on.
func (b *BaseChecks) lookUp(key baseKey) (report baseReport, found bool) {
	if b == nil {
		return report, false
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	for _, known := range b.known {
		if known.key == key {
			return known.report, true
		}
	}
	return report, false
}

func (b *BaseChecks) remember(key baseKey, report baseReport) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.known = slices.DeleteFunc(b.known, func(known knownBase) bool { return known.key == key })
	b.known = append(b.known, knownBase{key: key, report: report})
	if len(b.known) > maxKnownBases {
		b.known = slices.Delete(b.known, 0, 1)
	}
}

// obtain calls check, unless another run has the report or is about to. A failed check leaves the job to the next run.
func (b *BaseChecks) obtain(ctx context.Context, key baseKey, check func() (baseReport, error)) (baseReport, error) {
	if b == nil {
		return check()
	}
	if err := b.takeTurn(ctx, key); err != nil {
		return baseReport{}, err
	}
	defer b.endTurn(key)
	if report, found := b.lookUp(key); found {
		return report, nil
	}
	report, err := check()
	if err == nil {
		b.remember(key, report)
	}
	return report, err
}

// takeTurn waits until no other run is checking that base.
func (b *BaseChecks) takeTurn(ctx context.Context, key baseKey) error {
	for {
		ended, isOurs := b.claim(key)
		if isOurs {
			return nil
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (b *BaseChecks) claim(key baseKey) (ended <-chan struct{}, isOurs bool) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if others, isRunning := b.running[key]; isRunning {
		return others, false
	}
	if b.running == nil {
		b.running = map[baseKey]chan struct{}{}
	}
	b.running[key] = make(chan struct{})
	return nil, true
}

func (b *BaseChecks) endTurn(key baseKey) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	close(b.running[key])
	delete(b.running, key)
}
