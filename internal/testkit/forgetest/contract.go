package forgetest

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/git"
)

// Contract tests what every forge.Forge must do. Its lists have manyItems, so a server's pages should be shorter.
func Contract(t *testing.T, newRepository func(testing.TB) Repository) {
	for name, test := range map[string]func(*scene){
		"repository":       testRepository,
		"issues":           testIssues,
		"pull request":     testPull,
		"many pulls":       testManyPulls,
		"fork":             testFork,
		"reviews":          testReviews,
		"many comments":    testManyComments,
		"statuses":         testStatuses,
		"failing to read":  testFailingToRead,
		"failing to write": testFailingToWrite,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(newScene(t, newRepository(t)))
		})
	}
}

const manyItems = 7

// The branch of each scene adds lines 3 to 12 to this file.
const (
	changedFile               = "docs/some notes.txt"
	featureBranch  git.Branch = "topic/feature"
	firstAddedLine            = 3
)

// scene is a repository with main, and a branch that is one commit ahead.
type scene struct {
	*testing.T
	repository    Repository
	clone         *Clone
	owner, writer forge.Forge
	head          forge.Head
	commit        git.ID
}

func newScene(t *testing.T, repository Repository) *scene {
	clone := NewClone(t, repository, Owner)
	clone.Commit(changedFile, numberedLines(2))
	clone.Git("switch", "--create", string(featureBranch))
	commit := clone.Commit(changedFile, numberedLines(12))
	clone.Git("push", "origin", "main", string(featureBranch))
	return &scene{
		T:          t,
		repository: repository,
		clone:      clone,
		owner:      repository.As(Owner),
		writer:     repository.As(Writer),
		head:       forge.Head{Repository: repository.Address().Repository, Branch: featureBranch},
		commit:     commit,
	}
}

func numberedLines(count int) string {
	var text strings.Builder
	for index := range count {
		fmt.Fprintf(&text, "line %d\n", index+1)
	}
	return text.String()
}

func (s *scene) openPull() forge.Pull {
	s.Helper()
	opened, err := s.owner.OpenPull(s.Context(), s.head, "main", forge.PullText{Title: "Add lines", Body: "Ten of them."})
	s.check(err)
	return opened
}

func (s *scene) pull(number int) forge.Pull {
	s.Helper()
	found, err := s.writer.Pull(s.Context(), number)
	s.check(err)
	return found
}

func (s *scene) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) wantFailure(what string, err error, causes ...forge.Cause) {
	s.Helper()
	if !forge.Is(err, causes...) {
		s.Errorf("%s: got %v, want a failure with a cause among %v", what, err, causes)
		return
	}
	if problem := fault.From(err); problem.Message == "" || problem.Cure == "" {
		s.Errorf("%s: %+v lacks a message or a cure", what, problem)
	}
}

func want[Value any](s *scene, what string, got, wanted Value) {
	s.Helper()
	if !reflect.DeepEqual(got, wanted) {
		s.Fatalf("%s:\n got %+v\nwant %+v", what, got, wanted)
	}
}
