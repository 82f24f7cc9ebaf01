package calls

import (
	"context"
	"errors"
	"fmt"

	"twofold/internal/agent"
	"twofold/internal/fault"
	"twofold/internal/text"
)

// reader is a call that may not write.
type reader struct {
	key, label string
	confined   bool
}

func (c *Caller) noteReader(q Question) {
	if q.access() == agent.Write {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.readers == nil {
		c.readers = map[string][]reader{}
	}
	dir := q.In.Dir()
	c.readers[dir] = append(c.readers[dir], reader{key: q.Key, label: q.Label, confined: c.Capabilities(q.Seat).Confined})
}

func (c *Caller) takeReaders(in Place) []reader {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	readers := c.readers[in.Dir()]
	delete(c.readers, in.Dir())
	return readers
}

// ReadOnly makes calls that may not write, and fails if the worktree is not as it was.
// This is all that holds an agent that is not confined to its access.
func (c *Caller) ReadOnly(ctx context.Context, in Place, ask func() error) error {
	askErr := ask()
	readers := c.takeReaders(in)
	if len(readers) == 0 {
		return askErr
	}
	ctx = context.WithoutCancel(ctx)
	disturbed, files, err := in.Disturbed(ctx)
	if err != nil || !disturbed {
		return errors.Join(askErr, err)
	}
	// The calls shared the directory, so no unconfined one's answer can be trusted.
	var suspects []string
	for _, one := range readers {
		if !one.confined {
			suspects = append(suspects, one.label)
			err = errors.Join(err, c.Journal.CallDir(one.key).Forget())
		}
	}
	if len(suspects) == 0 {
		_, err := in.SetAside(ctx, "someone working in "+in.Dir())
		return errors.Join(askErr, err)
	}
	patch, asideErr := in.SetAside(ctx, "a call that may only read, or someone working in "+in.Dir()+",")
	return errors.Join(err, asideErr, fault.New(fault.Agent,
		fmt.Sprintf("the worktree changed during calls that may only read (%s): %s; the change was undone and kept as %s", text.List(suspects), text.List(files), patch),
		"have the agent leave the files alone when \"write\" is false, then resume"))
}
