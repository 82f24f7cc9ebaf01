package review

import (
	"cmp"
	"context"
	"slices"

	"twofold/internal/change"
	"twofold/internal/config"
	"twofold/internal/git"
	"twofold/internal/issue"
	"twofold/internal/project"
	"twofold/internal/prompt"
	"twofold/internal/protocol"
	"twofold/internal/run"
)

// source is where a round's material is read: in the run's worktree or, for a dry run, in the user's checkout.
type source struct {
	repo    git.Repo
	dir     git.Dir
	head    git.ID
	setting func(ctx context.Context, kind protocol.TargetType, files []string) prompt.Setting
	warn    func(line string)
}

// material is what one round's reviewers are given. Gathering it changes nothing.
type material struct {
	source
	// opening is the run as the round found it, with its settings and its loop.
	opening  run.Run
	settings config.Config
	loop     run.Loop
	number   int

	// delta says that change holds only what is new since it was last reviewed. whole is the whole change, where that is needed.
	delta          bool
	change, whole  change.Change
	isUnreviewable bool
	kind           protocol.TargetType
	team           []protocol.Focus
	job            prompt.Setting
	// newPackages are those of the whole change, and unseenPackages those that no earlier round was told of.
	newPackages, unseenPackages []string

	// recalled has the findings of an earlier review.
	recalled []*issue.Finding
	// toConfirm are the issues on which each reviewer must give its word, and standing those on which it may.
	toConfirm, standing []issue.Issue
}

func gather(ctx context.Context, opening run.Run, from source) (material, error) {
	loop := opening.Loop(opening.Stage())
	m := material{source: from, opening: opening, settings: opening.Config(), loop: loop, number: loop.Rounds + 1, delta: loop.Reviewed != ""}
	m.toConfirm = m.issuesIn(issue.FixUnreviewed)
	if err := m.load(ctx); err != nil || m.isUnreviewable {
		return m, opening.WithTaskCure(err)
	}
	m.chooseKindAndTeam()
	m.job = m.setting(ctx, m.kind, m.change.Files)
	m.job.Memory = opening.Memory()
	m.job.Installed = project.InstalledSources(m.repo.Path, m.dir.Path, m.change.Files)
	err := m.findNewPackages(ctx)
	return m, err
}

// load reads the change.
func (m *material) load(ctx context.Context) (err error) {
	span := change.Span{From: m.loop.From, To: m.head, Paths: m.loop.Paths, Base: m.opening.Base(), Exclude: m.settings.Exclude}
	if !m.delta || m.opening.HasQA() {
		span.Paths, err = m.pathsWithFixes(ctx)
		if err != nil {
			return err
		}
		m.whole, err = change.Load(ctx, m.dir, span)
		m.isUnreviewable = len(m.whole.Sections) == 0
		m.change = m.whole
		if err != nil || m.isUnreviewable {
			return err
		}
	}
	switch {
	case m.delta:
		m.change, err = change.LoadSince(ctx, m.dir, span, m.loop.Reviewed)
	case m.isRecalling():
		m.recall(ctx, span)
	}
	return cmp.Or(err, ctx.Err())
}

// pathsWithFixes widens a review of named paths to the files that its fixes have touched.
// A reopened review may have a fix and no earlier round to compare with.
func (m *material) pathsWithFixes(ctx context.Context) ([]string, error) {
	if len(m.loop.Paths) == 0 || m.head == m.opening.Origin() {
		return m.loop.Paths, nil
	}
	fixes, err := m.repo.Changes(ctx, m.opening.Origin(), m.head)
	return slices.Concat(m.loop.Paths, git.Paths(fixes)), err
}

// chooseKindAndTeam keeps those of the first round, except that code is reviewed as code whenever a fix brings some in.
func (m *material) chooseKindAndTeam() {
	shown := m.forWholeRun().Shown()
	m.loop.Type = cmp.Or(m.loop.Type, change.TypeOf(shown))
	m.kind = m.loop.Type
	if !m.loop.TypeGiven && change.HasCode(shown) {
		m.kind = protocol.TypeCode
	}
	m.team = m.settings.Team()
	if len(m.team) == 0 && !m.loop.IsQuick() {
		m.team = m.loop.Team
	}
	if len(m.team) == 0 {
		m.team = change.TeamFor(m.loop.Type, shown, m.opening.Task() != "")
	}
}

// forWholeRun is what the round adds to the run's account. A first round speaks for the whole change, however little of it is read.
func (m *material) forWholeRun() change.Change {
	if m.isRecalling() {
		return m.whole
	}
	return m.change
}

func (m *material) leftOut() run.LeftOut {
	files := map[string]string{}
	for file, why := range m.forWholeRun().LeftOut {
		files[file] = string(why)
	}
	return run.LeftOut{Files: files}
}

// hasNothingToRead says that nothing or only left-out files are new, and that neither a fix nor a new package waits to be seen.
func (m *material) hasNothingToRead() bool {
	return len(m.change.Sections) == 0 && len(m.toConfirm) == 0 && len(m.unseenPackages) == 0
}

func (m *material) issuesIn(states ...issue.State) []issue.Issue {
	return m.opening.IssuesIn(m.opening.Stage(), states...)
}
