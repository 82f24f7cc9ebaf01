package change

import (
	"context"
	"path"
	"slices"
	"strings"

	"twofold/internal/git"
)

// Reason says why reviewers are not shown a file.
type Reason string

// The reasons.
const (
	Binary     Reason = "binary"
	LockFile   Reason = "lock file"
	Data       Reason = "data over 256 KiB"
	Excluded   Reason = "in exclude"
	Generated  Reason = "generated"
	Outputs    Reason = "notebook outputs"
	Secret     Reason = "encrypted with git-crypt"
	Submodule  Reason = "submodule"
	LFS        Reason = "stored in Git LFS"
	Repository Reason = "a repository of its own"
)

// standsIn says that the commit holds something in place of the file's content. Such a file is named even when it is shown.
func (r Reason) standsIn() bool { return r == Submodule || r == LFS || r == Secret }

const maxDataBytes = 256 << 10

var dataExtensions = strings.Fields(".csv .tsv .psv .arff .json .jsonl .ndjson .geojson .topojson .har .log")

// edits describes both sides of each change. It goes by names first, then by sizes, and only then opens a file.
func (s Span) edits(ctx context.Context, dir git.Dir) ([]edit, error) {
	changes, err := s.changes(ctx, dir)
	if err != nil {
		return nil, err
	}
	edits := make([]edit, len(changes))
	for i, change := range changes {
		edits[i] = edit{
			Change: change,
			before: newVersion(change.OldPath, change.Old, change.OldMode),
			after:  newVersion(change.Path, change.New, change.NewMode),
		}
	}
	if err := markExcluded(ctx, s.Exclude, stillReviewable(edits, s.Paths)); err != nil {
		return nil, err
	}
	if err := markData(ctx, dir, stillReviewable(edits, s.Paths)); err != nil {
		return nil, err
	}
	if err := inspect(ctx, dir, stillReviewable(edits, nil)); err != nil {
		return nil, err
	}
	if err := s.applyFilters(ctx, dir, edits); err != nil {
		return nil, err
	}
	return edits, markGenerated(ctx, dir, s.Base, stillReviewable(edits, s.Paths))
}

// stillReviewable lists the versions that have no reason to be left out so far, but for the named files.
func stillReviewable(edits []edit, named []string) (files []*version) {
	for i := range edits {
		for _, side := range []*version{&edits[i].before, &edits[i].after} {
			if side.reviewable() && !slices.Contains(named, side.path) {
				files = append(files, side)
			}
		}
	}
	return files
}

func markExcluded(ctx context.Context, patterns []string, files []*version) error {
	excluded, err := git.Matching(ctx, patterns, pathsOf(files))
	for _, file := range files {
		if excluded[file.path] {
			file.reason = Excluded
		}
	}
	return err
}

func markData(ctx context.Context, dir git.Dir, files []*version) error {
	files = slices.DeleteFunc(files, func(file *version) bool { return !slices.Contains(dataExtensions, extension(file.path)) })
	sizes, err := dir.Sizes(ctx, entriesOf(files))
	for i, size := range sizes {
		// A log that outgrows a whole review is stray output. It counts, so that it is refused before anyone commits it.
		isRunawayLog := extension(files[i].path) == ".log" && size > MaxBytes
		if size > maxDataBytes && !isRunawayLog {
			files[i].reason = Data
		}
	}
	return err
}

func markGenerated(ctx context.Context, dir git.Dir, base git.ID, files []*version) error {
	account, err := readAccount(ctx, dir, base, files)
	for _, file := range files {
		if account.callsGenerated(*file) {
			file.reason = Generated
		}
	}
	return err
}

func extension(file string) string { return strings.ToLower(path.Ext(file)) }
