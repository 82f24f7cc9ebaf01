package forge

import (
	"strings"

	"twofold/internal/git"
)

// MaxBodyBytes keeps a body within GitHub's 65,536 characters, the least of any forge.
const MaxBodyBytes = 65_000

// Path is a repository's "owner/name". The owner may have slashes, as a nested group does.
type Path string

// Owner is all before the name.
func (p Path) Owner() string { return string(p[:max(0, strings.LastIndex(string(p), "/"))]) }

// Is ignores letter case, as forges do.
func (p Path) Is(other Path) bool { return strings.EqualFold(string(p), string(other)) }

// Repository is one as the user sees it.
type Repository struct {
	Path Path
	// Parent is set for a fork.
	Parent        Path
	DefaultBranch git.Branch
	// CanPush is true where the forge does not say, as for the token of a CI job.
	CanPush bool
}

// Head is the branch that a pull request comes from.
type Head struct {
	// Repository is empty if it has been deleted.
	Repository Path
	Branch     git.Branch
}

// State is where a pull request or an issue stands.
type State string

// The states. Merged includes a squash and a rebase.
const (
	Open   State = "open"
	Closed State = "closed"
	Merged State = "merged"
)

// PullText is what its author says of a pull request. Title never has a forge's own mark of a draft.
type PullText struct {
	Title, Body string
	IsDraft     bool
}

// Pull is a pull request.
type Pull struct {
	PullText
	// ID is the forge's own name for it, where that is not its number.
	ID     string
	Number int
	URL    string
	State  State
	Head   Head
	// Commit is the head's, or the last that it had.
	Commit git.ID
	Into   git.Branch
}

// Author is who wrote something.
type Author struct {
	Login string
	// Association is what the forge said of them beside their text, in its own words, if it did.
	Association string
}

// Issue is one, or a pull request that has the number asked for.
type Issue struct {
	Number           int
	URL, Title, Body string
	Author           Author
	State            State
	IsPull           bool
}

// Comment is anything that somebody has said.
type Comment struct {
	// ID is unique among all that is said on one issue or pull request.
	ID, URL string
	Author  Author
	Body    string
}

// Thread is the comments on one place in a pull request's diff. It has at least one.
type Thread struct {
	ID   string
	File string
	// Line is 0 if the forge no longer knows it. IsOldSide says that it counts the lines before the change.
	Line       int
	IsOldSide  bool
	IsResolved bool
	Comments   []Comment
}

// Review is one to be posted on a commit.
type Review struct {
	Commit   git.ID
	Body     string
	Comments []LineComment
}

// LineComment is about one line of the new file, which must lie in the pull request's diff.
type LineComment struct {
	File string
	Line int
	Body string
}

// StatusName is what Twofold's commit status is called.
const StatusName = "twofold"

// Status is Twofold's verdict on a commit. A forge cuts Description to what it takes.
type Status struct {
	Passed           bool
	Description, URL string
}

// MaxLogBytes is how much of a job's log is kept: its end.
const MaxLogBytes = 256 << 10

// Job is a CI job that failed.
type Job struct {
	// ID differs for each try.
	ID, Name, URL string
	// Log is the end of its output, or else whatever the forge says of the failure.
	Log string
}
