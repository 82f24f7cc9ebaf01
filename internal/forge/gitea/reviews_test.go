package gitea_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"testing"

	"twofold/internal/forge"
	"twofold/internal/git"
	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/forgetest/giteatest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// reviewed is pull request 1 of a new repository, which changes the second line of notes.txt.
type reviewed struct {
	*testing.T
	forgetest.Repository
	clone  *forgetest.Clone
	commit git.ID
}

func newReviewed(t *testing.T) reviewed {
	repository := giteatest.New(t)
	clone := forgetest.NewClone(t, repository, forgetest.Owner)
	clone.Commit("notes.txt", "one\n2\n")
	clone.Git("switch", "--create", "topic")
	commit := clone.Commit("notes.txt", "one\ntwo\n")
	clone.Git("push", "origin", "main", "topic")
	head := forge.Head{Repository: repository.Address().Repository, Branch: "topic"}
	_, err := repository.As(forgetest.Owner).OpenPull(t.Context(), head, "main", forge.PullText{Title: "Spell it"})
	check(t, err)
	return reviewed{T: t, Repository: repository, clone: clone, commit: commit}
}

func (r reviewed) reviewsPath() string {
	return fmt.Sprintf("/repos/%s/pulls/1/reviews", r.Address().Repository)
}

func (r reviewed) reviewByHand(user, event, side, body string) {
	comments := []giteatest.Fields{{"path": "notes.txt", side: 2, "body": body}}
	review := giteatest.Fields{"event": event, "body": "By hand.", "comments": comments}
	giteatest.Call(r, user, http.MethodPost, r.reviewsPath(), review)
}

func (r reviewed) post(user string, comments ...forge.LineComment) error {
	return r.As(user).PostReview(r.Context(), 1, forge.Review{Commit: r.commit, Body: "Summary.", Comments: comments})
}

func onLineTwo(body string) forge.LineComment {
	return forge.LineComment{File: "notes.txt", Line: 2, Body: body}
}

// Gitea fails on this one only after it has stored those before it.
var outsideRepository = forge.LineComment{File: "../notes.txt", Line: 1, Body: "Outside."}

// leaveHalfPosted makes a pending review with no summary, as a browser does, or a client that is killed.
func (r reviewed) leaveHalfPosted(user, body string) {
	mend := r.Break("^DELETE ", false)
	defer mend()
	wantCause(r.T, r.post(user, onLineTwo(body), outsideRepository), forge.Unavailable, "500")
}

func (r reviewed) wantPending(count int) {
	r.Helper()
	var reviews []struct{ State string }
	check(r.T, json.Unmarshal(giteatest.Call(r, giteatest.Admin, http.MethodGet, r.reviewsPath(), nil), &reviews))
	reviews = slices.DeleteFunc(reviews, func(one struct{ State string }) bool { return one.State != "PENDING" })
	if len(reviews) != count {
		r.Fatalf("%d reviews are pending, want %d", len(reviews), count)
	}
}

func (r reviewed) wantThreads(wanted ...string) []forge.Thread {
	r.Helper()
	threads, err := r.As(forgetest.Writer).Threads(r.Context(), 1)
	check(r.T, err)
	var got []string
	for _, thread := range threads {
		text := fmt.Sprintf("%d old=%t resolved=%t", thread.Line, thread.IsOldSide, thread.IsResolved)
		for _, one := range thread.Comments {
			text += " " + one.Body
		}
		got = append(got, text)
	}
	if !slices.Equal(got, wanted) {
		r.Fatalf("got %q, want %q", got, wanted)
	}
	return threads
}

func TestNoPartOfAFailedReviewIsPublished(t *testing.T) {
	t.Parallel()
	pull := newReviewed(t)
	wantCause(t, pull.post(forgetest.Writer, onLineTwo("First."), outsideRepository), forge.Unavailable, "500")
	pull.wantPending(0)

	pull.leaveHalfPosted(forgetest.Writer, forge.Marker("finding").On("Second."))
	pull.wantPending(1)
	check(t, pull.post(forgetest.Writer, onLineTwo("Third.")))
	pull.wantPending(0)
	pull.wantThreads("2 old=false resolved=false Third.")
}

func TestAPendingReviewByHandIsLeftAlone(t *testing.T) {
	t.Parallel()
	pull := newReviewed(t)
	pull.reviewByHand(forgetest.Writer, "PENDING", "new_position", "Private.")
	pull.leaveHalfPosted(forgetest.Owner, "Private too.")
	// An admin sees those two, and must neither be stopped by them nor delete them.
	check(t, pull.post(giteatest.Admin, onLineTwo("Public.")))
	thread := pull.wantThreads("2 old=false resolved=false Public.")[0]
	for _, user := range []string{forgetest.Writer, forgetest.Owner} {
		wantCause(t, pull.post(user, onLineTwo("Twofold's.")), forge.Rejected, "pending review")
		wantCause(t, pull.As(user).Reply(t.Context(), 1, thread, "Done."), forge.Rejected, "pending review")
	}
	pull.wantPending(2)
}

func TestThreadsOnOneLineNumberStayApart(t *testing.T) {
	t.Parallel()
	pull := newReviewed(t)
	pull.reviewByHand(forgetest.Writer, "COMMENT", "old_position", "Removed.")
	pull.reviewByHand(forgetest.Writer, "COMMENT", "new_position", "Added.")
	threads := pull.wantThreads("2 old=true resolved=false Removed.", "2 old=false resolved=false Added.")
	pull.ResolveThread(1, threads[1])

	pull.commit = pull.clone.Commit("notes.txt", "one\nother code\ntwo\n")
	pull.clone.Git("push", "origin", "topic")
	check(t, pull.post(forgetest.Writer, onLineTwo("Other.")))
	for _, thread := range threads {
		check(t, pull.As(forgetest.Owner).Reply(t.Context(), 1, thread, "Done."))
	}
	pull.wantThreads("2 old=true resolved=false Removed. Done.", "2 old=false resolved=true Added. Done.", "2 old=false resolved=false Other.")
}
