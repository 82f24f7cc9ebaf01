package bench

import (
	"fmt"
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

// passed makes a task whose change has 50 KB, and leaves it on its branch.
func passed(b *testing.B) *rig.World {
	world := changed(b, 50<<10)
	world.Script(fmt.Sprintf("[[on]]\nrole = 'code'\nrun = 'mv %s/file*.go .'\n", world.Repo))
	world.Twofold(result.Clean, "run", "Build it", "--planner", "never", "--no-merge")
	return world
}

func BenchmarkSmallRevision(b *testing.B) {
	report(b, "call-times", func() float64 {
		world := passed(b)
		world.Script(slowAgents)
		return callTimes(world, "revise", "Add one line")
	})
}

func BenchmarkRevisionPrompts(b *testing.B) {
	report(b, "%-of-round-1", func() float64 {
		world := passed(b)
		world.Script("")
		world.Twofold(result.Clean, "revise", "Add one line")
		return 100 * promptBytes(world, 2) / promptBytes(world, 1)
	})
}

func BenchmarkApproval(b *testing.B) {
	report(b, "more-calls", func() float64 {
		unasked := changed(b, 0).Twofold(result.Clean, "run", "Build it", "--planner", "always")
		world := changed(b, 0)
		world.Twofold(result.NeedsDecision, "run", "Build it", "--approve-plan")
		return float64(len(world.Twofold(result.Clean, "approve").Calls) - len(unasked.Calls))
	})
}
