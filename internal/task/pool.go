package task

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"twofold/internal/git"
	"twofold/internal/session"
	"twofold/internal/store"
)

// maxWarm is how many worktrees are prepared before the plan is known: plans seldom have more subtasks.
const maxWarm = 4

// pool hands out the coders' worktrees, and takes them back for the next subtask so that setup need not run again.
type pool struct {
	ctx     context.Context
	session *session.Session
	mutex   sync.Mutex
	free    []*slot
	// names holds every worktree that is free, in use or kept for a subtask.
	names   map[string]bool
	warming sync.WaitGroup
}

type slot struct {
	name string
	// warmed, if set, is closed when the preparation has ended, well or not.
	warmed chan struct{}
	cancel context.CancelFunc
}

func newPool(ctx context.Context, s *session.Session) *pool {
	p := &pool{ctx: ctx, session: s, names: map[string]bool{}}
	for _, worktree := range s.Run.Worktrees {
		if !isCoders(s.Run, worktree) {
			continue
		}
		p.names[worktree.Name] = true
		if !slices.ContainsFunc(s.Run.Build.Subtasks, func(subtask *store.Subtask) bool { return subtask.Worktree == worktree.Name }) {
			p.free = append(p.free, &slot{name: worktree.Name})
		}
	}
	return p
}

func isCoders(run *store.Run, worktree *store.Worktree) bool {
	return strings.HasPrefix(worktree.Name, run.ID+".coder")
}

func (p *pool) newSlot() *slot {
	for number := 1; ; number++ {
		if name := fmt.Sprintf("%s.coder%d", p.session.Run.ID, number); !p.names[name] {
			p.names[name] = true
			return &slot{name: name}
		}
	}
}

// warm starts to prepare worktrees while the planner thinks. What fails here is tried again, and reported, on use.
func (p *pool) warm(at git.ID) {
	for len(p.names) < min(p.session.Run.Config.Jobs, maxWarm) {
		ctx, cancel := context.WithCancel(p.ctx)
		one := p.newSlot()
		one.warmed, one.cancel = make(chan struct{}), cancel
		p.free = append(p.free, one)
		p.warming.Go(func() {
			defer close(one.warmed)
			if w, err := p.session.Workspace(ctx, one.name, at); err == nil {
				_ = w.SetUp(ctx)
			}
		})
	}
}

// limit stops preparing more worktrees than can be used.
func (p *pool) limit(count int) {
	for _, surplus := range p.free[min(count, len(p.free)):] {
		if surplus.cancel != nil {
			surplus.cancel()
		}
	}
	p.free = p.free[:min(count, len(p.free))]
}

// take returns a worktree that is set up at the commit.
func (p *pool) take(ctx context.Context, at git.ID) (*session.Workspace, error) {
	p.mutex.Lock()
	if len(p.free) == 0 {
		p.free = append(p.free, p.newSlot())
	}
	one := p.free[0]
	p.free = p.free[1:]
	p.mutex.Unlock()
	if one.warmed != nil {
		<-one.warmed
	}
	w, err := p.session.Workspace(ctx, one.name, at)
	if err != nil {
		return nil, err
	}
	return w, bringTo(ctx, w, at)
}

// bringTo sets a worktree that holds no edits up at a commit.
func bringTo(ctx context.Context, w *session.Workspace, at git.ID) error {
	if w.Head() != at {
		if err := w.MoveTo(ctx, at, func() {}); err != nil {
			return err
		}
	}
	return w.SetUp(ctx)
}

// give takes back a worktree whose work is on the branch. It is the next to be used, being nearest the tip.
func (p *pool) give(w *session.Workspace) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.free = slices.Insert(p.free, 0, &slot{name: w.Name()})
}

func (p *pool) wait() { p.warming.Wait() }

// idle names the worktrees that hold no subtask's edits.
func (p *pool) idle() (names []string) {
	for name := range p.names {
		if !slices.ContainsFunc(p.session.Run.Build.Subtasks, func(subtask *store.Subtask) bool { return subtask.Worktree == name }) {
			names = append(names, name)
		}
	}
	return names
}
