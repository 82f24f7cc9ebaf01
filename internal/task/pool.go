package task

import (
	"context"
	"slices"
	"sync"

	"twofold/internal/git"
	"twofold/internal/protocol"
	"twofold/internal/run"
	"twofold/internal/workspace"
)

// maxWarm is how many worktrees are prepared before the plan is known: plans seldom have more subtasks.
const maxWarm = 4

// pool hands out the coders' worktrees, and takes them back for the next subtask so that setup need not run again.
type pool struct {
	workspaces Workspaces
	nameOf     func(number int) string
	warming    sync.WaitGroup

	mutex sync.Mutex
	free  []slot
	// names has every worktree that is free, in use or kept for a subtask.
	names map[string]bool
}

type slot struct {
	name string
	// used says that a coder or a person may have left something there.
	used bool
	// warmed, if set, is closed when the preparation has ended, well or not.
	warmed chan struct{}
	cancel context.CancelFunc
}

func newPool(current run.Run, workspaces Workspaces) *pool {
	p := &pool{workspaces: workspaces, nameOf: current.CoderWorktree, names: map[string]bool{}}
	for _, name := range current.CoderWorktrees() {
		p.names[name] = true
		if !current.HoldsSubtask(name) {
			p.free = append(p.free, slot{name: name, used: true})
		}
	}
	return p
}

func (p *pool) claimName() string {
	number := 1
	for p.names[p.nameOf(number)] {
		number++
	}
	p.names[p.nameOf(number)] = true
	return p.nameOf(number)
}

// warm starts to prepare worktrees while the planner thinks. What fails here is tried again, and reported, on use.
func (p *pool) warm(ctx context.Context, at git.ID, jobs int) {
	for len(p.names) < min(jobs, maxWarm) {
		ctx, cancel := context.WithCancel(ctx)
		one := slot{name: p.claimName(), warmed: make(chan struct{}), cancel: cancel}
		p.free = append(p.free, one)
		p.warming.Go(func() {
			defer close(one.warmed)
			in, err := p.workspaces.Open(ctx, one.name, at)
			if err == nil {
				_ = in.Prepare(ctx)
			}
		})
	}
}

// limit stops preparing more worktrees than can be used.
func (p *pool) limit(count int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	count = min(count, len(p.free))
	for _, surplus := range p.free[count:] {
		if surplus.cancel != nil {
			surplus.cancel()
		}
	}
	p.free = p.free[:count]
}

// close returns when no worktree is being prepared.
func (p *pool) close() {
	p.limit(0)
	p.warming.Wait()
}

// mostAtOnce bounds how many coders can work side by side: those of one chain of dependencies never do.
func mostAtOnce(subtasks []protocol.Subtask) int {
	chainTo := map[string]int{}
	longest := 0
	for range subtasks { // No chain has more links.
		for _, subtask := range subtasks {
			before := 0
			for _, id := range subtask.DependsOn {
				before = max(before, chainTo[id])
			}
			chainTo[subtask.ID] = before + 1
			longest = max(longest, before+1)
		}
	}
	return len(subtasks) - longest + 1
}

// take returns a worktree that is set up at the commit.
func (p *pool) take(ctx context.Context, at git.ID) (*workspace.Workspace, error) {
	one := p.pop()
	if one.warmed != nil {
		<-one.warmed
	}
	in, err := p.workspaces.Open(ctx, one.name, at)
	if err != nil {
		return nil, err
	}
	if one.used {
		if err := in.Sweep(ctx); err != nil {
			return nil, err
		}
	}
	return in, bringTo(ctx, in, at)
}

func (p *pool) pop() slot {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.free) == 0 {
		return slot{name: p.claimName()}
	}
	first := p.free[0]
	p.free = p.free[1:]
	return first
}

// bringTo sets a worktree that holds no edits up at a commit.
func bringTo(ctx context.Context, in *workspace.Workspace, at git.ID) error {
	if in.Head() != at {
		if err := in.MoveTo(ctx, at, run.WorktreeMoved{Name: in.Name(), To: at}); err != nil {
			return err
		}
	}
	return in.Prepare(ctx)
}

// give takes back a worktree whose work is on the branch. It is the next to be used, being nearest the tip.
func (p *pool) give(in *workspace.Workspace) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.free = slices.Insert(p.free, 0, slot{name: in.Name(), used: true})
}
