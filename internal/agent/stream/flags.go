package stream

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/text"
)

// unknownFlag matches the line in which each CLI's parser refuses a flag.
var unknownFlag = regexp.MustCompile(`(?im)^.*(unknown option|unexpected argument|unknown argument).*$`)

// RequireFlags asks for help with arguments that confinement rests on.
// A flag that the program refuses, or has stopped listing, might confine nothing.
func (c CLI) RequireFlags(ctx context.Context, env Env, args ...string) *fault.Error {
	reply, _ := c.Query(ctx, env, append(slices.Clone(args), "--help")...) // A program that does not start is for Identify to report.
	if refusal := unknownFlag.FindString(reply.Stderr); refusal != "" {
		return c.Unconfinable("a flag (" + text.Line(refusal, messageBytes) + ")")
	}
	if !strings.Contains(reply.Stdout, "--help") {
		return nil // This is no list of flags. A call still fails on one that is unknown.
	}
	listed := strings.FieldsFunc(reply.Stdout, func(r rune) bool { return strings.ContainsRune(" \t\r\n,=", r) })
	for _, arg := range args {
		if strings.HasPrefix(arg, "-") && !slices.Contains(listed, arg) {
			return c.Unconfinable(arg)
		}
	}
	return nil
}

// Unconfinable refuses a version of the program that lacks something.
func (c CLI) Unconfinable(lacks string) *fault.Error {
	return fault.New(fault.Sandbox, fmt.Sprintf("this version of %s does not take %s, which Twofold needs to confine it", c.Name, lacks), c.OrReseat(c.InstallTested()))
}
