package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/config"
	"twofold/internal/fault"
)

// all selects every part, or every kind.
const all = "all"

const helpCure = "`go run ./tools/replay -help` lists the flags"

// options is the command line.
type options struct {
	out, configFile, setFile, twofold string
	judge                             config.Seat
	part, kind                        string
	source                            source
	parallel                          int
	noJudge, json                     bool
	// reviewFlags are passed on to `twofold review`.
	reviewFlags []string
}

func parseOptions(args []string, help io.Writer) (options, error) {
	var o options
	if dashes := slices.Index(args, "--"); dashes >= 0 {
		o.reviewFlags = args[dashes+1:]
		args = args[:dashes]
	}
	flags := o.flagSet()
	err := flags.Parse(args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprintln(help, "usage: go run ./tools/replay -out DIR [flags] [-- flags for `twofold review`]")
		flags.SetOutput(help)
		flags.PrintDefaults()
		return o, err
	case err != nil:
		return o, usageError(err.Error(), helpCure)
	case flags.NArg() > 0:
		return o, usageError(fmt.Sprintf("%q is not a flag", flags.Arg(0)), "put what is meant for `twofold review` after --")
	}
	if err := o.check(); err != nil {
		return o, err
	}
	return o.withAbsolutePaths()
}

func (o *options) flagSet() *flag.FlagSet {
	flags := flag.NewFlagSet("replay", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&o.out, "out", "", "keep the reviews, the judgements and the report in `DIR`")
	flags.StringVar(&o.configFile, "config", "", "take seats and settings from this Twofold config `FILE`")
	flags.StringVar((*string)(&o.judge), "judge", "", "the `AGENT[:MODEL]` that judges (default: the first reviewer's seat)")
	flags.BoolVar(&o.noJudge, "no-judge", false, "only review; the same command without this flag judges later")
	flags.StringVar(&o.twofold, "twofold", "", "measure this `BINARY` (default: build this checkout's)")
	flags.StringVar(&o.setFile, "set", "", "read the commits from this TOML `FILE` (default: the built-in set)")
	flags.StringVar(&o.part, "part", all, "replay this `PART` of the set: tune, held-out or all")
	flags.StringVar(&o.kind, "kind", all, "replay this `KIND` of commit: bug, ordinary or all")
	flags.StringVar((*string)(&o.source), "source", "https://github.com/{repo}.git", "fetch from this URL or folder; the `PATTERN` may hold {repo}, {owner} and {name}")
	flags.IntVar(&o.parallel, "parallel", 2, "work on `N` commits at once")
	flags.BoolVar(&o.json, "json", false, "print the report as JSON")
	return flags
}

func (o options) check() error {
	switch {
	case o.out == "":
		return usageError("there is no folder for the results", "name one with -out DIR")
	case o.part != all && !slices.Contains(parts, part(o.part)):
		return usageError(fmt.Sprintf("there is no part %q", o.part), "give -part tune, held-out or all")
	case o.kind != all && !slices.Contains(kinds, kind(o.kind)):
		return usageError(fmt.Sprintf("there is no kind %q", o.kind), "give -kind bug, ordinary or all")
	case o.parallel < 1:
		return usageError("-parallel is less than 1", "give it 1 or more")
	case o.source == "":
		return usageError("-source is empty", "give it a pattern such as /clones/{repo}, or leave it out")
	}
	for _, arg := range o.reviewFlags {
		name, _, _ := strings.Cut(arg, "=")
		if slices.Contains([]string{"--config", "--commit", "--directory", "-C"}, name) {
			return usageError(name+" cannot be passed on: replay sets it for each review", "leave it out; a config file goes in -config FILE")
		}
	}
	return nil
}

// withAbsolutePaths is needed because git and Twofold run in other directories.
func (o options) withAbsolutePaths() (options, error) {
	paths := []*string{&o.out, &o.configFile}
	if o.source.isFolder() {
		paths = append(paths, (*string)(&o.source))
	}
	for _, path := range paths {
		if *path == "" {
			continue
		}
		absolute, err := filepath.Abs(*path)
		if err != nil {
			return o, err
		}
		*path = absolute
	}
	return o, nil
}

func usageError(message, cure string) error { return fault.New(fault.Usage, message, cure) }
