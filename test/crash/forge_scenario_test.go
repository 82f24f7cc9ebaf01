//go:build linux

package crash

import (
	"twofold/internal/forge"
	"twofold/internal/result"
)

// forgeScenario is what a colleague does on the forge around a scenario's two commands, and what must be there in the end.
type forgeScenario struct {
	// first comes before the first command, and between before the second.
	first, between func(*team)
	secondArgs     []string
	// meanwhile, if set, comes when the second command's first review begins.
	meanwhile func(*team)
	// reviews counts Twofold's reviews, and comments what it says in the conversation.
	reviews, comments int
	// threads counts Twofold's comments in the one thread on each file.
	threads map[string]int
}

// The pull request of each scenario.
const (
	pullBranch = "feature"
	pullNumber = 1
)

// pullScenario opens a pull request and revises it. One of the colleague's commits is there before the revision, and one has to be merged.
var pullScenario = scenario{
	name: "pull", setUp: project, args: []string{"run", "Add a greeting", "--deliver", "pr", "--branch", pullBranch, "--planner", "never", "--quick"},
	agents: `
[[on]]
subtask = "revision-1"
write = {"greet.go" = "bonjour\n"}
[[on]]
role = "code"
write = {"greet.go" = "hello\n"}
`,
	calls: []string{"a code revision-1", "b review all 3"},
	files: map[string]string{"greet.go": "", "moved.go": ""},
	onForge: &forgeScenario{
		first: func(c *team) { c.push("main", "echo moved > moved.go") },
		between: func(c *team) {
			c.review("Nearly there.", forge.LineComment{File: "greet.go", Line: 1, Body: "Say bonjour."})
			c.push(pullBranch, "echo early > early.go")
		},
		secondArgs: []string{"revise", "--from-pr"},
		meanwhile:  func(c *team) { c.push(pullBranch, "echo late > late.go") },
		comments:   1,
		threads:    map[string]int{"greet.go": 1},
	},
}

// commentScenario posts a review of the colleague's pull request, and another once they have cured one issue.
// The first is too long for one body, and goes on in a comment.
var commentScenario = scenario{
	name: "comment", setUp: project + "\nseq 30 > left.go", args: commentArgs, outcome: result.Findings,
	agents: `
[[finding]]
title = "Race"
file = "left.go"
line = 1
[[finding]]
title = "Far from the change"
file = "left.go"
line = 25
count = 400
[[finding]]
title = "Leak"
file = "new.go"
line = 1
`,
	files: map[string]string{"new.go": ""},
	onForge: &forgeScenario{
		first: func(c *team) {
			c.push(pullBranch, "sed -i 1s/1/one/ left.go; echo new > new.go")
			c.openPull()
			c.push("main", "echo moved > moved.go")
		},
		between:    func(c *team) { c.push(pullBranch, "echo 'fixed: Leak' >> new.go") },
		secondArgs: commentArgs,
		reviews:    2,
		comments:   1,
		threads:    map[string]int{"left.go": 1, "new.go": 1},
	},
}

var commentArgs = []string{"review", "--pr", "1", "--comment", "--quick"}
