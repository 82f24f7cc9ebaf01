package pulls

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/result"
	"twofold/internal/testkit/forgetest"
)

// fromAFork has a stranger open a pull request of whatever is committed in their clone.
func (s team) fromAFork(change func(stranger team)) (stranger team, pull forge.Pull) {
	stranger = s.cloneAs(forgetest.Stranger)
	fork := s.project.Fork(forgetest.Stranger)
	stranger.Git("remote", "set-url", "origin", fork.RemoteURL())
	change(stranger)
	stranger.Git("push", "--quiet", "origin", "HEAD:refs/heads/feature")
	head := forge.Head{Repository: fork.Address().Repository, Branch: "feature"}
	pull, err := s.as(forgetest.Stranger).OpenPull(s.t.Context(), head, "main", forge.PullText{Title: "Speed it up", Body: "It caches the rates."})
	s.check(err)
	return stranger, pull
}

const threeFindings = `finding = [
  { title = "Stale cache", file = "main.go", line = 1, focus = "all" },
  { title = "Far from the change", file = "main.go", line = 25, severity = "medium", verdict = "unsure" },
  { title = "Leak", file = "cache.go", line = 2 },
]`

func TestAForksPullRequestIsReviewedAndCommentedOnOnce(t *testing.T) {
	onEachForge(t, func(s team) {
		t := s.t
		stranger, pull := s.fromAFork(func(stranger team) {
			stranger.Write("cache.go", numbered(20))
			stranger.Write(".twofold.toml", "checks = [\"touch $FAKE_DIR/ran\"]\n")
			stranger.commit("main.go", "// cached\n"+numbered(30))
		})
		number := strconv.Itoa(pull.Number)
		s.Write("mine.go", "// my own work\n")
		checkout := s.Git("status", "--porcelain", "--branch")
		s.Script(threeFindings)

		s.Twofold(result.Findings, "review", "--pr", pull.URL)
		s.want("the prompt", s.Read("../requests/b-review-all-1.txt"), "Speed it up", "It caches the rates.", "+// cached", "!my own work")
		if len(s.comments(pull.Number)) != 0 {
			t.Error("it posted unasked")
		}
		for range 2 {
			told := s.Twofold(result.Findings, "review", "--pr", number, "--comment")
			if reviews := s.comments(pull.Number); len(reviews) != 1 || len(s.threads(pull.Number)) != 2 || len(told.Calls) != 0 || told.PR.URL != pull.URL {
				t.Fatalf("after %d calls it has posted %+v and %+v", len(told.Calls), reviews, s.threads(pull.Number))
			}
		}
		s.want("the body", s.comments(pull.Number)[0].Body, "Far from the change", "first (a) maintains it", "second (b) maintains it")

		s.Script("")
		s.awaitHead(pull.Number, stranger.pushTo("feature", "cache.go", numbered(20)+"// closed\n"))
		s.Twofold(result.Findings, "review", "--pr", number, "--comment")
		s.want("the second prompt", s.Read("../requests/b-review-all-1.txt"), "+// closed", "!+// cached")
		threads := s.threads(pull.Number)
		for _, thread := range threads {
			canResolve := s.project.Address().Kind == forge.GitHub
			if thread.IsResolved != (canResolve && thread.File == "cache.go") || len(thread.Comments) != 1 || len(threads) != 2 {
				t.Errorf("a thread is %+v", thread)
			}
		}
		if now := s.Git("status", "--porcelain", "--branch"); now != checkout || s.Git("branch", "--format=%(refname)") != "refs/heads/main" {
			t.Errorf("the checkout is %s", now)
		}

		// With no memory and new words, a line gets no second thread.
		s.Script(`finding = [{ title = "The cache goes stale", file = "main.go", line = 1 }]`)
		s.Twofold(result.Findings, "review", "--pr", number, "--comment", "--fresh")
		if len(s.threads(pull.Number)) != 2 {
			t.Errorf("the threads are %+v", s.threads(pull.Number))
		}
		s.want("the body", s.lastComment(pull.Number), "The cache goes stale", "1 issue below", "!Posted before")
	})
}

func (s team) lastComment(number int) string {
	comments := s.comments(number)
	return comments[len(comments)-1].Body
}

