package bench

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

const (
	eachToItsOwnFile = "[[on]]\nrole = 'code'\nrun = 'echo done > $FAKE_TASK.go'\n"
	allToOneFile     = `on = [
	{ role = "code", run = "echo $FAKE_TASK >> CHANGES" },
	{ reason = "conflict", run = "grep -v '^[<=>|]' CHANGES > both; mv both CHANGES" },
]`
)

// countingChecks makes a repository whose one check adds a line to a log.
func countingChecks(b *testing.B, script string) *rig.World {
	world := rig.NewWorld(b, bin, map[string]string{".twofold.toml": `checks = ["echo ran >> $FAKE_DIR/checks.log"]`, "CHANGES": "start\n"})
	world.Script(script)
	return world
}

// reportCounts gives the means of what some tasks have cost. work makes a world and does them.
func reportCounts(b *testing.B, work func() *rig.World) {
	totals := map[string]int{}
	for b.Loop() {
		world := work()
		totals["checks"] += strings.Count(world.Read("../checks.log"), "\n")
		totals["merge-commits"] += len(strings.Fields(world.Git("rev-list", "--merges", "main")))
		totals["conflict-fixes"] += strings.Count(world.Read("../calls.log"), "conflict")
	}
	for unit, total := range totals {
		b.ReportMetric(float64(total)/float64(b.N), unit)
	}
	b.ReportMetric(0, "ns/op")
}

func runAtOnce(b *testing.B, world *rig.World, count int) *rig.World {
	var group sync.WaitGroup
	for number := range count {
		group.Go(func() {
			if output, err := world.Command("twofold", "run", fmt.Sprint("task", number)).CombinedOutput(); err != nil {
				b.Errorf("%v\n%s", err, output)
			}
		})
	}
	group.Wait()
	return world
}

func BenchmarkQueueOfTen(b *testing.B) {
	for _, parallel := range []string{"2", "10"} {
		b.Run(parallel+"-at-a-time", func(b *testing.B) {
			reportCounts(b, func() *rig.World {
				world := countingChecks(b, slowAgents+eachToItsOwnFile)
				world.Queue(result.ExitOK, append(world.TaskFiles(10), "--parallel", parallel)...)
				return world
			})
		})
	}
}

func BenchmarkEightSeparateRuns(b *testing.B) {
	reportCounts(b, func() *rig.World { return runAtOnce(b, countingChecks(b, slowAgents+eachToItsOwnFile), 8) })
}

func BenchmarkSixRunsThatAddToOneFile(b *testing.B) {
	reportCounts(b, func() *rig.World { return runAtOnce(b, countingChecks(b, slowAgents+allToOneFile), 6) })
}

// The agents answer at once, so that all the time is Twofold's own and git's.
func BenchmarkQueueOfAHundred(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("it reads /proc")
	}
	peak := 0.0
	seconds := func(tasks int) float64 {
		world := countingChecks(b, eachToItsOwnFile)
		args := append([]string{"queue"}, world.TaskFiles(tasks)...)
		return timed(func() { peak = max(peak, peakMegabytes(b, world, args...)) })
	}
	report(b, "x-queue-of-ten", func() float64 { return seconds(100) / seconds(10) })
	b.ReportMetric(peak, "MB")
}
