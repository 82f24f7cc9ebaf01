// Package bench measures the built binary. docs/performance.md has the goals, the method and the results.
package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"twofold/internal/testkit/rig"
)

var bin string

func TestMain(m *testing.M) { os.Exit(rig.Main(&bin, m.Run)) }

// changed makes a repository with checks, and an uncommitted change whose diff has about this many bytes.
func changed(b *testing.B, diffBytes int) *rig.World {
	world := rig.NewWorld(b, bin, map[string]string{".twofold.toml": `checks = ["true"]`})
	for file, written := 0, 0; written < diffBytes; file++ {
		var source strings.Builder
		for line := 0; line < 100 && written+source.Len() < diffBytes; line++ {
			fmt.Fprintf(&source, "var value%d_%d = compute(%d, \"some argument\")\n", file, line, line)
		}
		world.Write(fmt.Sprintf("file%d.go", file), source.String())
		written += source.Len()
	}
	return world
}

// report runs measure once for each iteration, and reports the mean of what it returns.
func report(b *testing.B, unit string, measure func() float64) {
	total := 0.0
	for b.Loop() {
		total += measure()
	}
	b.ReportMetric(total/float64(b.N), unit)
	b.ReportMetric(0, "ns/op") // It would be mostly set-up.
}
