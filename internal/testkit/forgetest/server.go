// Package forgetest is what tests need of a forge on loopback, so that one test can run against each kind.
package forgetest

import "twofold/internal/forge"

// The users of every server. Owner owns each repository, Writer may push to it, and Stranger may only read and fork it.
const (
	Owner    = "alice"
	Writer   = "bob"
	Stranger = "mallory"
)

// Repository is a new, empty, public one of Owner's, whose default branch is main. A method that fails, fails the test.
type Repository interface {
	Address() forge.Address
	// RemoteURL is what a clone has for its remote. It has no secret in it.
	RemoteURL() string
	// Env, GitConfig and TwofoldConfig are what a user's environment, ~/.gitconfig and own config file need beside rig.Env's.
	// With them git can fetch and push as that user, and Twofold can reach the forge. bin is the test's PATH, and gets any client.
	Env(user, bin string) []string
	GitConfig(user string) string
	TwofoldConfig() string
	// As is a user's own view, through Twofold's client.
	As(user string) forge.Forge

	// Fork makes a user's fork, with all the branches.
	Fork(user string) Repository
	Protect(branch string)
	OpenIssue(user, title, body string) (number int)
	// Close closes an issue or a pull request.
	Close(number int)
	// Retarget gives a pull request another base.
	Retarget(number int, into string)
	// SquashMerge also closes the issues that the pull request's body says it closes.
	SquashMerge(number int)
	ResolveThread(number int, thread forge.Thread)
	// FailJob reports a failed CI job on a commit. A forge that keeps no log of it has the log as its description.
	FailJob(commit, name, log string)
	// Status is Twofold's latest on a commit, or nil.
	Status(commit string) *forge.Status
	// Break makes the requests fail whose "METHOD /path" or GraphQL mutation matches a regular expression, until mend is called.
	// With afterDoing, the forge does what is asked and then fails to say so.
	Break(pattern string, afterDoing bool) (mend func())
}
