package change

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"twofold/internal/git"
	"twofold/internal/text"
)

// diffOf is git's own diff, but for the files whose bytes in the commits are not the text to be read.
func diffOf(ctx context.Context, dir git.Dir, span Span, edits []edit) ([]Section, error) {
	var plain []git.Change
	var decoded []edit
	for _, e := range edits {
		if e.needsDecoding() {
			decoded = append(decoded, e)
		} else {
			plain = append(plain, e.Change)
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	diff := &boundedDiff{overflow: stop}
	err := dir.WriteTextDiff(ctx, diff, span.From, span.To, plain)
	for _, e := range decoded {
		if err == nil {
			err = writeDecoded(ctx, dir, diff, e)
		}
	}
	if diff.overflowed {
		return nil, tooLarge(text.Size(MaxBytes) + " of diff")
	}
	return Sections(diff.String()), err
}

// comesIntoView says that nobody has read the old content, so the new is shown whole.
func (e edit) comesIntoView() bool { return e.before.reason != "" && e.after.reviewable() }

func (e edit) needsDecoding() bool {
	if e.before.reason == Submodule || e.after.reason == Submodule {
		return false
	}
	return e.before.wide || e.after.wide || e.after.reason == LFS || e.comesIntoView()
}

func writeDecoded(ctx context.Context, dir git.Dir, diff *boundedDiff, e edit) error {
	if max(e.before.size, e.after.size) > git.MaxFileBytes {
		return tooLarge(text.Size(MaxBytes) + " of diff")
	}
	diff.write(e.header())
	if e.comesIntoView() {
		e.before = version{}
	}
	before, err := e.before.text(ctx, dir)
	if err != nil {
		return err
	}
	after, err := e.after.text(ctx, dir)
	if err != nil {
		return err
	}
	hunks, err := dir.Hunks(ctx, before, after)
	diff.write(hunks)
	return err
}

func (v version) text(ctx context.Context, dir git.Dir) (string, error) {
	if v.blob == "" {
		return "", nil
	}
	if v.reason == LFS {
		// Without Git LFS, or the object, there is only the pointer. Either way the file is named as left out.
		content, err := dir.Smudged(ctx, v.path, v.blob)
		if err == nil {
			return decode(content), nil
		}
	}
	content, err := dir.ReadBlob(ctx, v.blob)
	return decode(content), err
}

func decode(content []byte) string {
	if hasWideMark(content) && !isWide(content) {
		return string(content)
	}
	return text.DecodeKeepingEndings(content)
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
	switch {
	case e.comesIntoView():
		lines = append(lines, fmt.Sprintf("Shown whole, since it could not be reviewed before (%s).", e.before.reason))
	case e.after.reason == LFS:
		lines = append(lines, "The file is now stored in Git LFS.")
	case e.Old != "" && e.New != "" && e.before.wide != e.after.wide:
		lines = append(lines, "The file's encoding changed, to or from UTF-16. Both sides are shown decoded.")
	default:
		lines = append(lines, "A UTF-16 file, shown decoded.")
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

// boundedDiff stops git as soon as the diff passes the limit.
type boundedDiff struct {
	strings.Builder
	overflow   func()
	overflowed bool
}

func (b *boundedDiff) Write(p []byte) (int, error) {
	if b.overflowed || b.Len()+len(p) > MaxBytes {
		b.overflowed = true
		b.overflow()
		return len(p), nil
	}
	return b.Builder.Write(p)
}

func (b *boundedDiff) write(s string) { _, _ = b.Write([]byte(s)) }
