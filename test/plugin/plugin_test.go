package plugin

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/skill"
	"twofold/internal/testkit/modelserver"
)

// held keeps a call, and so its run, going until the test lets it end.
const held = `until rm "$FAKE_DIR/release" 2>/dev/null || ! test -d "$FAKE_DIR"; do sleep 0.05; done`

const heldReviewer = `
[[on]]
agent = "b"
role = "review"
run = '` + held + "'\n"

// shellText would change, or do harm, if a shell read it.
const shellText = "Keep \"$HOME\", it's `touch ran` and $(touch ran)"

func (c *chat) readGuide() {
	c.t.Helper()
	guide := c.find("`(/[^`]+/following-a-run.md)`", c.heard.Text)
	c.wantIn(c.call(modelserver.ReadFile(guide)), "# Following a Twofold run")
}

func (c *chat) outputFile(started string) string {
	c.t.Helper()
	return c.find(`(/\S+\.output)`, started)
}

// runID reads the first line of a run that has begun.
func (c *chat) runID(outputFile string) string {
	c.t.Helper()
	c.awaitFile("calls.log")
	return c.find(`^\s*1\srun (\S+): `, c.call(modelserver.ReadFile(outputFile)))
}

// finish ends the model's turn while the run goes on, and returns the output once Claude Code says that it is over.
func (c *chat) finish(outputFile string) string {
	c.t.Helper()
	c.endTurn()
	c.write("release", "")
	c.listen()
	return c.call(modelserver.ReadFile(outputFile))
}

func TestCrossReviewPutsADisagreementToTheUser(t *testing.T) {
	t.Parallel()
	c := newChat(t)
	c.write("repo/main.go", "package main\n\nvar counter int\n")
	c.write("agent.toml", "[[finding]]\ntitle = 'Races on the counter'\nline = 3\nverdict = 'refute'\n"+heldReviewer)
	c.open("Bash", "Edit(/"+c.Root+"/tmp/**)")

	c.userSays("/twofold:cross-review what I have just written")
	c.wantIn(c.heard.Text, "<request>\nwhat I have just written\n</request>")
	c.readGuide()
	output := c.outputFile(c.follow("twofold review --json"))
	run := c.runID(output)
	c.wantIn(c.follow("twofold show RUN --json", "RUN", run), `"outcome": "running"`)
	c.wantIn(c.finish(output), `"outcome": "needs-decision"`)
	c.wantIn(c.follow("twofold decide RUN --json", "RUN", run), `"questions": [`, `"stance": "refute"`, `"stance": "maintain"`, "var counter int")
	c.endTurn()

	c.userSays(shellText)
	file := filepath.Join(c.Root, "tmp", "instruction.md")
	c.call(modelserver.WriteFile(file, shellText))
	c.wantIn(c.follow(`twofold decide RUN ISSUE --instruct-file FILE --json`, "RUN", run, "ISSUE", "1", "FILE", file), `"questions": []`)
	c.wantIn(c.finish(c.outputFile(c.follow("twofold resume RUN --json", "RUN", run))), `"outcome": "clean"`)
	c.wantIn(c.read("repo/main.go"), "fixed: Races on the counter "+shellText)
}

func TestTaskArrivesUnchangedAndIsMerged(t *testing.T) {
	t.Parallel()
	c := newChat(t)
	c.write("agent.toml", heldReviewer)
	c.open("Bash(mktemp -d)", "Edit(/"+c.Root+"/tmp/**)")

	c.userSays("/twofold:task " + shellText)
	c.readGuide()
	task := c.find(`(?s)<request>\n(.*)\n</request>`, c.heard.Text)
	file := filepath.Join(c.find(`(/\S+)`, c.follow("mktemp -d")), "task.md")
	c.call(modelserver.WriteFile(file, task))
	output := c.outputFile(c.follow("twofold run --json --file FILE", "FILE", file))
	// The skill approves looking, and nothing that decides or loses work.
	c.wantIn(c.follow("twofold show RUN --json", "RUN", c.runID(output)), `"outcome": "running"`)
	for _, command := range []string{"twofold decide 1 --dismiss", "twofold merge --force", "twofold discard 3fa9", "twofold approve", "twofold revise more"} {
		c.wantIn(c.call(modelserver.Shell(command)), "denied")
	}
	c.wantIn(c.finish(output), `"outcome": "clean"`, `"merged": true`)

	var asked protocol.CommandRequest
	c.must(json.Unmarshal([]byte(c.read("requests/a-qa.json")), &asked))
	if asked.Input.Task != shellText {
		t.Errorf("QA was given the task %q, want %q", asked.Input.Task, shellText)
	}
}

