//go:build linux

package crash

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

// boundary is the nth time that Twofold comes to a place since it was last killed.
type boundary struct {
	place string
	nth   int
}

// anywhere counts every place.
const anywhere = "anywhere"

// victims says who is killed.
type victims string

const (
	alone        victims = "Twofold alone"
	withGuardian victims = "Twofold and its guardian"
	everything   victims = "Twofold, its guardian and all its children"
)

// kill is one planned death. With a delay, the run goes on from the boundary for that long.
type kill struct {
	at      boundary
	delay   time.Duration
	victims victims
}

func (k kill) String() string {
	return fmt.Sprintf("%s, %s past %q #%d", k.victims, k.delay, k.at.place, k.at.nth)
}

const exitInterrupted = 130

// life is one Twofold process. It goes on with the count in seen if the one before it was not killed.
type life struct {
	process *os.Process
	kill    *kill
	seen    map[string]int
	killed  bool
}

// trial is one scenario, taken to its end in a world of its own.
type trial struct {
	*testing.T
	scenario
	work, repo string
	env        []string
	stash      string
	log        bytes.Buffer
	team       *team
	// results holds what each command told once it had finished.
	results []summary
	// kills are those that came in time.
	kills []kill

	mutex      sync.Mutex
	lives      []*life
	boundaries []boundary
	lastSaved  time.Time
	userActed  bool
	// edits holds the files that each call left, by its prompt.
	edits map[string]map[string]string
	// stored holds when each answer that a killed Twofold had stored was written.
	stored map[string]time.Time
}

func newTrial(t *testing.T, s scenario) *trial {
	// t.TempDir is too long for a socket's name.
	work, err := os.MkdirTemp("", "crash-")
	must(t, err)
	r := &trial{T: t, scenario: s, work: work, repo: filepath.Join(work, "repo"), edits: map[string]map[string]string{}, stored: map[string]time.Time{}}
	t.Cleanup(r.cleanUp)
	r.env, err = rig.Env(bin, work)
	must(t, err)
	must(t, os.Mkdir(r.repo, 0o777))
	must(t, os.WriteFile(filepath.Join(work, "agent.toml"), []byte("usd = 1\n"+s.agents), 0o666))
	r.shell("git init --quiet\n" + s.setUp + "\ngit add --all; git commit --quiet --message Start\n" + userWork + "\n" + s.edit + `
		sed -i s/fakeagent/agent/ "$HOME/.config/twofold/config.toml"
		echo 'left.go filter=boundary
		shared.go filter=boundary' > .git/info/attributes
		git config filter.boundary.smudge 'test -z "$CRASH_COMMAND" || boundary inside git $CRASH_COMMAND with files half written; cat'`)
	r.stash = r.shell("git stash list --format=%H")
	if s.onForge != nil {
		r.team = newTeam(r)
	}
	listener, err := net.Listen("unix", r.socket())
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	go r.serve(listener)
	return r
}

