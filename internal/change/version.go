package change

import (
	"bytes"
	"context"
	"strings"

	"twofold/internal/git"
	"twofold/internal/project"
	"twofold/internal/text"
)

// peekBytes is as much of a file as git looks at to call it binary.
const peekBytes = 8000

// lfsPointer matches only a file with nothing else in it, so that no line of one can hide code.
var lfsPointer = text.Pattern(`\Aversion https://git-lfs\.github\.com/spec/v1\n(ext-\d-\w+ sha256:[0-9a-f]+\n)*oid sha256:[0-9a-f]+\nsize \d+\n?\z`)

// version is a file on one side of a change. The zero value is no file.
type version struct {
	path string
	blob git.ID
	size int
	// wide says that it is UTF-16, which git takes for binary.
	wide bool
	// crEnds says that its lines end in CR alone, so that git takes it for one line.
	crEnds bool
	// marker is the comment by which it claims to be generated.
	marker string
	// reason is empty if it can be reviewed.
	reason Reason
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

func (v version) exists() bool     { return v.blob != "" }
func (v version) reviewable() bool { return v.exists() && v.reason == "" }

func (v version) entry() git.Entry { return git.Entry{Path: v.path, Blob: v.blob} }

func entriesOf(files []*version) []git.Entry {
	entries := make([]git.Entry, len(files))
	for i, file := range files {
		entries[i] = file.entry()
	}
	return entries
}

func pathsOf(files []*version) []string {
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.path
	}
	return paths
}

// edit is one file's change, with both of its sides described.
type edit struct {
	git.Change
	before, after version
}

// shown holds if either side can be reviewed: no marker, byte or name takes a reviewable file out of review.
func (e edit) shown() bool { return e.before.reviewable() || e.after.reviewable() }

// comesIntoView says that nobody has read the old content, so the new is shown whole.
func (e edit) comesIntoView() bool { return e.before.reason != "" && e.after.reviewable() }

// inspect fills in what the files' first bytes show. Attributes have no say: they belong to the change.
func inspect(ctx context.Context, dir git.Dir, files []*version) error {
	return dir.PeekFiles(ctx, entriesOf(files), peekBytes, func(i int, start []byte, size int) {
		file := files[i]
		decoded := text.DecodeKeepingEndings(start)
		file.size = size
		file.marker = markerIn(file.path, toLF.Replace(decoded))
		switch {
		case isEncrypted(start):
			file.reason = Secret
		case strings.ContainsRune(decoded, 0):
			file.reason = Binary
		case size == len(start) && lfsPointer().Match(start):
			file.reason = LFS
		default:
			file.wide = isWide(start)
			file.crEnds = hasCREnds(decoded)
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

var toLF = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// hasCREnds allows for a few lines that another editor has added.
func hasCREnds(content string) bool {
	alone := strings.Count(content, "\r") - strings.Count(content, "\r\n")
	return alone > strings.Count(content, "\n")
}
