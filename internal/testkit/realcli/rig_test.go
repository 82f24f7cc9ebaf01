//go:build clis

package realcli_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/adapters"
	"twofold/internal/calls"
	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/proc"
	"twofold/internal/protocol"
	"twofold/internal/testkit/modelserver"
	"twofold/internal/testkit/realcli"
)

const (
	cleanReview = `{"findings":[],"fixes":[]}`
	passedQA    = `{"status":"PASS","issues":[],"summary":"fine"}`
	doneWork    = `{"status":"done","summary":"fine"}`
)

// testRig is a user's repository with one worktree, and an agent to call in it.
type testRig struct {
	*realcli.Env
	t       *testing.T
	server  *modelserver.Server
	handler modelserver.Handler
	log     *proc.Tail

	settings                         config.Agent
	sandbox                          bool
	network                          []config.Host
	checkout, worktree, cache, skill string
}

func forAll(t *testing.T, test func(t *testing.T, rig *testRig)) { forEach(t, config.CLIKinds, test) }

// forSandboxed is for the CLIs that can confine a shell.
func forSandboxed(t *testing.T, test func(t *testing.T, rig *testRig)) {
	forEach(t, []config.AgentKind{config.KindClaude, config.KindCodex}, test)
}

func forEach(t *testing.T, kinds []config.AgentKind, test func(t *testing.T, rig *testRig)) {
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) { test(t, newRig(t, kind)) })
	}
}

func (rig *testRig) is(kind config.AgentKind) bool { return rig.settings.Kind == kind }

func newRig(t *testing.T, kind config.AgentKind) *testRig {
	rig := &testRig{t: t, log: proc.NewTail(1 << 20), sandbox: true, settings: config.Agent{Kind: kind, Command: []string{string(kind)}}}
	rig.server = modelserver.Start(t, func(r *modelserver.Request) modelserver.Reply { return rig.handler(r) })
	rig.Env = realcli.New(t, rig.server)
	rig.checkout, rig.worktree, rig.cache, rig.skill = rig.path("checkout"), rig.path("wörk tree.1"), rig.path("cache"), rig.path("skill [1]")
	rig.write(rig.checkout, "a.txt", "first line\n")
	rig.write(rig.cache, "kept", "")
	rig.write(rig.skill, "SKILL.md", "how to mend things\n")
	rig.Git(rig.checkout, "init", "-q")
	rig.Git(rig.checkout, "add", ".")
	rig.Git(rig.checkout, "commit", "-qm", "first")
	rig.Git(rig.checkout, "worktree", "add", "-q", "-b", "work", rig.worktree)
	rig.Git(rig.worktree, "commit", "-qm", "second", "--allow-empty")
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("tool results: %q\nlog:\n%s", rig.results(), rig.log)
		}
	})
	return rig
}

func (rig *testRig) path(name string) string { return filepath.Join(rig.Root, name) }

func (rig *testRig) write(dir, name, content string) {
	rig.t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		rig.t.Fatal(err)
	}
}

// breakSandbox has bubblewrap fail as it does without user namespaces. Codex asks for its help first.
func (rig *testRig) breakSandbox() {
	needBubblewrap(rig.t)
	if intact, err := os.Readlink(filepath.Join(rig.Bin, "bwrap")); err == nil {
		rig.Uninstall("bwrap")
		rig.write(rig.Bin, "bwrap", `#!/bin/sh
case "$1" in --help|--version) exec `+intact+` "$1"; esac
echo "bwrap: No permissions to create a new namespace" >&2; exit 1`)
	}
}

func (rig *testRig) script(replies ...modelserver.Reply) {
	rig.handler = modelserver.Script(replies...)
}

func (rig *testRig) agent() agent.Agent {
	rig.Enter()
	name := string(rig.settings.Kind)
	return adapters.For(config.Config{Agents: map[string]config.Agent{name: rig.settings}, Sandbox: rig.sandbox})[name]
}

// repository takes the checkout's main branch for the base.
func (rig *testRig) repository() agent.Repository {
	rig.Enter()
	repo, err := git.Open(rig.t.Context(), rig.checkout)
	if err != nil {
		rig.t.Fatal(err)
	}
	return calls.RepositoryOf(repo, git.ID(rig.Git(rig.checkout, "rev-parse", "main")))
}

