package released

import (
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

// finishedStates are the runs for which `resume` only repeats the result.
var finishedStates = []state{
	{
		name:  "merged",
		reach: stopsAs(result.Clean, "run", "Build it"),
		next:  resume,
	},
	{
		name:   "forced",
		config: "qa_retries = 0",
		faults: []string{qaFails},
		reach: func(_ *testing.T, w *rig.World) {
			w.Twofold(result.QAFailed, "run", "Build it")
			w.Twofold(result.Forced, "merge", "--force")
		},
		next: resume,
		ends: result.Forced,
	},
	{
		name:   "findings",
		script: agreedAndDisputed,
		files:  mainFile,
		reach:  stopsAs(result.Findings, "review", "main.go", "--no-fix"),
		next:   resume,
		ends:   result.Findings,
	},
}