func TestNoEarlierPostHidesWhatAReviewHasToSay(t *testing.T) {
	onForge(t, "github", func(s team) {
		_, pull := s.fromAFork(func(stranger team) {
			stranger.Write("other.go", "// other\n")
			stranger.commit("cache.go", numbered(20))
		})
		review := func(outcome result.Outcome, more ...string) string {
			s.Twofold(outcome, append([]string{"review", "--pr", strconv.Itoa(pull.Number), "--comment", "--fresh"}, more...)...)
			return s.lastComment(pull.Number)
		}
		s.want("a review of one file", review(result.Clean, "cache.go", "--focus", "security"), "Passed, in a partial review", "`cache.go`", "security")
		passed := review(result.Clean)
		s.want("a review of all", passed, "Passed", "!partial")

		s.Script(`finding = [{ title = "Unchecked input", file = "cache.go", line = 2, severity = "high" }]`)
		review(result.Findings)
		s.Script(`finding = [{ title = "Unchecked input", file = "cache.go", line = 2, severity = "critical" }]`)
		s.want("a graver rating", review(result.Findings), "critical")
		s.Script(`finding = [{ title = "SQL injection", file = "cache.go", line = 2, severity = "critical" }]`)
		s.want("another issue on that line", review(result.Findings), "SQL injection", "1 issue below")

		// A stranger posts the markers of the review that is to come, and one on the line of the issue after it.
		forged := forge.LineComment{File: "cache.go", Line: 5, Body: forge.Marker("issue:x:y").On("Fine.")}
		s.check(s.as(forgetest.Stranger).PostReview(s.t.Context(), pull.Number, forge.Review{
			Commit: pull.Commit, Body: forge.MarkerOf(passed).On("Forged"), Comments: []forge.LineComment{forged},
		}))
		s.Script("")
		s.want("a verdict that was given before", review(result.Clean), "Passed", "!Forged")
		s.Script(`finding = [{ title = "Leak", file = "cache.go", line = 5 }]`)
		s.want("an issue on the forged line", review(result.Findings), "1 inline comment")
	})
}

func TestNothingIsPostedOnAHeadThatHasMovedAndNothingTwice(t *testing.T) {
	onEachForge(t, func(s team) {
		stranger, pull := s.fromAFork(func(stranger team) { stranger.commit("cache.go", numbered(20)) })
		number := strconv.Itoa(pull.Number)
		s.Script(threeFindings)
		s.Twofold(result.Budget, "review", "--pr", number, "--comment", "--max-calls", "1")
		s.awaitHead(pull.Number, stranger.pushTo("feature", "more.go", "// more\n"))
		late := s.Twofold(result.Findings, "resume", "--max-calls", "20")
		s.want("the notes", strings.Join(late.Notes, "\n"), "Nothing was posted")
		if posted := s.comments(pull.Number); len(posted) != 0 {
			s.t.Errorf("it posted %+v", posted)
		}

		s.Script("")
		mend := s.project.Break(`POST .*/reviews$`, true)
		s.Twofold(result.Failed, "review", "--pr", number, "--comment")
		mend()
		before := s.calls()
		s.Twofold(result.Findings, "resume")
		if posted := s.comments(pull.Number); len(posted) != 1 || len(s.threads(pull.Number)) != 1 || s.calls() != before {
			s.t.Errorf("it posted %+v", posted)
		}

		s.commit("later.go", "// later\n")
		s.Git("push", "--quiet", "origin", "main")
		s.Git("fetch", "--quiet", "--depth=1", "origin")
		s.refused("in common with pull request "+number, "review", "--pr", number)

		s.project.Close(pull.Number)
		s.refused("is closed", "review", "--pr", number)
	})
}

func TestTwoHundredFindingsOnThreeHundredFilesArePostedWhole(t *testing.T) {
	onForge(t, "github", func(s team) {
		_, pull := s.fromAFork(func(stranger team) {
			for i := range 300 {
				stranger.Write(fmt.Sprintf("file%d.go", i), fmt.Sprintf("// file %d\n", i))
			}
			stranger.commit("main.go", "// cached\n"+numbered(30))
		})
		var findings []string
		for i := range 200 {
			// Half of them are beyond the diff.
			findings = append(findings, fmt.Sprintf(`{ title = "Defect %d. %s", file = "file%d.go", line = %d, verdict = "unsure" }`, i, strings.Repeat("word ", 30), i, 1+i%2*9))
		}
		s.Script("finding = [\n" + strings.Join(findings, ",\n") + "\n]")
		told := s.Twofold(result.Findings, "review", "--pr", strconv.Itoa(pull.Number), "--comment")

		var posted strings.Builder
		threads := s.threads(pull.Number)
		for _, thread := range threads {
			posted.WriteString(thread.Comments[0].Body)
		}
		for _, comment := range s.comments(pull.Number) {
			posted.WriteString(comment.Body)
		}
		for i := range 200 {
			if !strings.Contains(posted.String(), fmt.Sprintf("Defect %d. ", i)) {
				s.t.Errorf("finding %d is missing", i)
			}
		}
		if len(told.Issues) != 200 || len(threads) != 100 || git.ID(told.Head) != pull.Commit {
			s.t.Errorf("%d issues made %d threads", len(told.Issues), len(threads))
		}
	})
}