func (r *trial) cleanUp() {
	for _, pid := range r.processes() {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	if r.Failed() {
		r.Logf("%s is kept. What Twofold printed:\n%s", r.work, &r.log)
		return
	}
	must(r.T, os.RemoveAll(r.work))
}

func (r *trial) socket() string { return filepath.Join(r.work, "socket") }

// shell runs a script in the checkout as the user, whose git is the real one.
func (r *trial) shell(script string) string { return r.shellIn(r.repo, script) }

func (r *trial) shellIn(dir, script string) string {
	command := exec.Command(filepath.Join(bin, "sh"), "-ec", script)
	command.Dir, command.Env = dir, r.env
	output, err := command.CombinedOutput()
	if err != nil {
		r.Errorf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// finish takes each command to its end, and goes on after each kill.
func (r *trial) finish(planned []kill) {
	seen := map[string]int{}
	complete := func(args []string) {
		statesBefore := r.states()
		for {
			var next *kill
			if len(r.kills) < len(planned) {
				next = &planned[len(r.kills)]
			}
			// A command that has stored nothing has left nothing to resume, and is typed again. So is a queue.
			if r.states() != statesBefore && args[0] != "queue" {
				args = []string{"resume"}
			}
			stdout, killed := r.live(args, next, seen)
			if !killed {
				r.noteResult(stdout)
				return
			}
			r.kills = append(r.kills, *next)
			seen = map[string]int{}
			fmt.Fprintln(&r.log, "KILLED:", next)
			r.noteStoredAnswers()
		}
	}
	complete(r.args)
	if r.team != nil {
		r.onForge.between(r.team)
		complete(r.onForge.secondArgs)
	}
}

func (r *trial) states() (all string) {
	for _, path := range r.inRuns("state.json") {
		all += read(path)
	}
	return all
}

func (r *trial) noteResult(stdout []byte) {
	var told struct {
		summary
		Runs []summary
	}
	must(r.T, json.Unmarshal(stdout, &told))
	if told.Runs == nil {
		told.Runs = []summary{told.summary}
	}
	for _, one := range told.Runs {
		if one.Outcome != cmp.Or(r.outcome, result.Clean) {
			r.Fatalf("the run ended %q: %s", one.Outcome, one.Error.Message)
		}
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.results = append(r.results, told.Runs...)
}

func (r *trial) live(args []string, planned *kill, seen map[string]int) (stdout []byte, killed bool) {
	var output bytes.Buffer
	command := exec.Command(filepath.Join(bin, "twofold"), append([]string{"--json"}, args...)...)
	command.Dir, command.Stdout, command.Stderr = r.repo, &output, &r.log
	r.mutex.Lock()
	command.Env = slices.Concat(r.env, []string{
		"PATH=" + shimDir + ":" + bin, socketVariable + "=" + r.socket(), lifeVariable + "=" + strconv.Itoa(len(r.lives)),
		binVariable + "=" + bin, hooksVariable + "=" + shimDir,
	})
	err := command.Start()
	r.lives = append(r.lives, &life{process: command.Process, kill: planned, seen: seen})
	r.mutex.Unlock()
	must(r.T, err)
	hung := time.AfterFunc(5*time.Minute, func() { _ = command.Process.Signal(syscall.SIGQUIT) })
	defer hung.Stop()
	_ = command.Wait() // The result says how it ended.
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.lives[len(r.lives)-1].kill = nil
	return output.Bytes(), planned != nil && (!command.ProcessState.Exited() || command.ProcessState.ExitCode() == exitInterrupted)
}

func (r *trial) serve(listener net.Listener) {
	for {
		connection, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer connection.Close()
			var message arrival
			if json.NewDecoder(connection).Decode(&message) == nil {
				_ = json.NewEncoder(connection).Encode(r.meet(message))
			}
		}()
	}
}

// meet counts a boundary and kills there if that is the plan.
func (r *trial) meet(message arrival) (alive bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	number, _ := strconv.Atoi(message.Life)
	current, place := r.lives[number], message.Place
	if current.killed {
		return false
	}
	r.watchCall(message)
	if place == beforeCall+"review" && !r.userActed {
		r.userActed = true
		r.shell(r.meanwhile)
	}
	if place == beforeCall+"review" && r.team != nil && len(r.results) > 0 {
		r.team.interfere()
	}
	// Reading changes nothing, so it is a new boundary only if the state has changed.
	if saved := r.savedSince(); place == beforeReading && !saved {
		return true
	} else if place == beforeReading {
		place = "after saving the state"
	}
	current.seen[place]++
	current.seen[anywhere]++
	r.boundaries = append(r.boundaries, boundary{place, current.seen[place]})
	switch k := current.kill; {
	case k == nil || current.seen[k.at.place] != k.at.nth || k.at.place != place && k.at.place != anywhere:
	case k.delay == 0:
		r.strike(current)
	default:
		time.AfterFunc(k.delay, func() {
			r.mutex.Lock()
			defer r.mutex.Unlock()
			r.strike(current)
		})
	}
	return !current.killed
}

func (r *trial) savedSince() bool {
	before := r.lastSaved
	for _, path := range r.inRuns("state.json") {
		if info, err := os.Stat(path); err == nil {
			r.lastSaved = info.ModTime()
		}
	}
	return !before.Equal(r.lastSaved)
}

// strike stops the victims before it kills them, so that none sees another die.
func (r *trial) strike(l *life) {
	if *ctrlC {
		_ = l.process.Signal(os.Interrupt)
		return
	}
	if l.kill == nil || l.process.Signal(syscall.SIGSTOP) != nil {
		return
	}
	l.killed = true
	others := processesOf(l.process.Pid, l.kill.victims)
	for _, signal := range []syscall.Signal{syscall.SIGSTOP, syscall.SIGKILL} {
		for _, pid := range others {
			_ = syscall.Kill(-pid, signal) // Each of Twofold's children leads a process group.
		}
	}
	_ = l.process.Kill()
}

// processesOf returns those of Twofold's children that die with it.
func processesOf(twofold int, dying victims) []int {
	return processesWhere(func(pid string) bool {
		return dying != alone && strings.Contains(procFile(pid, "status"), fmt.Sprintf("\nPPid:\t%d\n", twofold)) &&
			(dying == everything || strings.Contains(procFile(pid, "cmdline"), "(guardian)"))
	})
}

// processes returns whatever still runs in this trial's world.
func (r *trial) processes() []int {
	return processesWhere(func(pid string) bool {
		return strings.Contains(procFile(pid, "environ"), socketVariable+"="+r.socket()+"\x00")
	})
}

func processesWhere(wanted func(pid string) bool) (pids []int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && wanted(entry.Name()) {
			pids = append(pids, pid)
		}
	}
	return pids
}

func procFile(pid, name string) string { return read(filepath.Join("/proc", pid, name)) }

// inRuns finds the files of that name or pattern in the runs' directories.
func (r *trial) inRuns(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(r.repo, ".git/twofold/runs/*", pattern))
	return paths
}

func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
