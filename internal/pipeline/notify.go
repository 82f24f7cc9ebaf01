package pipeline

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"twofold/internal/proc"
	"twofold/internal/result"
)

// A person who has pressed Ctrl-C is not kept waiting for long.
const (
	notifyPatience      = 30 * time.Second
	interruptedPatience = 2 * time.Second
)

// Notify gives the result to the run's notify command, if it has one.
func (p Project) Notify(ctx context.Context, ended result.Result) error {
	if ended.Notify == "" {
		return nil
	}
	encoded, err := json.Marshal(ended)
	if err != nil {
		return err
	}
	spec := proc.Spec{Argv: []string{"sh", "-c", ended.Notify}, Dir: p.Repo.Path, Stdin: bytes.NewReader(append(encoded, '\n')), Timeout: notifyPatience}
	if _, err := os.Stat(spec.Dir); err != nil {
		spec.Dir = p.Repo.CommonDir // The run was resumed from its own worktree, which has gone with it.
	}
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx)
		spec.Timeout = interruptedPatience
	}
	exit, err := proc.Run(ctx, spec)
	if err == nil && exit.Code != 0 {
		err = fmt.Errorf("exit status %d: %s", exit.Code, strings.TrimSpace(exit.Stderr))
	}
	return err
}
