package change

import (
	"context"
	"errors"
	"io"

	"twofold/internal/git"
	"twofold/internal/text"
)

// needsDecoding says that git's diff of the stored bytes would not be what a reviewer has to read.
func (e edit) needsDecoding() bool {
	if e.before.reason == Submodule || e.after.reason == Submodule {
		return false
	}
	return e.before.wide || e.after.wide || e.before.crEnds || e.after.crEnds || e.after.reason == LFS || e.comesIntoView()
}

// compared is the old side as the reviewer is shown it.
func (e edit) compared() version {
	if e.comesIntoView() {
		return version{}
	}
	return e.before
}

func writeDecoded(ctx context.Context, dir git.Dir, diff *boundedDiff, e edit) error {
	before, err := e.compared().text(ctx, dir)
	if err != nil {
		return err
	}
	after, err := e.after.text(ctx, dir)
	if err != nil {
		return err
	}
	return writeSection(ctx, diff, e, decodingNote(e.compared(), e.after), before, after)
}

func decodingNote(before, after version) (note string) {
	both := before.exists() && after.exists()
	switch {
	case after.reason == LFS:
		return "The file is now stored in Git LFS.\n"
	case both && before.wide != after.wide:
		note = "The file's encoding changed, to or from UTF-16. Both sides are shown decoded.\n"
	case before.wide || after.wide:
		note = "A UTF-16 file, shown decoded.\n"
	}
	switch {
	case both && before.crEnds != after.crEnds:
		note += "The file's line ends changed, to or from CR alone. Each CR is shown as a line break.\n"
	case before.crEnds || after.crEnds:
		note += "The file's lines end in CR alone. Each CR is shown as a line break.\n"
	}
	return note
}

func (v version) text(ctx context.Context, dir git.Dir) (string, error) {
	if !v.exists() {
		return "", nil
	}
	content, err := v.content(ctx, dir)
	if errors.Is(err, errOverLimit) && v.reason == LFS {
		return "", nil // It is named as left out.
	}
	if errors.Is(err, errOverLimit) {
		return "", fileTooLarge(v.path, MaxBytes)
	}
	decoded := string(content)
	if !hasWideMark(content) || isWide(content) {
		decoded = text.DecodeKeepingEndings(content)
	}
	if v.crEnds {
		decoded = toLF.Replace(decoded)
	}
	return decoded, err
}

var errOverLimit = errors.New("over the limit")

func (v version) content(ctx context.Context, dir git.Dir) (content []byte, err error) {
	if v.reason == LFS && v.blob != git.OnDisk {
		// Without Git LFS, or the object, there is only the pointer. Either way the file is named as left out.
		if smudged, err := dir.Smudged(ctx, v.path, v.blob); err == nil {
			return smudged, nil
		}
	}
	err = dir.Stream(ctx, v.entry(), func(stored io.Reader) (err error) {
		content, err = io.ReadAll(io.LimitReader(stored, MaxBytes+1))
		return err
	})
	if len(content) > MaxBytes {
		return nil, errOverLimit
	}
	return content, err
}
