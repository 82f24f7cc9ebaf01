package proc

import (
	"os"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// tree says how to recognise a set of processes, and remembers those it has seen.
type tree struct {
	mark string
	// since is a time before which no member began. It saves reading older processes' environments.
	since uint64
	// known are members even after they have lost their mark and their parent.
	known map[identity]bool
}

func newTree(mark string) *tree { return &tree{mark: mark, known: map[identity]bool{}} }

// members returns the tree's running processes.
func (t *tree) members(table []process) []process {
	// Every tree starts in a new session, so whatever shares a session with a member is one too.
	pids := map[int]bool{}
	sessions := t.leaderlessSessions(table)
	ownSession, _ := unix.Getsid(0)
	self := os.Getpid()
	rest := slices.DeleteFunc(slices.Clone(table), func(p process) bool {
		return p.began < t.since || p.zombie || p.pid == self || p.session == ownSession
	})
	var members []process
	for first, before := true, -1; len(members) > before; first = false {
		before = len(members)
		rest = slices.DeleteFunc(rest, func(p process) bool {
			if pids[p.parent] || sessions[p.session] || t.known[p.identity] || first && hasMark(p.pid, t.mark) {
				members = append(members, p)
				pids[p.pid] = true
				sessions[p.session] = p.session > 0
				return true
			}
			return false
		})
	}
	clear(t.known)
	for _, member := range members {
		t.known[member.identity] = true
		if member.session > 0 && !pids[member.session] {
			t.known[identity{pid: member.session}] = true
		}
	}
	return members
}

// leaderlessSessions are those that a known member led until it ended.
// The system does not reuse an id while a session of that id has members.
func (t *tree) leaderlessSessions(table []process) map[int]bool {
	sessions := map[int]bool{}
	for member := range t.known {
		sessions[member.pid] = true
	}
	for _, p := range table {
		if !t.known[p.identity] && !p.zombie {
			delete(sessions, p.pid)
		}
	}
	return sessions
}

// endAll sends SIGTERM to whatever find returns and SIGKILL after the grace, until find returns nothing.
func endAll(find func() []process, grace time.Duration) {
	asked := map[identity]bool{}
	began := time.Now()
	// One empty look is not enough: it misses a process in the middle of fork or exec.
	emptyBefore := false
	pollUntil(grace+killGrace, func() bool {
		running := find()
		for _, p := range running {
			switch {
			case time.Since(began) >= grace:
				_ = syscall.Kill(p.pid, syscall.SIGKILL)
			case !asked[p.identity]:
				asked[p.identity] = true
				_ = syscall.Kill(p.pid, syscall.SIGTERM)
				// A stopped process acts on nothing but SIGKILL.
				_ = syscall.Kill(p.pid, syscall.SIGCONT)
			}
		}
		gone := emptyBefore && len(running) == 0
		emptyBefore = len(running) == 0
		return gone
	})
}

func pollUntil(patience time.Duration, done func() bool) {
	const longestPause = 50 * time.Millisecond
	deadline := time.Now().Add(patience)
	for pause := 2 * time.Millisecond; !done() && time.Now().Before(deadline); pause = min(2*pause, longestPause) {
		time.Sleep(pause)
	}
}
