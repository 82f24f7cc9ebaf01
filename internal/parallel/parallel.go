// Package parallel runs paid jobs side by side.
package parallel

import (
	"errors"
	"sync"
	"sync/atomic"

	"twofold/internal/run"
)

// Do runs the jobs, at most limit at a time, and returns the main cause of their errors.
// A failure keeps the waiting jobs from starting but cancels none: those under way are being paid for, and their answers are kept.
func Do(limit int, jobs ...func() error) error {
	errs := make([]error, len(jobs))
	slots := make(chan struct{}, max(limit, 1))
	var group sync.WaitGroup
	var failed atomic.Bool
	for i, job := range jobs {
		slots <- struct{}{}
		if i >= limit && failed.Load() {
			break
		}
		group.Go(func() {
			errs[i] = job()
			if errs[i] != nil {
				failed.Store(true)
			}
			<-slots
		})
	}
	group.Wait()
	return run.MainCause(errors.Join(errs...))
}

// All is Do with no limit.
func All(jobs ...func() error) error { return Do(len(jobs), jobs...) }
