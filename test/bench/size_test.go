package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"testing"
	"time"

	"twofold/internal/result"
	"twofold/internal/testkit/rig"
)

func BenchmarkPeakMemory(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("it reads /proc")
	}
	for _, load := range []struct{ kilobytes, findings int }{{50, 10}, {500, 100}, {5000, 1000}} {
		b.Run(fmt.Sprintf("%dKB-%d-findings", load.kilobytes, load.findings), func(b *testing.B) {
			report(b, "MB", func() float64 {
				world := changed(b, load.kilobytes<<10)
				world.Script(fmt.Sprintf("%scount = %d\nfile = \"file0.go\"\nonly_if_shown = true\n", oneFinding, load.findings))
				return peakMegabytes(b, world, "review")
			})
		})
	}
}

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMegabytes watches the process itself: the usage that wait reports would include git's and the agents'.
func peakMegabytes(b *testing.B, world *rig.World, args ...string) (peak float64) {
	command := world.Command("twofold", append(args, "--json")...)
	if err := command.Start(); err != nil {
		b.Fatal(err)
	}
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	for {
		select {
		case err := <-ended:
			if err != nil {
				b.Fatal(err)
			}
			return peak
		case <-time.After(time.Millisecond):
		}
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", command.Process.Pid))
		if mark := highWaterMark.FindSubmatch(status); mark != nil {
			kibibytes, _ := strconv.ParseFloat(string(mark[1]), 64)
			peak = max(peak, kibibytes*1024/1e6)
		}
	}
}

func BenchmarkSecondRoundPrompts(b *testing.B) {
	report(b, "%-of-round-1", func() float64 {
		world := changed(b, 50<<10)
		world.Script(oneFinding)
		world.Twofold(result.Clean, "review")
		return 100 * promptBytes(world, 2) / promptBytes(world, 1)
	})
}

// promptBytes adds up a round's review prompts.
func promptBytes(world *rig.World, round int) (total float64) {
	prompts, _ := filepath.Glob(fmt.Sprintf("%s/requests/*-review-*-%d.txt", world.Work, round))
	for _, prompt := range prompts {
		total += float64(len(world.Read("../requests/" + filepath.Base(prompt))))
	}
	return total
}

func BenchmarkOneMoreLine(b *testing.B) {
	report(b, "%-of-first-review", func() float64 {
		world := changed(b, 50<<10)
		world.Twofold(result.Clean, "review")
		first := promptBytes(world, 1)
		world.Write("file0.go", world.Read("file0.go")+"// One more line.\n")
		world.Twofold(result.Clean, "review")
		return 100 * promptBytes(world, 1) / first
	})
}
