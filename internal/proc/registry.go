package proc

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// children is process-wide because signals, orphans and death are.
var children = registry{running: map[*child]bool{}, doomed: map[string]int{}}

// registry knows all that must not outlive this process.
type registry struct {
	// starting is read-locked from a fork until its child is listed, so that the child is not taken for an orphan.
	starting sync.RWMutex
	mutex    sync.Mutex
	running  map[*child]bool
	// doomed counts the requests to remove each path.
	doomed   map[string]int
	guardian *guardian
	adopting bool
	orphans  []identity
	tracking bool
}

// trackEvery is how often descendants are noted.
const trackEvery = 500 * time.Millisecond

func (r *registry) start(cmd *exec.Cmd, mark string, brief bool) (*child, error) {
	r.starting.RLock()
	defer r.starting.RUnlock()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	c := &child{cmd: cmd, exited: make(chan struct{})}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.running[c] = true
	if !brief {
		root, _ := readProcess(cmd.Process.Pid)
		root.pid = cmd.Process.Pid
		c.tree = newTree(mark)
		c.tree.since = root.began
		c.tree.known[root.identity] = true
		r.guardian.tell(r.will())
		if !r.tracking {
			r.tracking = true
			go r.track()
		}
	}
	go func() {
		_ = cmd.Wait() // The exit status is in cmd.ProcessState.
		close(c.exited)
	}()
	return c, nil
}

func (r *registry) remove(c *child) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	delete(r.running, c)
}

// freeze keeps the list of children from changing.
func (r *registry) freeze() (thaw func()) {
	r.starting.Lock()
	r.mutex.Lock()
	return func() {
		r.mutex.Unlock()
		r.starting.Unlock()
	}
}

// track notes descendants while their parents still show whose they are.
func (r *registry) track() {
	for tracking := true; tracking; {
		time.Sleep(trackEvery)
		thaw := r.freeze()
		table := readTable()
		tracking = false
		for c := range r.running {
			if c.tree != nil {
				c.tree.members(table)
				tracking = true
			}
		}
		r.tracking = tracking
		r.noteOrphans(table)
		r.guardian.tell(r.will())
		thaw()
	}
}

// leftBy returns what still runs of a child's tree. An orphan without a mark could be that of any child
// that began before it, and goes with the last of them.
func (r *registry) leftBy(c *child) []process {
	defer r.freeze()()
	table := readTable()
	r.noteOrphans(table)
	for _, orphan := range r.orphans {
		if !r.couldBeAnothers(orphan, c) {
			c.tree.known[orphan] = true
			c.tree.since = min(c.tree.since, orphan.began)
		}
	}
	return c.tree.members(table)
}

func (r *registry) couldBeAnothers(orphan identity, c *child) bool {
	for other := range r.running {
		if other != c && (other.tree == nil || other.tree.since <= orphan.began) {
			return true
		}
	}
	return false
}

// noteOrphans lists the running processes that this one has adopted, and buries those that have ended.
func (r *registry) noteOrphans(table []process) {
	if !r.adopting {
		return
	}
	r.orphans = nil
	started := map[int]bool{r.guardian.pid(): true}
	for c := range r.running {
		started[c.cmd.Process.Pid] = true
	}
	self := os.Getpid()
	ownSession, _ := unix.Getsid(0)
	for _, p := range table {
		switch {
		case p.parent != self || p.session == ownSession || started[p.pid]:
		case p.zombie:
			_, _ = syscall.Wait4(p.pid, nil, syscall.WNOHANG, nil)
		default:
			r.orphans = append(r.orphans, p.identity)
		}
	}
}

// will is what there is to clear away if this process dies now.
func (r *registry) will() will {
	w := will{processes: slices.Clone(r.orphans), paths: slices.Sorted(maps.Keys(r.doomed))}
	for c := range r.running {
		if c.tree != nil {
			w.processes = slices.AppendSeq(w.processes, maps.Keys(c.tree.known))
		}
	}
	return w
}

// clearAway does at once what the guardian would do, and dismisses it. The registry must be frozen.
func (r *registry) clearAway() {
	w := r.will()
	if childCount.Load() > 0 {
		everything := w.tree(instanceMark)
		endAll(func() []process {
			table := readTable()
			r.noteOrphans(table)
			for _, orphan := range r.orphans {
				everything.known[orphan] = true
			}
			return everything.members(table)
		}, hurriedGrace)
	}
	w.removePaths()
	r.guardian.dismiss()
	r.guardian = nil
}

// RemoveOnDeath has a file or directory deleted if this process ends before forget is called.
func RemoveOnDeath(path string) (forget func()) {
	// The guardian has another working directory.
	absolute, err := filepath.Abs(path)
	if path == "" || err != nil {
		return func() {}
	}
	count := func(change int) {
		children.mutex.Lock()
		defer children.mutex.Unlock()
		children.doomed[absolute] += change
		if children.doomed[absolute] == 0 {
			delete(children.doomed, absolute)
		}
		children.guardian.tell(children.will())
	}
	count(+1)
	return sync.OnceFunc(func() { count(-1) })
}
