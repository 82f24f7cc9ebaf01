package github

import (
	"context"
	"sync"
	"time"

	"twofold/internal/forge"
)

// Clock tells the time, and lets it pass.
type Clock interface {
	Now() time.Time
	Sleep(ctx context.Context, pause time.Duration) error
}

type realClock struct{}

func (realClock) Now() time.Time { return time.Now() }

func (realClock) Sleep(ctx context.Context, pause time.Duration) error {
	var nobody forge.Waiting
	return nobody.Sleep(ctx, pause, "")
}

// writeGap is what GitHub asks of a client between two writes.
const writeGap = time.Second

// pacer lets one write through at a time, a gap after the last has ended.
type pacer struct {
	mutex sync.Mutex
	next  time.Time
}

func (p *pacer) inTurn(ctx context.Context, clock Clock, write func() (response, error)) (response, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if pause := p.next.Sub(clock.Now()); pause > 0 {
		if err := clock.Sleep(ctx, pause); err != nil {
			return response{}, err
		}
	}
	answer, err := write()
	p.next = clock.Now().Add(writeGap)
	return answer, err
}
