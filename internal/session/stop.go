package session

import (
	"errors"
	"slices"
	"sync"

	"twofold/internal/fault"
	"twofold/internal/result"
)

// Stop ends a run short of clean, though nothing has failed.
type Stop struct {
	Outcome result.Outcome
	Reason  string
	// Problem is set where there is a cure to name.
	Problem *fault.Error
}

func (s *Stop) Error() string { return s.Reason }

// Stuck stops a run whose merge or hand-back cannot be made.
func Stuck(message, cure string) *Stop {
	return &Stop{Outcome: result.MergeConflict, Reason: "The change passed, but cannot be delivered yet.", Problem: fault.New(fault.Conflict, message, cure)}
}

// Gravest picks from joined errors the one to report: a failure before a Stop.
func Gravest(err error) error {
	joined, ok := err.(interface{ Unwrap() []error }) //nolint:errorlint // Only the outermost join is a list of separate events.
	if !ok {
		return err
	}
	var gravest error
	for _, one := range joined.Unwrap() {
		one = Gravest(one)
		if _, stopped := errors.AsType[*Stop](one); !stopped {
			return one
		}
		gravest = one
	}
	return gravest
}

// Together runs jobs side by side, at most limit at a time. A failure cancels nothing:
// the other calls are being paid for, and their answers are kept.
func Together(limit int, jobs ...func() error) error {
	errs := make([]error, len(jobs))
	slots := make(chan struct{}, max(limit, 1))
	var group sync.WaitGroup
	var mutex sync.Mutex
	for i, job := range jobs {
		slots <- struct{}{}
		mutex.Lock()
		failed := i >= limit && slices.ContainsFunc(errs, func(err error) bool { return err != nil })
		mutex.Unlock()
		if failed {
			break
		}
		group.Go(func() {
			err := job()
			mutex.Lock()
			errs[i] = err
			mutex.Unlock()
			<-slots
		})
	}
	group.Wait()
	return Gravest(errors.Join(errs...))
}
