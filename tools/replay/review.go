package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/result"
	"twofold/internal/safefile"
	"twofold/internal/store"
)

// reviewer has Twofold review commits. It uses the command line alone, so an older binary works too.
type reviewer struct {
	out        outDir
	source     source
	configFile string
	flags      []string
}

// review is one that has come to its end.
type review struct {
	result.Result
	promptBytes int64
}

// review returns the commit's stored review, and first makes or finishes it if need be.
func (r reviewer) review(ctx context.Context, c commit) (review, error) {
	file := filepath.Join(r.out.review(c), "result.json")
	stored, _ := os.ReadFile(file) // Twofold repeats a result that is missing or damaged, without a call.
	finished, err := parseResult(stored)
	if err != nil {
		finished, err = r.finish(ctx, c, file)
	}
	if err != nil {
		return review{}, err
	}
	size, err := r.promptBytes(c, finished)
	return review{Result: finished, promptBytes: size}, err
}

func (r reviewer) finish(ctx context.Context, c commit, file string) (result.Result, error) {
	if err := ensureCheckout(ctx, r.out.checkout(c), r.source.of(c.Repo), c.ID); err != nil {
		return result.Result{}, err
	}
	args, err := r.nextCommand(ctx, c)
	if err != nil {
		return result.Result{}, err
	}
	output, err := r.twofold(ctx, c, args...)
	if err != nil {
		return result.Result{}, err
	}
	finished, err := parseResult(output)
	if err != nil {
		return result.Result{}, err
	}
	return finished, safefile.Write(file, output)
}

// nextCommand resumes the repository's run if it has one, since a second run would pay again.
func (r reviewer) nextCommand(ctx context.Context, c commit) ([]string, error) {
	output, err := r.twofold(ctx, c, "list")
	if err != nil {
		return nil, err
	}
	var listed struct {
		Runs  []result.Result `json:"runs"`
		Error *fault.Error    `json:"error"`
	}
	if err := json.Unmarshal(output, &listed); err != nil {
		return nil, err
	}
	switch {
	case listed.Error != nil:
		return nil, listed.Error
	case len(listed.Runs) == 0:
		return append([]string{"review", "--commit", string(c.ID), "--no-fix"}, r.flags...), nil
	case listed.Runs[0].Outcome.Finished():
		return []string{"show", listed.Runs[0].ID}, nil
	}
	// A time-out or a budget may have been raised since.
	return []string{"resume", listed.Runs[0].ID, "--reconfigure"}, nil
}

// twofold runs a command in the commit's repository, and returns the JSON that it prints, whatever its exit code.
func (r reviewer) twofold(ctx context.Context, c commit, args ...string) ([]byte, error) {
	dir := r.out.review(c)
	log, err := os.OpenFile(filepath.Join(dir, "twofold.log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, safefile.FileMode)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	argv := []string{r.out.binary(), "--json"}
	if r.configFile != "" {
		argv = append(argv, "--config", r.configFile)
	}
	var output bytes.Buffer
	exit, err := proc.Run(ctx, proc.Spec{
		Argv: append(argv, args...), Dir: r.out.checkout(c), Stdout: &output, Stderr: log, FirstSignal: syscall.SIGINT,
		Env: append(proc.Environ(),
			"XDG_STATE_HOME="+filepath.Join(dir, "state"), "XDG_CACHE_HOME="+filepath.Join(dir, "cache"), "GIT_LFS_SKIP_SMUDGE=1"),
	})
	if err != nil {
		return nil, err
	}
	if !json.Valid(output.Bytes()) {
		message := fmt.Sprintf("twofold %s exited with status %d and no JSON: %s", args[0], exit.Code, strings.TrimSpace(exit.Stderr))
		return nil, fault.New(fault.Internal, message, "see "+log.Name())
	}
	return output.Bytes(), nil
}

// parseResult refuses a review that did not come to its end: its lack of issues proves nothing.
func parseResult(output []byte) (result.Result, error) {
	var parsed result.Result
	if err := json.Unmarshal(output, &parsed); err != nil {
		return parsed, err
	}
	switch {
	case parsed.Outcome == result.Clean || parsed.Outcome == result.Findings:
		return parsed, nil
	case parsed.Error != nil:
		return parsed, parsed.Error
	}
	message := fmt.Sprintf("the review ended as %q: %s", parsed.Outcome, parsed.Reason)
	return parsed, fault.New(fault.State, message, "lift the limit that stopped it")
}

// promptBytes counts each call's prompt once, however many tries it took.
func (r reviewer) promptBytes(c commit, finished result.Result) (int64, error) {
	runs := store.In(filepath.Join(r.out.checkout(c), ".git"))
	var total int64
	for _, call := range finished.Calls {
		prompt, err := os.Stat(runs.CallDir(finished.ID, call.Key).File(store.PromptFile))
		if errors.Is(err, os.ErrNotExist) {
			return 0, fault.New(fault.State, "the review's stored prompts are gone", "delete "+r.out.review(c)+" to have the commit reviewed again")
		}
		if err != nil {
			return 0, err
		}
		total += prompt.Size()
	}
	return total, nil
}
