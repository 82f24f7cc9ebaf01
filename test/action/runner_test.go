// Package action runs the steps of action.yml as GitHub's runner would, on a local pull request and with fake agents.
package action

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"twofold/internal/testkit/rig"
)

var bin string

func TestMain(m *testing.M) { os.Exit(rig.MainInMemory(&bin, m.Run)) }

type step struct {
	ID, If, Uses, Run string
	Env, With         map[string]string
}

type definition struct {
	Inputs  map[string]struct{ Default string }
	Outputs map[string]struct{ Value string }
	Runs    struct{ Steps []step }
}

// job is one job on a runner of its own.
type job struct {
	t *testing.T
	// tools comes first on the PATH.
	root, work, origin, workspace, tools string
	env                                  []string
	// pullNumber is empty for an event of another kind.
	pullNumber string
}

// ending is what a workflow sees of the action.
type ending struct {
	passed                 bool
	log, summary, uploaded string
	outputs                map[string]string
}

func newJob(t *testing.T) *job {
	t.Parallel()
	j := &job{t: t, work: filepath.Join(t.TempDir(), "a job"), pullNumber: "1"}
	j.origin, j.workspace, j.tools = j.path("origin"), j.path("workspace"), j.path("tools")
	var err error
	j.root, err = filepath.Abs("../..")
	j.must(err)
	j.env, err = rig.Env(bin, j.work)
	j.must(err)
	j.env = append(j.env, "PATH="+j.tools+":"+bin, "CI=true", "RUNNER_TEMP="+j.path("tmp"), "GITHUB_ACTION_PATH="+j.root, "GITHUB_BASE_REF=main")
	// One test builds in earnest. For the rest, the action finds the rig's Twofold on the PATH.
	j.standIn("go", "")
	return j
}

func (j *job) must(err error) {
	j.t.Helper()
	if err != nil {
		j.t.Fatal(err)
	}
}

func (j *job) path(name string) string { return filepath.Join(j.work, name) }

func (j *job) write(path, content string) {
	j.t.Helper()
	j.must(os.MkdirAll(filepath.Dir(path), 0o777))
	j.must(os.WriteFile(path, []byte(content), 0o666))
}

// read gives nothing for a file that is not there.
func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

// standIn has a shell write the program: a file that this process held open could be busy in a parallel test's fork.
func (j *job) standIn(program, script string) {
	j.t.Helper()
	j.must(os.MkdirAll(j.tools, 0o777))
	j.run(j.tools, "sh", "-c", `printf '#!/bin/sh\n%s\n' "$2" >"$1" && chmod +x "$1"`, "sh", program, script)
}

func (j *job) command(dir, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(j.t.Context(), filepath.Join(bin, program), args...)
	cmd.Dir, cmd.Env = dir, j.env
	return cmd
}

func (j *job) run(dir, program string, args ...string) {
	j.t.Helper()
	if output, err := j.command(dir, program, args...).CombinedOutput(); err != nil {
		j.t.Fatalf("%s %v: %v\n%s", program, args, err, output)
	}
}

func (j *job) commit(files map[string]string) {
	j.t.Helper()
	for name, content := range files {
		j.write(filepath.Join(j.origin, name), content)
	}
	j.run(j.origin, "git", "add", "--all")
	j.run(j.origin, "git", "commit", "--quiet", "--allow-empty", "--message", "Change")
}

// openPullRequest makes a branch that main has since moved on from, and the merge commit that GitHub keeps for it.
func (j *job) openPullRequest(base, change map[string]string) {
	j.t.Helper()
	j.run(j.work, "git", "init", "--quiet", j.origin)
	j.commit(base)
	j.run(j.origin, "git", "switch", "--quiet", "--create", "feature")
	j.commit(change)
	j.run(j.origin, "git", "switch", "--quiet", "main")
	j.commit(map[string]string{"later.go": "package later\n"})
	j.run(j.origin, "git", "switch", "--quiet", "--detach")
	j.run(j.origin, "git", "merge", "--quiet", "--no-ff", "--no-edit", "feature")
	j.run(j.origin, "git", "update-ref", "refs/pull/1/merge", "HEAD")
}

// The last arguments of the fetch that actions/checkout makes, by default and with fetch-depth: 0.
const (
	shallow     = "--depth=1"
	withHistory = "+refs/heads/*:refs/remotes/origin/*"
)

