package github_test

import (
	"net/http"
	"strings"
	"testing"

	"twofold/internal/forge"
	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/forgetest/githubtest"
)

func TestWhereDraftsAreRefusedTheTitleSaysIt(t *testing.T) {
	s := newScene(t)
	s.hub.RefuseDrafts()
	draft := forge.PullText{Title: "Add lines", IsDraft: true}
	opened, err := s.owner.OpenPull(t.Context(), s.head, "main", draft)
	s.check(err)
	want(s, "as opened", opened.PullText, draft)
	for _, text := range []forge.PullText{{Title: "Add lines"}, draft} {
		s.check(s.owner.EditPull(t.Context(), opened, text))
		edited, err := s.owner.Pull(t.Context(), opened.Number)
		s.check(err)
		want(s, "as edited", edited.PullText, text)
		want(s, "people see a draft", strings.Contains(string(s.byHand(forgetest.Owner, "/pulls/1", "")), `"Draft: Add lines"`), text.IsDraft)
	}
}

func TestALongTitleIsCutAndAnOddBranchIsFound(t *testing.T) {
	s := newScene(t)
	opened, err := s.owner.OpenPull(t.Context(), s.head, "main", forge.PullText{Title: strings.Repeat("é", 300)})
	s.check(err)
	listed, err := s.owner.PullsFrom(t.Context(), s.head)
	s.check(err)
	want(s, "listed", listed, []forge.Pull{opened})
	s.hub.Protect(string(s.head.Branch))
	isProtected, err := s.owner.IsProtected(t.Context(), s.head.Branch)
	s.check(err)
	want(s, "protected", isProtected, true)
}

func TestAnActionsTokenIsEnough(t *testing.T) {
	s := newScene(t)
	actions := s.hub.As(githubtest.Actions)
	found, err := actions.Repository(t.Context())
	s.check(err)
	want(s, "can push", found.CanPush, true)
	number := s.openPull()
	s.check(actions.PostReview(t.Context(), number, s.review(11)))
	want(s, "an app's login", s.threads(number)[0].Comments[0].Author.Login, githubtest.Actions)

	s.hub.Answer("statuses", http.StatusForbidden, nil, `{"message": "Resource not accessible by integration"}`)
	s.wantFailure(actions.SetStatus(t.Context(), s.commit, forge.Status{}), forge.Forbidden, "`statuses: write`")
}

func TestWithoutTheRightToAskOnlyTheOwnerCanWrite(t *testing.T) {
	s := newEmptyScene(t)
	for association, wanted := range map[string]bool{"OWNER": true, "MEMBER": false, "COLLABORATOR": false} {
		canWrite, err := s.hub.As(forgetest.Stranger).CanWrite(t.Context(), forge.Author{Login: forgetest.Writer, Association: association})
		s.check(err)
		want(s, association, canWrite, wanted)
	}
}

func TestAMemberWhoMayOnlyReadCannotWrite(t *testing.T) {
	s := newEmptyScene(t)
	for range 2 {
		canWrite, err := s.owner.CanWrite(t.Context(), forge.Author{Login: forgetest.Stranger, Association: "MEMBER"})
		s.check(err)
		want(s, "can write", canWrite, false)
	}
	want(s, "requests", len(s.hub.Requests()), 1)
}

func TestAWorkflowKnowsItsOwnPostsThoughItIsNotToldItsName(t *testing.T) {
	t.Parallel()
	hub := githubtest.Start(t)
	for _, c := range []struct {
		asker, author string
		isSelf        bool
	}{
		{githubtest.Actions, githubtest.Actions, true},
		{githubtest.Actions, "some-app[bot]", true},
		{githubtest.Actions, forgetest.Stranger, false},
		{forgetest.Owner, githubtest.Actions, true},
		{forgetest.Owner, "some-app[bot]", false},
	} {
		isSelf, err := hub.As(c.asker).IsSelf(t.Context(), forge.Author{Login: c.author})
		if err != nil || isSelf != c.isSelf {
			t.Errorf("%s asks about %s: %t, %v", c.asker, c.author, isSelf, err)
		}
	}
}
