package report

import (
	"slices"
	"time"

	"twofold/internal/result"
)

// longestGap is the most that a stretch with no call takes up, or a night spent waiting
// for a decision would squeeze every bar to nothing.
const longestGap = 20 * time.Second

// bar is one call on the timeline. Left and Width are percentages.
type bar struct {
	result.Call
	Left, Width float64
	Time        string
}

func timeline(run result.Result) []bar {
	calls := slices.SortedStableFunc(slices.Values(run.Calls), func(a, b result.Call) int { return a.Started.Compare(b.Started) })
	if len(calls) == 0 {
		return nil
	}
	var bars []bar
	origin, busyUntil := calls[0].Started, calls[0].Started
	for _, call := range calls {
		if gap := call.Started.Sub(busyUntil); gap > longestGap {
			origin = origin.Add(gap - longestGap)
		}
		ended := call.Ended
		if ended.IsZero() && run.Outcome == result.Running {
			ended = run.Updated
		}
		took := max(ended.Sub(call.Started), 0)
		if end := call.Started.Add(took); end.After(busyUntil) {
			busyUntil = end
		}
		bars = append(bars, bar{Call: call, Left: call.Started.Sub(origin).Seconds(), Width: took.Seconds(), Time: callTime(call)})
	}
	span := max(busyUntil.Sub(origin), time.Millisecond).Seconds()
	for i := range bars {
		bars[i].Left *= 100 / span
		bars[i].Width *= 100 / span
	}
	return bars
}
