// Replay measures `twofold review` on public commits: how many known bugs it raises, how much it asks of
// ordinary changes, and what it costs.
//
//	go run ./tools/replay -out DIR
//
// All that is paid for is kept in DIR, so the same command goes on after a stop. -help lists the flags.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"twofold/internal/fault"
	"twofold/internal/proc"
	"twofold/internal/result"
	"twofold/internal/text"
)

func main() {
	if proc.RunGuardian() {
		return
	}
	os.Exit(exitCode())
}

func exitCode() int {
	ctx, stop := proc.NotifyContext(context.Background(), func() {})
	defer stop()
	err := run(ctx, os.Args[1:])
	if err == nil || errors.Is(err, flag.ErrHelp) {
		return result.ExitOK
	}
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "replay: interrupted; the same command goes on")
		return result.ExitInterrupted
	}
	problem := fault.From(err)
	fmt.Fprintf(os.Stderr, "replay: %s\n  %s\n", text.Printable(problem.Message), problem.Cure)
	switch problem.Kind {
	case fault.Usage, fault.Config, fault.Environment:
		return result.ExitUsage
	default:
		return result.ExitFailed
	}
}

func run(ctx context.Context, args []string) error {
	given, err := parseOptions(args, os.Stderr)
	if err != nil {
		return err
	}
	release, err := proc.Guard()
	if err != nil {
		return err
	}
	defer release()
	measured, err := replay(ctx, given, os.Stderr)
	if err != nil {
		return err
	}
	if given.json {
		_, err = os.Stdout.Write(encode(measured))
	} else {
		err = printTables(os.Stdout, measured)
	}
	if err != nil {
		return err
	}
	return measured.failure()
}
