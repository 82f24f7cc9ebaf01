package git

import (
	"context"
	"strconv"
	"strings"
)

// LineCount is how many lines of a file were added and deleted. A binary file has none.
type LineCount struct {
	Path           string
	Added, Deleted int
}

// CountLines compares two commits. A file too large to be reviewed counts as binary.
func (d Dir) CountLines(ctx context.Context, from, to ID) (counts []LineCount, err error) {
	count := command("diff-tree", "-r", "-z", "-M", "--numstat", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none", string(from), string(to), "--")
	count.settings = []string{"core.bigFileThreshold=" + strconv.Itoa(MaxFileBytes)}
	fields, err := d.fields(ctx, count)
	for len(fields) > 0 {
		// "ADDED DELETED PATH" with tabs. A rename has no path there, and its two in the next fields.
		parts := strings.SplitN(fields[0], "\t", 3)
		one := LineCount{Path: parts[2]}
		one.Added, _ = strconv.Atoi(parts[0])
		one.Deleted, _ = strconv.Atoi(parts[1])
		fields = fields[1:]
		if one.Path == "" {
			one.Path = fields[1]
			fields = fields[2:]
		}
		counts = append(counts, one)
	}
	return counts, err
}
