package released

import (
	"strings"
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

const memoryFile = ".git/twofold/memory.md"

// everyKindOfMemory leaves a memory with a task, a QA failure, a review's catch, a decision and the user's notes.
var everyKindOfMemory = state{
	name:   "memory",
	script: agreedAndDisputed,
	faults: []string{`{ role = "qa", times = 1, status = "FAIL", issues = ["The header is missing"] }`},
	reach: func(t *testing.T, w *rig.World) {
		w.Twofold(result.NeedsDecision, "run", "Build the refund export")
		output(t, w, "twofold", "decide", "2", "--dismiss")
		w.Twofold(result.Clean, "resume")
		w.Write(memoryFile, w.Read(memoryFile)+"\n## My notes\n- Amounts are whole cents.\n- Keep this free of I/O. (files: one.go)\n")
	},
}

func TestStoredMemoryReachesANewRunAndOutlastsIt(t *testing.T) {
	t.Parallel()
	stored := open(t, everyKindOfMemory)
	stored.checkReports(t)
	before := stored.Read(memoryFile)

	stored.Script(`subtask = [{ id = "two", files = ["one.go"] }]`)
	stored.Twofold(result.Clean, "run", "Speed up the refund export in one.go", "--planner", "always")

	lessons := []string{"Build the refund export", "The header is missing", "Off by one", "No limit", "whole cents", "free of I/O"}
	checkHolds(t, "the planner's prompt", stored.Read("../requests/a-plan.txt"), lessons...)
	checkHolds(t, "the memory file", stored.Read(memoryFile), append(strings.Split(before, "\n"), "Speed up")...)
}
