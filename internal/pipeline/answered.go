package pipeline

import (
	"context"
	"sync"

	"twofold/internal/event"
	"twofold/internal/fault"
	"twofold/internal/result"
)

// answeredAtOnce is as many runs as a queue drives by default.
const answeredAtOnce = 2

// Answered is a run that has had what it waited for from a person.
type Answered struct {
	Run  result.Result
	GoOn func(Project) (result.Result, error)
}

// WentOn is what came of an answered run. One with a Refusal is as it was.
type WentOn struct {
	result.Result
	Refusal *fault.Error
}

// GoOnWithAll takes each run as far as it can go, and returns the results in order. sinkFor gives the sink of the run at an index.
func (p Project) GoOnWithAll(ctx context.Context, answered []Answered, sinkFor func(index int) event.Sink) []WentOn {
	results := make([]WentOn, len(answered))
	slots := make(chan struct{}, answeredAtOnce)
	var group sync.WaitGroup
	for index, one := range answered {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			results[index] = p.goOnWith(ctx, one, sinkFor(index))
		})
	}
	group.Wait()
	return results
}

func (p Project) goOnWith(ctx context.Context, answered Answered, sink event.Sink) WentOn {
	p.Emit = sink
	story, err := answered.GoOn(p)
	if err != nil {
		showUndriven(answered.Run, sink)
		return WentOn{Result: answered.Run, Refusal: fault.From(err)}
	}
	p.notifyAmongOthers(ctx, story)
	return WentOn{Result: story}
}

// notifyAmongOthers shows a failure beside the run, since the others go on.
func (p Project) notifyAmongOthers(ctx context.Context, story result.Result) {
	if err := p.Notify(ctx, story); err != nil {
		p.Emit(event.Noted{Text: "the notify command failed: " + err.Error(), Warning: true})
	}
}
