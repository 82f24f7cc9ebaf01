// Package forge is what Twofold needs of a host of pull requests. Each kind of host implements it in a package below.
package forge

import (
	"context"

	"twofold/internal/git"
)

// Forge is one repository on a forge, as one user sees it. Lists are whole, and oldest first.
// A failure is an *Error. A method that reads, or that sets a value, is tried again after a passing fault;
// one that adds something only if the forge is known to have refused it.
type Forge interface {
	Repositories
	Pulls
	Talk
	Statuses
}

// Repositories tells of the repository, and of who may do what there.
type Repositories interface {
	Repository(ctx context.Context) (Repository, error)
	IsProtected(ctx context.Context, branch git.Branch) (bool, error)
	// CanWrite is false for a login that the forge does not know.
	CanWrite(ctx context.Context, author Author) (bool, error)
	// IsSelf says that an author is the account that this client posts as, or the one that the repository's workflows do.
	IsSelf(ctx context.Context, author Author) (bool, error)
}

// Pulls reads and writes pull requests.
type Pulls interface {
	Pull(ctx context.Context, number int) (Pull, error)
	// PullsFrom lists those of a branch, open or not.
	PullsFrom(ctx context.Context, head Head) ([]Pull, error)
	// OpenPull falls back on a title that says "Draft" where the repository allows no drafts.
	OpenPull(ctx context.Context, head Head, into git.Branch, text PullText) (Pull, error)
	// EditPull also takes a pull request into draft or out of it.
	EditPull(ctx context.Context, pull Pull, text PullText) error
	// PullRef is the ref in this repository that holds a pull request's head, from a fork too.
	PullRef(number int) string
}

// Talk reads and writes what is said on issues and pull requests.
type Talk interface {
	Issue(ctx context.Context, number int) (Issue, error)
	IssueComments(ctx context.Context, number int) ([]Comment, error)
	// PullComments has the conversation and the bodies of submitted reviews, but no comment on a line.
	PullComments(ctx context.Context, number int) ([]Comment, error)
	Threads(ctx context.Context, number int) ([]Thread, error)
	PostComment(ctx context.Context, number int, body string) error
	// PostReview posts all of it or nothing, and neither approves nor rejects.
	PostReview(ctx context.Context, number int, review Review) error
	Reply(ctx context.Context, number int, thread Thread, body string) error
	// Resolve fails as Unsupported on a forge that has no way to.
	Resolve(ctx context.Context, number int, thread Thread) error
}

// Statuses reads and writes what is known of a commit.
type Statuses interface {
	SetStatus(ctx context.Context, commit git.ID, status Status) error
	// FailedJobs has the latest try of each CI job that failed, and leaves out Twofold's own status.
	FailedJobs(ctx context.Context, commit git.ID) ([]Job, error)
}