func (j *job) checkOut(how string) {
	j.t.Helper()
	j.run(j.work, "git", "init", "--quiet", j.workspace)
	j.run(j.workspace, "git", "remote", "add", "origin", j.origin)
	j.run(j.workspace, "git", "fetch", "--quiet", "origin", "+refs/pull/1/merge:refs/remotes/pull/1/merge", how)
	j.run(j.workspace, "git", "checkout", "--quiet", "refs/remotes/pull/1/merge")
}

func (j *job) definition() (action definition) {
	j.t.Helper()
	j.must(yaml.Unmarshal([]byte(read(filepath.Join(j.root, "action.yml"))), &action))
	return action
}

// values holds what expressions can name, such as inputs.base.
type values map[string]string

var expression = regexp.MustCompile(`\$\{\{ (.*?) }}`)

func (v values) expand(template string) string {
	return expression.ReplaceAllStringFunc(template, func(found string) string { return v.of(expression.FindStringSubmatch(found)[1]) })
}

var choice = regexp.MustCompile(`^(.*) && (\S+) \|\| ''$`)

// of evaluates a name, or one that is given only on a condition.
func (v values) of(term string) string {
	parts := choice.FindStringSubmatch(term)
	switch {
	case parts == nil:
		return v[term]
	case v.allow(parts[1], true):
		return v[parts[2]]
	}
	return ""
}

var comparison = regexp.MustCompile(`^(\S+) (==|!=) '(.*)'$`)

// allow knows as much of `if` as the action uses. Without a status function, a step needs all before it to have passed.
func (v values) allow(condition string, passed bool) bool {
	if condition == "" {
		return passed
	}
	holds := true
	for term := range strings.SplitSeq(expression.ReplaceAllString(condition, "$1"), " && ") {
		if parts := comparison.FindStringSubmatch(term); parts != nil {
			holds = holds && (v[parts[1]] == parts[3]) == (parts[2] == "==")
		} else if term == "!cancelled()" {
			passed = true
		} else {
			panic(fmt.Sprintf("the runner cannot evaluate %q", term))
		}
	}
	return holds && passed
}

const jobToken = "dummy-job-token"

// use runs the action. Unless inputs says otherwise, it uploads SARIF and installs no CLI.
func (j *job) use(inputs map[string]string) ending {
	j.t.Helper()
	action := j.definition()
	known := values{"github.token": jobToken, "github.event.pull_request.number": j.pullNumber}
	given := map[string]string{"install-clis": "false", "upload-sarif": "true"}
	maps.Copy(given, inputs)
	for name, input := range action.Inputs {
		known["inputs."+name] = input.Default
	}
	for name, value := range given {
		if _, declared := action.Inputs[name]; !declared {
			j.t.Fatalf("the action has no input %s", name)
		}
		known["inputs."+name] = value
	}
	end := ending{passed: true, outputs: map[string]string{}}
	for _, one := range action.Runs.Steps {
		switch {
		case !known.allow(one.If, end.passed):
		case one.Run != "":
			j.runStep(one, known, &end)
		case strings.Contains(one.Uses, "upload-sarif"):
			sarif, err := os.ReadFile(known.expand(one.With["sarif_file"]))
			j.must(err)
			end.uploaded = string(sarif)
		}
	}
	for name, output := range action.Outputs {
		end.outputs[name] = known.expand(output.Value)
	}
	j.t.Log(end.log)
	return end
}

func (j *job) runStep(one step, known values, end *ending) {
	files := j.t.TempDir()
	outputs, summary := filepath.Join(files, "outputs"), filepath.Join(files, "summary")
	cmd := j.command(j.workspace, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", known.expand(one.Run))
	cmd.Env = append([]string{"GITHUB_OUTPUT=" + outputs, "GITHUB_STEP_SUMMARY=" + summary}, cmd.Env...)
	for name, value := range one.Env {
		cmd.Env = append(cmd.Env, name+"="+known.expand(value))
	}
	log, err := cmd.CombinedOutput()
	end.passed, end.log, end.summary = end.passed && err == nil, end.log+string(log), end.summary+read(summary)
	for line := range strings.Lines(read(outputs)) {
		name, value, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		known["steps."+one.ID+".outputs."+name] = value
	}
}
