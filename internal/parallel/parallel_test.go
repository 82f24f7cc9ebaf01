package parallel_test

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"twofold/internal/parallel"
	"twofold/internal/result"
	"twofold/internal/run"
)

func TestAtMostLimitJobsRunAtOnce(t *testing.T) {
	const jobs = 5
	for limit, want := range map[int]int32{0: 1, 2: 2, 9: jobs} {
		synctest.Test(t, func(t *testing.T) {
			var started atomic.Int32
			release := make(chan struct{})
			job := func() error { //nolint:unparam // Every job has this signature.
				started.Add(1)
				<-release
				return nil
			}
			done := make(chan error)
			go func() { done <- parallel.Do(limit, slices.Repeat([]func() error{job}, jobs)...) }()
			synctest.Wait()
			atOnce := started.Load()
			close(release)
			if err := <-done; err != nil || atOnce != want || started.Load() != jobs {
				t.Errorf("limit %d: %d at once, %d in all, %v", limit, atOnce, started.Load(), err)
			}
		})
	}
}

func TestAFailureStartsNoMoreJobsAndWaitsForThoseUnderWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		failure := errors.New("broken")
		var finished, startedLate bool
		err := parallel.Do(2,
			func() error { return failure },
			func() error {
				synctest.Wait() // Until Do has seen the failure.
				finished = true
				return nil
			},
			func() error {
				startedLate = true
				return nil
			},
		)
		if !errors.Is(err, failure) || !finished || startedLate {
			t.Errorf("got %v; the second job finished: %t; the third started: %t", err, finished, startedLate)
		}
	})
}

func TestAFailureIsReportedBeforeAStop(t *testing.T) {
	stop := &run.Stop{Outcome: result.Budget}
	failure := errors.New("broken")
	err := parallel.All(func() error { return stop }, func() error { return failure })
	if !errors.Is(err, failure) || errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}
