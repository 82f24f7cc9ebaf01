package pipeline

import (
	"context"
	"io"
	"slices"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/result"
	"twofold/internal/run"
)

// WriteDiff writes what the run changed: a task's whole change, or a review's fixes.
func (p Project) WriteDiff(ctx context.Context, w io.Writer, of run.Run) error {
	return p.writeDiff(ctx, w, of, of.Origin(), nil)
}

// WriteReviewed writes what the run's reviewers looked at, as it now stands.
func (p Project) WriteReviewed(ctx context.Context, w io.Writer, of run.Run) error {
	scope := of.Loop(issue.StageChange).Scope
	return p.writeDiff(ctx, w, of, scope.From, scope.Paths)
}

func (p Project) writeDiff(ctx context.Context, w io.Writer, of run.Run, from git.ID, paths []string) error {
	head, err := p.Repo.Resolve(ctx, string(of.Head()))
	if err != nil {
		return err
	}
	if head == "" {
		return fault.New(fault.State, "git has since thrown away the commits of run "+of.ID(), "`twofold show "+of.ID()+"` still tells what it found and fixed")
	}
	return p.Repo.WriteDiff(ctx, w, from, head, paths...)
}

// largestFiles is how many files a diffstat names.
const largestFiles = 10

// measure records the size of the change for the summary, which can do without it.
func (d driver) measure(ctx context.Context) {
	current := d.run()
	if !current.NeedsMeasuring() {
		return
	}
	counts, err := d.project.Repo.CountLines(ctx, current.Origin(), current.Head())
	if err != nil {
		return
	}
	slices.SortStableFunc(counts, func(a, b git.LineCount) int { return b.Added + b.Deleted - a.Added - a.Deleted })
	stat := result.Diffstat{Files: len(counts), Largest: []result.FileStat{}}
	for i, one := range counts {
		stat.Insertions += one.Added
		stat.Deletions += one.Deleted
		if i < largestFiles {
			stat.Largest = append(stat.Largest, result.FileStat{File: one.Path, Insertions: one.Added, Deletions: one.Deleted})
		}
	}
	_ = d.owner.Apply(run.Measured{From: current.Origin(), To: current.Head(), Diffstat: stat})
}
