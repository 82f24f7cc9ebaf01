package change

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"twofold/internal/git"
)

// readDiff is git's own diff, but for the files whose bytes in the commits are not the text to be read.
func (c *Change) readDiff(ctx context.Context, dir git.Dir, span Span, edits []edit) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	diff := &boundedDiff{overflow: stop}
	err := c.writeDiff(ctx, dir, span, edits, diff)
	if diff.overflowed {
		return tooMuchDiff(edits)
	}
	c.Sections = Sections(diff.String())
	return err
}

func (c *Change) writeDiff(ctx context.Context, dir git.Dir, span Span, edits []edit, diff *boundedDiff) error {
	var plain []git.Change
	var decoded, notebooks []edit
	for _, e := range edits {
		switch {
		case e.isNotebook():
			notebooks = append(notebooks, e)
		case e.needsDecoding():
			decoded = append(decoded, e)
		default:
			plain = append(plain, e.Change)
		}
	}
	if err := span.writeDiff(ctx, dir, diff, plain); err != nil {
		return err
	}
	for _, e := range decoded {
		if err := writeDecoded(ctx, dir, diff, e); err != nil {
			return err
		}
	}
	for _, e := range notebooks {
		if err := c.writeNotebook(ctx, dir, diff, e); err != nil {
			return err
		}
	}
	return nil
}

// writeSection writes the diff of two texts that stand for the edit's sides. note tells the reviewer what they are, in whole lines.
func writeSection(ctx context.Context, diff *boundedDiff, e edit, note, before, after string) error {
	diff.write(e.header() + note)
	hunks, err := git.Hunks(ctx, before, after)
	diff.write(hunks)
	return err
}

func (e edit) header() string {
	lines := []string{fileHeader + quoted("a/"+e.OldPath) + " " + quoted("b/"+e.Path)}
	if e.OldPath != e.Path {
		lines = append(lines, "rename from "+quoted(e.OldPath), "rename to "+quoted(e.Path))
	}
	switch {
	case e.Old == "":
		lines = append(lines, fmt.Sprint("new file mode ", e.NewMode))
	case e.New == "":
		lines = append(lines, fmt.Sprint("deleted file mode ", e.OldMode))
	case e.OldMode != e.NewMode:
		lines = append(lines, fmt.Sprint("old mode ", e.OldMode), fmt.Sprint("new mode ", e.NewMode))
	}
	if e.comesIntoView() {
		lines = append(lines, fmt.Sprintf("Shown whole, since it could not be reviewed before (%s).", e.before.reason))
	}
	return strings.Join(lines, "\n") + "\n"
}

// quoted keeps a name with a line break from passing for more of the diff.
func quoted(name string) string {
	if inQuotes := strconv.Quote(name); inQuotes != `"`+name+`"` {
		return inQuotes
	}
	return name
}