// commit puts a file on the base.
func (rig *testRig) commit(name, content string) {
	rig.write(rig.checkout, name, content)
	rig.Git(rig.checkout, "add", "--force", name)
	rig.Git(rig.checkout, "commit", "-qm", "more")
}

// ignore puts a file in the checkout that only the user can have written.
func (rig *testRig) ignore(name, content string) {
	rig.write(rig.checkout, name, content)
	rig.write(rig.checkout, ".git/info/exclude", "/"+name+"\n")
}

func (rig *testRig) inspect(access agent.Access) agent.Health {
	return rig.agent().Inspect(rig.t.Context(), access, rig.repository())
}

func (rig *testRig) request(access agent.Access) agent.Request {
	scratch, err := os.MkdirTemp(rig.Root, "scratch")
	if err != nil {
		rig.t.Fatal(err)
	}
	roles := map[agent.Access]protocol.Role{agent.Read: protocol.RoleReview, agent.Run: protocol.RoleQA, agent.Write: protocol.RoleCode}
	return agent.Request{
		Role: roles[access], Access: access, Dir: rig.worktree, Prompt: "Do the job.", Scratch: scratch, Log: rig.log,
		Repository: rig.repository(), Network: rig.network,
		Cache: agent.Cache{Dir: rig.cache, Env: []string{"BUILD_CACHE=" + rig.cache}}, ReadDirs: []string{rig.skill},
	}
}

// call is bounded, since another version of a CLI may sit out a pause that the pinned one reports.
func (rig *testRig) call(access agent.Access) (agent.Response, error) {
	ctx, cancel := context.WithTimeout(rig.t.Context(), 3*time.Minute)
	defer cancel()
	return rig.agent().Call(ctx, rig.request(access))
}

// finish makes a call that goes through the steps and must then return its answer.
func (rig *testRig) finish(access agent.Access, steps ...modelserver.Reply) {
	rig.t.Helper()
	answer := map[agent.Access]string{agent.Read: cleanReview, agent.Run: passedQA, agent.Write: doneWork}[access]
	rig.script(append(steps, modelserver.AnswerJSON(answer))...)
	rig.wantAnswer(rig.t.Context(), rig.request(access), answer)
}

func (rig *testRig) wantAnswer(ctx context.Context, request agent.Request, answer string) agent.Response {
	rig.t.Helper()
	response, err := rig.agent().Call(ctx, request)
	if err != nil || string(response.Answer) != answer {
		rig.t.Fatalf("got %q, %v; want %s", response.Answer, err, answer)
	}
	return response
}

// results are those of the latest request.
func (rig *testRig) results() []string {
	requests := rig.server.Requests()
	if len(requests) == 0 {
		return nil
	}
	return requests[len(requests)-1].Results
}

func (rig *testRig) wantResult(step int, want string) {
	rig.t.Helper()
	if results := rig.results(); step >= len(results) || !strings.Contains(results[step], want) {
		rig.t.Errorf("the result of step %d lacks %q", step, want)
	}
}

func (rig *testRig) wantNoResult(unwanted string) {
	rig.t.Helper()
	for step, result := range rig.results() {
		if strings.Contains(result, unwanted) {
			rig.t.Errorf("the result of step %d holds %q", step, unwanted)
		}
	}
}

func (rig *testRig) wantStatus(dir, want string) {
	rig.t.Helper()
	if got := rig.Git(dir, "status", "--porcelain", "--ignored"); got != want {
		rig.t.Errorf("git status in %s is %q, want %q", dir, got, want)
	}
}

func (rig *testRig) wantAbsent(paths ...string) {
	rig.t.Helper()
	for _, path := range paths {
		if _, err := os.Lstat(path); err == nil {
			rig.t.Errorf("%s exists", path)
		}
	}
}

func wantFailure(t *testing.T, err error, class agent.Class, kind fault.Kind) agent.Error {
	t.Helper()
	failure, ok := errors.AsType[*agent.Error](err)
	if !ok || failure.Class != class || failure.Fault.Kind != kind || failure.Fault.Cure == "" {
		t.Fatalf("got %v (%+v), want class %d and kind %s with a cure", err, failure, class, kind)
	}
	return *failure
}

func needBubblewrap(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux uses bubblewrap")
	}
}
