package github_test

import (
	"slices"
	"strings"
	"testing"

	"twofold/internal/forge"
	"twofold/internal/testkit/forgetest"
)

func bodies(comments []forge.Comment) []string {
	var texts []string
	for _, each := range comments {
		texts = append(texts, each.Body)
	}
	return texts
}

func TestListsAreWhole(t *testing.T) {
	s := newScene(t)
	number := s.openPull()
	s.hub.AddComments(number, forgetest.Writer, numbered("comment %d", 205)...)
	s.check(s.owner.PostReview(t.Context(), number, s.review(slices.Repeat([]int{12}, 205)...)))
	s.hub.AddReplies(number, s.threads(number)[204], forgetest.Writer, numbered("reply %d", 205)...)

	threads := s.threads(number)
	want(s, "threads", len(threads), 205)
	want(s, "the last thread", bodies(threads[204].Comments), append([]string{"finding 205"}, numbered("reply %d", 205)...))
	comments, err := s.owner.PullComments(t.Context(), number)
	s.check(err)
	want(s, "conversation", bodies(comments), append(numbered("comment %d", 205), "A review."))
}

func TestOneBadCommentRefusesTheWholeReview(t *testing.T) {
	s := newScene(t)
	number := s.openPull()
	s.wantFailure(s.owner.PostReview(t.Context(), number, s.review(8, 7)), forge.Rejected, "Line could not be resolved")
	s.wantFailure(s.owner.PostReview(t.Context(), number, s.review(20, 21)), forge.Rejected, "Line could not be resolved")
	long := s.review(8, 20)
	long.Comments[1].Body = strings.Repeat("é", 65_537)
	s.wantFailure(s.owner.PostReview(t.Context(), number, long), forge.Rejected, "too long")
	want(s, "threads", len(s.threads(number)), 0)
	long.Comments[1].Body = strings.Repeat("é", 65_536)
	s.check(s.owner.PostReview(t.Context(), number, long))
}

func TestAPendingReviewIsUnreadAndHasItsCure(t *testing.T) {
	s := newScene(t)
	number := s.openPull()
	s.check(s.owner.PostReview(t.Context(), number, s.review(11)))
	s.byHand(forgetest.Owner, "/pulls/1/reviews", `{"body": "Half done.", "comments": [{"path": "notes.txt", "line": 12, "body": "Hm."}]}`)

	threads := s.threads(number)
	want(s, "threads", len(threads), 1)
	comments, err := s.owner.PullComments(t.Context(), number)
	s.check(err)
	want(s, "conversation", bodies(comments), []string{"A review."})
	const cure = "Submit or discard it at https://github.com/alice/"
	s.wantFailure(s.owner.PostReview(t.Context(), number, s.review(13)), forge.Rejected, cure)
	s.wantFailure(s.owner.Reply(t.Context(), number, threads[0], "Done."), forge.Rejected, cure)
}

func TestAThreadFollowsItsLine(t *testing.T) {
	s := newScene(t)
	number := s.openPull()
	s.check(s.owner.PostReview(t.Context(), number, s.review(11, 12)))
	s.byHand(forgetest.Writer, "/pulls/1/reviews", `{"event": "APPROVE", "comments": [{"path": "notes.txt", "line": 9, "side": "LEFT", "body": "Hm."}]}`)
	s.clone.Commit(notes, strings.Replace(strings.Join(numbered("line %d\n", 20), ""), "line 11\n", "two\nlines\n", 1))
	s.clone.Git("push", "origin", "HEAD")

	threads := s.threads(number)
	want(s, "lines", []int{threads[0].Line, threads[1].Line, threads[2].Line}, []int{0, 13, 9})
	want(s, "on the old side", []bool{threads[1].IsOldSide, threads[2].IsOldSide}, []bool{false, true})
	s.wantFailure(s.hub.As(forgetest.Stranger).Resolve(t.Context(), number, threads[0]), forge.Forbidden)
}
