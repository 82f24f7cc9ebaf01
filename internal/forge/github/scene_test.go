package github_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"reflect"
	"strings"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/forgetest/githubtest"
	"twofold/internal/testkit/tools"
)

// The scene's branch adds lines 11 to 20 to this file, so that its diff shows lines 8 to 20.
const notes = "notes.txt"

// scene is a repository whose branch is one commit ahead of main.
type scene struct {
	*testing.T
	hub    *githubtest.Repository
	clone  *forgetest.Clone
	owner  forge.Forge
	head   forge.Head
	commit git.ID
}

// newEmptyScene has no commits.
func newEmptyScene(t *testing.T) *scene {
	t.Parallel()
	hub := githubtest.Start(t)
	// gh would fill in ":branch", were it not escaped.
	head := forge.Head{Repository: hub.Address().Repository, Branch: "branch/#1"}
	return &scene{T: t, hub: hub, owner: hub.As(forgetest.Owner), head: head}
}

func newScene(t *testing.T) *scene {
	s := newEmptyScene(t)
	s.clone = forgetest.NewClone(t, s.hub, forgetest.Owner)
	s.clone.Commit(notes, strings.Join(numbered("line %d\n", 10), ""))
	s.clone.Git("switch", "--create", string(s.head.Branch))
	s.commit = s.clone.Commit(notes, strings.Join(numbered("line %d\n", 20), ""))
	s.clone.Git("push", "origin", "main", string(s.head.Branch))
	return s
}

func numbered(format string, count int) []string {
	var texts []string
	for index := range count {
		texts = append(texts, fmt.Sprintf(format, index+1))
	}
	return texts
}

func (s *scene) openPull() int {
	s.Helper()
	opened, err := s.owner.OpenPull(s.Context(), s.head, "main", forge.PullText{Title: "Add lines"})
	s.check(err)
	return opened.Number
}

func (s *scene) review(lines ...int) forge.Review {
	review := forge.Review{Commit: s.commit, Body: "A review."}
	for index, line := range lines {
		review.Comments = append(review.Comments, forge.LineComment{File: notes, Line: line, Body: fmt.Sprint("finding ", index+1)})
	}
	return review
}

func (s *scene) threads(number int) []forge.Thread {
	s.Helper()
	threads, err := s.owner.Threads(s.Context(), number)
	s.check(err)
	return threads
}

// byHand does with gh what Twofold's client never does. It returns the answer, be that a refusal.
func (s *scene) byHand(user, path, body string) json.RawMessage {
	command := exec.Command(tools.Find("gh"), "api", "repos/"+string(s.head.Repository)+path)
	if body != "" {
		command.Args = append(command.Args, "--input", "-")
		command.Stdin = strings.NewReader(body)
	}
	command.Dir = s.TempDir()
	command.Env = s.hub.WholeEnv(user)
	answer, _ := command.Output()
	return answer
}

func (s *scene) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// wantFailure looks for the words in the message and the cure.
func (s *scene) wantFailure(err error, cause forge.Cause, words ...string) {
	s.Helper()
	if !forge.Is(err, cause) {
		s.Fatalf("got %v, want a failure with cause %d", err, cause)
	}
	problem := fault.From(err)
	for _, each := range words {
		if !strings.Contains(problem.Message+"\n"+problem.Cure, each) {
			s.Errorf("%q and %q lack %q", problem.Message, problem.Cure, each)
		}
	}
}

func want[Value any](s *scene, what string, got, wanted Value) {
	s.Helper()
	if !reflect.DeepEqual(got, wanted) {
		s.Fatalf("%s:\n got %+v\nwant %+v", what, got, wanted)
	}
}
