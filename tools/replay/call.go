package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"twofold/internal/agent"
	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/protocol"
)

// callPatiently waits out rate and usage limits as Twofold does. The usage is that of all tries.
func callPatiently(ctx context.Context, callee agent.Agent, request agent.Request, timeout time.Duration) (agent.Response, error) {
	var retries agent.Retries
	var usage protocol.Usage
	for {
		response, err := callOnce(ctx, callee, request, timeout)
		usage = usage.Plus(response.Usage)
		response.Usage = usage
		pause, again := retries.After(err, time.Now())
		if !again {
			return response, err
		}
		fmt.Fprintf(request.Log, "\n[%v; trying again at %s]\n", err, pause.Until.Format(time.DateTime))
		select {
		case <-ctx.Done():
			return response, ctx.Err()
		case <-time.After(time.Until(pause.Until)):
		}
	}
}

// callOnce makes the call's own directories beside request.Dir.
func callOnce(ctx context.Context, callee agent.Agent, request agent.Request, timeout time.Duration) (response agent.Response, err error) {
	beside := filepath.Dir(request.Dir)
	request.Scratch, err = os.MkdirTemp(beside, "scratch-")
	if err != nil {
		return response, err
	}
	request.Cache.Dir, err = os.MkdirTemp(beside, "cache-")
	if err != nil {
		return response, err
	}
	request.Progress = func(agent.Progress) {}
	limited, cancel := proc.WithTimeout(ctx, timeout)
	defer cancel()
	response, err = callee.Call(limited, request)
	if err != nil && ctx.Err() == nil && limited.Err() != nil {
		err = fault.New(fault.Timeout, fmt.Sprintf("the judge gave no answer within %s", timeout), "raise call_timeout in the -config file")
	}
	return response, err
}
