package change

import (
	"bytes"
	"context"
	"path"
	"regexp"
	"slices"
	"strings"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/text"
)

// Reason says why reviewers are not shown a file.
type Reason string

// The reasons.
const (
	Binary     Reason = "binary"
	LockFile   Reason = "lock file"
	Data       Reason = "data over 256 KiB"
	Generated  Reason = "generated"
	Submodule  Reason = "submodule"
	LFS        Reason = "stored in Git LFS"
	Repository Reason = "a repository of its own"
)

const (
	maxDataBytes = 256 << 10
	// peekBytes is as much of a file as git looks at to call it binary.
	peekBytes = 8000
)

var (
	dataExtensions = strings.Fields(".csv .tsv .json .jsonl .ndjson .geojson .har .log")
	// lfsPointer matches only a file with nothing else in it, so that no line of one can hide code.
	lfsPointer = regexp.MustCompile(`\Aversion https://git-lfs\.github\.com/spec/v1\n(ext-\d-\w+ sha256:[0-9a-f]+\n)*oid sha256:[0-9a-f]+\nsize \d+\n?\z`)
)

// version is a file on one side of a change. The zero value is no file.
type version struct {
	path string
	blob git.ID
	size int
	// wide says that it is UTF-16, which git takes for binary.
	wide bool
	// marker is the comment by which it claims to be generated.
	marker string
	// reason is empty if it can be reviewed.
	reason Reason
}

func (v version) reviewable() bool { return v.blob != "" && v.reason == "" }

// edit is one file's change, with both of its sides described.
type edit struct {
	git.Change
	before, after version
}

// shown holds if either side can be reviewed: no marker, byte or name takes a reviewable file out of review.
func (e edit) shown() bool { return e.before.reviewable() || e.after.reviewable() }

// describe looks at both sides of each change. A file among named is never taken for generated or for data.
func describe(ctx context.Context, dir git.Dir, changes []git.Change, base git.ID, named []string) ([]edit, error) {
	edits := make([]edit, len(changes))
	var files []*version
	for i, change := range changes {
		e := &edits[i]
		e.Change = change
		e.before = newVersion(change.OldPath, change.Old, change.OldMode)
		e.after = newVersion(change.Path, change.New, change.NewMode)
		for _, side := range []*version{&e.before, &e.after} {
			if side.reviewable() {
				files = append(files, side)
			}
		}
	}
	if err := inspect(ctx, dir, files); err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(v *version) bool { return !v.reviewable() || slices.Contains(named, v.path) })
	account, err := readAccount(ctx, dir, base, files)
	for _, file := range files {
		switch {
		case file.size > maxDataBytes && slices.Contains(dataExtensions, strings.ToLower(path.Ext(file.path))):
			file.reason = Data
		case account.callsGenerated(*file):
			file.reason = Generated
		}
	}
	return edits, err
}

func newVersion(name string, blob git.ID, mode git.Mode) version {
	switch {
	case blob == "":
		return version{}
	case mode == git.SubmoduleMode:
		return version{path: name, blob: blob, reason: Submodule}
	case project.IsLockFile(name) && mode != git.LinkMode:
		return version{path: name, blob: blob, reason: LockFile}
	}
	return version{path: name, blob: blob}
}

// inspect fills in what the files' first bytes show. Attributes have no say: they belong to the change.
func inspect(ctx context.Context, dir git.Dir, files []*version) error {
	blobs := make([]string, len(files))
	for i, file := range files {
		blobs[i] = string(file.blob)
	}
	return dir.Peek(ctx, blobs, peekBytes, func(i int, start []byte, size int) {
		file := files[i]
		decoded := text.Decode(start)
		file.size = size
		file.marker = markerIn(file.path, decoded)
		switch {
		case strings.ContainsRune(decoded, 0):
			file.reason = Binary
		case size == len(start) && lfsPointer.Match(start):
			file.reason = LFS
		default:
			file.wide = isWide(start)
		}
	})
}

// isWide takes more than a byte order mark: a script with one in front would be shown as noise.
// In UTF-16 every line break has a NUL.
func isWide(content []byte) bool {
	return hasWideMark(content) && (bytes.IndexByte(content, 0) >= 0 || !bytes.Contains(content, []byte("\n")))
}

func hasWideMark(content []byte) bool {
	return bytes.HasPrefix(content, []byte{0xFF, 0xFE}) || bytes.HasPrefix(content, []byte{0xFE, 0xFF})
}
