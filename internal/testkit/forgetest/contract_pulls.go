package forgetest

import (
	"fmt"
	"strings"

	"twofold/internal/forge"
)

func testRepository(s *scene) {
	ctx := s.Context()
	for user, canWrite := range map[string]bool{Owner: true, Writer: true, Stranger: false} {
		found, err := s.repository.As(user).Repository(ctx)
		s.check(err)
		want(s, "repository as "+user, found, forge.Repository{Path: s.head.Repository, DefaultBranch: "main", CanPush: canWrite})
	}
	for _, asker := range []string{Owner, Writer} {
		for login, wanted := range map[string]bool{Owner: true, Writer: true, Stranger: false, "nobody": false} {
			canWrite, err := s.repository.As(asker).CanWrite(ctx, forge.Author{Login: login})
			s.check(err)
			want(s, asker+" asks whether "+login+" can write", canWrite, wanted)
		}
	}

	for login, wanted := range map[string]bool{Stranger: true, Owner: false, "": false} {
		isSelf, err := s.repository.As(Stranger).IsSelf(ctx, forge.Author{Login: login})
		s.check(err)
		want(s, Stranger+" asks whether they are "+login, isSelf, wanted)
	}

	s.repository.Protect("main")
	isProtected, err := s.writer.IsProtected(ctx, "main")
	s.check(err)
	want(s, "main is protected", isProtected, true)
	isProtected, err = s.writer.IsProtected(ctx, featureBranch)
	s.check(err)
	want(s, "the branch is protected", isProtected, false)
}

func testPull(s *scene) {
	ctx := s.Context()
	issue := s.repository.OpenIssue(Writer, "Too few lines", "")
	draft := forge.PullText{Title: "Add lines", Body: "Not yet.", IsDraft: true}
	opened, err := s.owner.OpenPull(ctx, s.head, "main", draft)
	s.check(err)
	wanted := forge.Pull{PullText: draft, ID: opened.ID, Number: opened.Number, URL: opened.URL, State: forge.Open, Head: s.head, Commit: s.commit, Into: "main"}
	want(s, "as opened", opened, wanted)
	want(s, "as read", s.pull(opened.Number), wanted)
	want(s, "its URL ends in its number", strings.HasSuffix(opened.URL, fmt.Sprint("/", opened.Number)), true)

	_, err = s.owner.OpenPull(ctx, s.head, "main", draft)
	s.wantFailure("a second from one branch", err, forge.Rejected)
	err = s.repository.As(Stranger).EditPull(ctx, opened, forge.PullText{Title: "Mine", IsDraft: true})
	s.wantFailure("a stranger's edit", err, forge.Forbidden, forge.NotFound)
	_, err = s.owner.Pull(ctx, issue)
	s.wantFailure("an issue's number", err, forge.NotFound)

	for _, text := range []forge.PullText{
		{Title: "Add ten lines", Body: "Ready: é, <b> & \"quotes\".\n\n    code"},
		{Title: "Add ten lines", IsDraft: true},
		{Title: "Add the lines", Body: fmt.Sprintf("Closes #%d", issue)},
	} {
		s.check(s.owner.EditPull(ctx, s.pull(opened.Number), text))
		want(s, "as edited", s.pull(opened.Number).PullText, text)
	}

	s.repository.SquashMerge(opened.Number)
	merged := s.pull(opened.Number)
	want(s, "state", merged.State, forge.Merged)
	want(s, "commit", merged.Commit, s.commit)
	closed, err := s.owner.Issue(ctx, issue)
	s.check(err)
	want(s, "the issue's state", closed.State, forge.Closed)

	s.clone.Commit("later.txt", "later\n")
	s.clone.Git("push", "origin", string(featureBranch))
	want(s, "after the branch has moved on", s.pull(opened.Number), merged)
	s.clone.Git("push", "origin", "--delete", string(featureBranch))
	listed, err := s.owner.PullsFrom(ctx, s.head)
	s.check(err)
	want(s, "after the branch is deleted", listed, []forge.Pull{merged})
}

func testManyPulls(s *scene) {
	var wanted []forge.Pull
	for range manyItems - 1 {
		number := s.openPull().Number
		s.repository.Close(number)
		wanted = append(wanted, s.pull(number))
	}
	want(s, "state", wanted[0].State, forge.Closed)
	wanted = append(wanted, s.openPull())
	listed, err := s.writer.PullsFrom(s.Context(), s.head)
	s.check(err)
	want(s, "of the branch", listed, wanted)

	listed, err = s.writer.PullsFrom(s.Context(), forge.Head{Repository: s.head.Repository, Branch: "topic"})
	s.check(err)
	want(s, "of another branch", len(listed), 0)
}

func testFork(s *scene) {
	ctx := s.Context()
	fork := s.repository.Fork(Stranger)
	found, err := fork.As(Stranger).Repository(ctx)
	s.check(err)
	want(s, "the fork", found, forge.Repository{Path: fork.Address().Repository, Parent: s.head.Repository, DefaultBranch: "main", CanPush: true})

	clone := NewClone(s, fork, Stranger)
	clone.Git("fetch", "origin")
	clone.Git("switch", string(featureBranch))
	commit := clone.Commit("more.txt", "more\n")
	clone.Git("push", "origin", string(featureBranch))
	head := forge.Head{Repository: found.Path, Branch: featureBranch}
	opened, err := s.repository.As(Stranger).OpenPull(ctx, head, "main", forge.PullText{Title: "Add more"})
	s.check(err)
	want(s, "head", opened.Head, head)
	want(s, "commit", opened.Commit, commit)

	s.clone.Git("fetch", "origin", s.owner.PullRef(opened.Number))
	want(s, "fetched", s.clone.Git("rev-parse", "FETCH_HEAD"), string(commit))

	// The two branches have one name.
	for _, one := range []forge.Pull{opened, s.openPull()} {
		listed, err := s.owner.PullsFrom(ctx, one.Head)
		s.check(err)
		want(s, "from "+string(one.Head.Repository), listed, []forge.Pull{one})
	}
}
