package bench

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"twofold/internal/protocol"
	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

// callTime is far shorter than a real call, so Twofold's own time weighs far more than it does in use.
const callTime = 3 * time.Second

var slowAgents = fmt.Sprintf("sleep = %q\n", callTime)

const oneFinding = "[[finding]]\ntitle = \"Off by one\"\n"

func timed(do func()) float64 {
	began := time.Now()
	do()
	return time.Since(began).Seconds()
}

func callTimes(world *rig.World, args ...string) float64 {
	return timed(func() { world.Twofold(result.Clean, args...) }) / callTime.Seconds()
}

func withSubtasks(b *testing.B, count int) *rig.World {
	world, script := changed(b, 0), slowAgents
	for number := range count {
		script += fmt.Sprintf("[[subtask]]\nid = \"part%d\"\n", number)
	}
	world.Script(script)
	return world
}

func BenchmarkTaskOfFourSubtasks(b *testing.B) {
	report(b, "call-times", func() float64 { return callTimes(withSubtasks(b, 4), "run", "Build four things") })
}

func BenchmarkCodingTwoSubtasks(b *testing.B) {
	// The phase lasts from the first coder's start to the first judge's, so it includes committing and the checks.
	coding := func(jobs string) float64 {
		calls := withSubtasks(b, 2).Twofold(result.Clean, "run", "Build two things", "--jobs", jobs).Calls
		first := func(roles ...protocol.Role) time.Time {
			return calls[slices.IndexFunc(calls, func(call result.Call) bool { return slices.Contains(roles, call.Role) })].Started
		}
		return first(protocol.RoleReview, protocol.RoleQA).Sub(first(protocol.RoleCode)).Seconds()
	}
	report(b, "%-of-one-job", func() float64 { return 100 * coding("4") / coding("1") })
}

func BenchmarkCleanReview(b *testing.B) {
	report(b, "call-times", func() float64 {
		world := changed(b, 50<<10)
		world.Script(slowAgents)
		return callTimes(world, "review")
	})
}

func BenchmarkReviewWithOneFix(b *testing.B) {
	report(b, "call-times", func() float64 {
		world := changed(b, 50<<10)
		world.Script(slowAgents + oneFinding)
		return callTimes(world, "review")
	})
}

func BenchmarkReviewAmong50000Files(b *testing.B) {
	files := map[string]string{}
	for number := range 50_000 {
		files[fmt.Sprintf("area%d/package%d/file%d.go", number/2500, number/50, number)] = fmt.Sprintf("package p\n\nconst Number = %d\n", number)
	}
	world := rig.NewWorld(b, bin, files)
	world.Git("gc", "--quiet")
	world.Git("status")
	world.Write("area0/package0/file0.go", "package p\n")
	plain, gitSeconds := filepath.Join(world.Work, "plain"), 0.0
	byGit := func() {
		world.Git("worktree", "add", "--quiet", "--detach", plain)
		world.Git("worktree", "remove", plain)
	}
	byGit() // A file system is slower at making files once it has just deleted as many.
	report(b, "x-git-worktree", func() float64 {
		seconds := timed(byGit)
		gitSeconds += seconds
		return timed(func() { world.Twofold(result.Clean, "review", "--fresh") }) / seconds
	})
	b.ReportMetric(gitSeconds/float64(b.N), "git-seconds")
}
