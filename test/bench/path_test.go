package bench

import (
	"fmt"
	"testing"

	"twofold/internal/testkit/rig"
)

// commandTime is how long setup takes, and the checks too.
const commandTime = 2 * callTime

func withSlowCommands(world *rig.World) *rig.World {
	sleep := fmt.Sprintf("sleep %.0f", commandTime.Seconds())
	install := sleep + " && mkdir node_modules && touch node_modules/dep.js"
	world.Write(".twofold.toml", fmt.Sprintf("setup = [%q]\nchecks = [%q]\n", install, sleep))
	world.Write(".gitignore", "node_modules/\n")
	world.Git("add", ".twofold.toml", ".gitignore")
	world.Git("commit", "--quiet", "--message", "Slow the commands down")
	return world
}

// The planner works beside setup, and the base is checked beside the coders and the change's checks.
func BenchmarkSlowCommandsWithFourSubtasks(b *testing.B) {
	const setupCodeCheckJudge = commandTime + callTime + commandTime + callTime
	report(b, "x-floor", func() float64 {
		world := withSlowCommands(withSubtasks(b, 4))
		return callTimes(world, "run", "Build four things") * callTime.Seconds() / setupCodeCheckJudge.Seconds()
	})
}

// The first round's review and examination run beside setup.
func BenchmarkSlowCommandsWithOneFix(b *testing.B) {
	const setupFixCheckReview = commandTime + callTime + commandTime + callTime
	report(b, "x-floor", func() float64 {
		world := withSlowCommands(changed(b, 50<<10))
		world.Script(slowAgents + oneFinding)
		return callTimes(world, "review") * callTime.Seconds() / setupFixCheckReview.Seconds()
	})
}
