package forgetest

import (
	"fmt"
	"slices"

	"twofold/internal/forge"
)

// said has a "login: body" for each comment. It also checks their IDs and URLs.
func (s *scene) said(comments []forge.Comment, err error) []string {
	s.Helper()
	s.check(err)
	var lines []string
	isTaken := map[string]bool{"": true}
	for _, one := range comments {
		if isTaken[one.ID] || one.URL == "" {
			s.Errorf("%+v lacks a URL, or an ID of its own", one)
		}
		isTaken[one.ID] = true
		lines = append(lines, one.Author.Login+": "+one.Body)
	}
	return lines
}

func (s *scene) threads(number, count int) []forge.Thread {
	s.Helper()
	threads, err := s.owner.Threads(s.Context(), number)
	s.check(err)
	if len(threads) != count {
		s.Fatalf("want %d threads, got %+v", count, threads)
	}
	return threads
}

// reviewOf has one comment for each body, on the added lines in turn.
func (s *scene) reviewOf(summary string, bodies ...string) forge.Review {
	review := forge.Review{Commit: s.commit, Body: summary}
	for index, body := range bodies {
		review.Comments = append(review.Comments, forge.LineComment{File: changedFile, Line: firstAddedLine + index, Body: body})
	}
	return review
}

func testIssues(s *scene) {
	ctx := s.Context()
	number := s.repository.OpenIssue(Stranger, "It is short", "Add lines.\n\nPlease.")
	issue, err := s.owner.Issue(ctx, number)
	s.check(err)
	author := forge.Author{Login: Stranger, Association: issue.Author.Association}
	want(s, "issue", issue, forge.Issue{Number: number, URL: issue.URL, Title: "It is short", Body: "Add lines.\n\nPlease.", Author: author, State: forge.Open})
	want(s, "it has a URL", issue.URL != "", true)
	canWrite, err := s.writer.CanWrite(ctx, issue.Author)
	s.check(err)
	want(s, "its author can write", canWrite, false)

	var wanted []string
	for index := range manyItems {
		body := forge.Marker("note").On(fmt.Sprint("comment ", index))
		s.check(s.writer.PostComment(ctx, number, body))
		wanted = append(wanted, Writer+": "+body)
	}
	s.repository.Close(number)
	want(s, "comments", s.said(s.owner.IssueComments(ctx, number)), wanted)
	issue, err = s.owner.Issue(ctx, number)
	s.check(err)
	want(s, "state", issue.State, forge.Closed)

	issue, err = s.owner.Issue(ctx, s.openPull().Number)
	s.check(err)
	want(s, "it is a pull request", issue.IsPull, true)
}

func testReviews(s *scene) {
	ctx := s.Context()
	number := s.openPull().Number
	s.threads(number, 0)
	s.check(s.writer.PostComment(ctx, number, "Looking."))
	s.check(s.writer.PostReview(ctx, number, s.reviewOf("Two things.", "First.", "Second.")))
	s.check(s.owner.PostReview(ctx, number, s.reviewOf("A review of my own.")))

	threads := s.threads(number, 2)
	for index, thread := range threads {
		want(s, "thread", thread, forge.Thread{ID: thread.ID, File: changedFile, Line: firstAddedLine + index, Comments: thread.Comments})
	}
	s.check(s.owner.Reply(ctx, number, threads[0], "Why?"))

	s.clone.Commit(changedFile, "a new first line\n"+numberedLines(12))
	s.clone.Git("push", "origin", string(featureBranch))
	s.check(s.owner.Reply(ctx, number, s.threads(number, 2)[1], "It has moved."))

	later := s.threads(number, 2)
	want(s, "IDs", []string{later[0].ID, later[1].ID}, []string{threads[0].ID, threads[1].ID})
	want(s, "first thread", s.said(later[0].Comments, nil), []string{Writer + ": First.", Owner + ": Why?"})
	want(s, "second thread", s.said(later[1].Comments, nil), []string{Writer + ": Second.", Owner + ": It has moved."})
	conversation, err := s.owner.PullComments(ctx, number)
	want(s, "conversation", s.said(conversation, err), []string{Writer + ": Looking.", Writer + ": Two things.", Owner + ": A review of my own."})
	s.said(slices.Concat(conversation, later[0].Comments, later[1].Comments), nil)

	s.repository.ResolveThread(number, later[0])
	later = s.threads(number, 2)
	want(s, "resolved by hand", []bool{later[0].IsResolved, later[1].IsResolved}, []bool{true, false})
	err = s.owner.Resolve(ctx, number, later[1])
	if err != nil {
		s.wantFailure("resolving", err, forge.Unsupported)
	}
	want(s, "resolved", s.threads(number, 2)[1].IsResolved, err == nil)
}

func testManyComments(s *scene) {
	ctx := s.Context()
	number := s.openPull().Number
	var summaries []string
	for index := range manyItems {
		comment := forge.LineComment{File: changedFile, Line: firstAddedLine + index, Body: "Here."}
		summary := fmt.Sprint("review ", index)
		s.check(s.writer.PostReview(ctx, number, forge.Review{Commit: s.commit, Body: summary, Comments: []forge.LineComment{comment}}))
		summaries = append(summaries, Writer+": "+summary)
	}
	first := s.threads(number, manyItems)[0]
	replies := []string{Writer + ": Here."}
	for index := range manyItems - 1 {
		reply := fmt.Sprint("reply ", index)
		s.check(s.owner.Reply(ctx, number, first, reply))
		replies = append(replies, Owner+": "+reply)
	}
	want(s, "replies", s.said(s.threads(number, manyItems)[0].Comments, nil), replies)
	want(s, "summaries", s.said(s.owner.PullComments(ctx, number)), summaries)
}
