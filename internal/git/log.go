package git

import (
	"context"
	"slices"
	"strconv"
)

// Messages returns those of the last commits up to head that touch the paths, newest first, merges aside.
// It stops at base, which may be the empty tree.
func (d Dir) Messages(ctx context.Context, base, head ID, paths []string, count int) ([]string, error) {
	args := []string{"log", "-z", "--no-merges", "--no-show-signature", "--no-notes", "--no-follow", "--encoding=UTF-8", "--format=%B", "-n", strconv.Itoa(count)}
	if len(paths) > pathsPerCommand {
		paths = nil
	}
	return d.fields(ctx, command(slices.Concat(args, []string{string(head), "^" + string(base), "--"}, paths)...))
}