func TestAPlanIsApprovedACoderAnsweredAndAnIssueFixed(t *testing.T) {
	t.Parallel()
	c := newChat(t)
	c.write("agent.toml", strings.ReplaceAll(`finding = [{ title = "Spelling", severity = "minor", line = 1 }]
on = [
  { role = "plan", questions = ["Which currency?"], run = 'HELD' },
  { role = "code", times = 1, status = "blocked", summary = "Is it net?", run = 'HELD' },
  { role = "code", run = 'HELD; echo prices > prices.go' },
  { role = "fix", run = 'HELD; echo spelt >> prices.go' },
]`, "HELD", held))
	c.open("Read", "Edit(/"+c.Root+"/tmp/**)")
	file := filepath.Join(c.Root, "tmp", "task.md")

	c.userSays("/twofold:task Add prices, and show me the plan first")
	c.wantIn(c.heard.Text, "`--approve-plan`")
	c.readGuide()
	c.call(modelserver.WriteFile(file, "Add prices"))
	stopped := c.finish(c.outputFile(c.follow("twofold run --json --file FILE", "FILE", file+" --approve-plan")))
	run := c.find(`"id": "(\S+)"`, stopped)
	c.wantIn(c.call(modelserver.ReadFile(c.find(`"plan_file": "(\S+)"`, stopped))), "Which currency?")
	c.endTurn()

	c.userSays("Approved")
	c.wantIn(c.finish(c.outputFile(c.follow("twofold approve RUN --json", "RUN", run))), `"kind": "blocked"`, `"question": "Is it net?"`)
	c.endTurn()

	c.userSays(shellText)
	file = filepath.Join(c.Root, "tmp", "answer.md")
	c.call(modelserver.WriteFile(file, shellText))
	c.wantIn(c.finish(c.outputFile(c.follow("twofold revise RUN --json --file FILE", "RUN", run, "FILE", file))), `"merged": true`)
	c.wantIn(c.read("requests/a-qa.txt"), shellText)
	c.endTurn()

	c.userSays("Fix the spelling too")
	c.wantIn(c.finish(c.outputFile(c.follow("twofold revise RUN --json --fix ISSUE", "RUN", run, "ISSUE", "1"))), `"follows": "`+run, `"state": "fixed"`)
}

func TestPluginIsValidAndNeverGuidesAFixer(t *testing.T) {
	t.Parallel()
	c := newChat(t)
	c.claude("plugin", "validate", "--strict", c.source)
	c.claude("plugin", "validate", "--strict", filepath.Join(c.source, "plugin"))

	// Copied into a project, a skill is also matched by its description.
	c.must(os.CopyFS(filepath.Join(c.repo, ".claude/skills"), os.DirFS(filepath.Join(c.source, "plugin/skills"))))
	skills, warnings := skill.Discover(skill.Places{Checkout: c.repo, ClaudeHome: filepath.Join(c.Home, ".claude")})
	var names []string
	for _, one := range skills {
		names = append(names, one.Name)
	}
	if !slices.Equal(names, []string{"cross-review", "task", "twofold:cross-review", "twofold:task"}) || len(warnings) > 0 {
		t.Fatalf("found %v, with the warnings %v", names, warnings)
	}
	for _, kind := range protocol.TargetTypes {
		if chosen, why, ok := skill.Choose(skills, kind); ok {
			t.Errorf("%s would guide fixes to %s: %s", chosen.Name, kind, why)
		}
	}
}

func TestGuideHandlesEveryOutcome(t *testing.T) {
	guide, err := os.ReadFile("../../plugin/following-a-run.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, outcome := range []result.Outcome{
		result.Running, result.Clean, result.Findings, result.Forced, result.NeedsDecision, result.NoSkill,
		result.Budget, result.MergeConflict, result.MaxRounds, result.QAFailed, result.Failed, result.Interrupted,
	} {
		if !strings.Contains(string(guide), "\n| `"+string(outcome)+"` |") {
			t.Errorf("the guide has no row for %s", outcome)
		}
	}
}

func TestGuideLeavesPublishingAndTrustToTheUser(t *testing.T) {
	guide, err := os.ReadFile("../../plugin/following-a-run.md")
	if err != nil {
		t.Fatal(err)
	}
	rules, _, _ := strings.Cut(string(guide), "## Starting and waiting")
	for _, flag := range []string{"--deliver pr", "--comment", "--from-pr", "--trust LOGIN"} {
		if !strings.Contains(rules, "`"+flag+"`") {
			t.Errorf("the guide has no rule for %s", flag)
		}
	}
}
