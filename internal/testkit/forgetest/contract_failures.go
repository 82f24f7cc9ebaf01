package forgetest

import (
	"context"
	"errors"

	"twofold/internal/forge"
)

const unknownNumber = 999

func testFailingToRead(s *scene) {
	ctx := s.Context()
	_, err := s.owner.Pull(ctx, unknownNumber)
	s.wantFailure("an unknown pull request", err, forge.NotFound)
	_, err = s.owner.Issue(ctx, unknownNumber)
	s.wantFailure("an unknown issue", err, forge.NotFound)
	_, err = s.owner.Threads(ctx, unknownNumber)
	s.wantFailure("threads of an unknown pull request", err, forge.NotFound)

	mend := s.repository.Break(".", false)
	_, err = s.owner.Repository(ctx)
	s.wantFailure("a broken forge", err, forge.Unavailable)
	mend()
	_, err = s.owner.Repository(ctx)
	s.check(err)

	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	_, err = s.owner.Repository(cancelled)
	want(s, "it says that it was cancelled", errors.Is(err, context.Canceled), true)
}

// testFailingToWrite shows that nothing is added twice when only the forge's answer is lost.
func testFailingToWrite(s *scene) {
	ctx := s.Context()
	s.wantFailure("a comment on nothing", s.owner.PostComment(ctx, unknownNumber, "Hello."), forge.NotFound)

	mend := s.repository.Break("^POST .*/pulls$", true)
	_, err := s.owner.OpenPull(ctx, s.head, "main", forge.PullText{Title: "Add lines"})
	s.wantFailure("opening", err, forge.Unavailable)
	mend()
	pulls, err := s.owner.PullsFrom(ctx, s.head)
	s.check(err)
	want(s, "pull requests", len(pulls), 1)
	number := pulls[0].Number

	for _, afterDoing := range []bool{false, true} {
		mend = s.repository.Break("^POST .*/(comments|reviews)$", afterDoing)
		s.wantFailure("commenting", s.writer.PostComment(ctx, number, "Hello."), forge.Unavailable)
		s.wantFailure("reviewing", s.writer.PostReview(ctx, number, s.reviewOf("One thing.", "This.")), forge.Unavailable)
		mend()
	}
	want(s, "conversation", s.said(s.owner.PullComments(ctx, number)), []string{Writer + ": Hello.", Writer + ": One thing."})
	want(s, "thread", s.said(s.threads(number, 1)[0].Comments, nil), []string{Writer + ": This."})
}
