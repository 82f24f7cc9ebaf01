package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"twofold/internal/fault"
	"twofold/internal/proc"
)

// networkPatience bounds one fetch or push.
const networkPatience = 15 * time.Minute

// Remote is one of a repository's, as its config has it.
type Remote struct {
	Name string
	// URLs has the address as it is written, and then as url.*.insteadOf makes it. PushURLs has the same for a push. Any may hold a password.
	URLs, PushURLs []string
}

// Remotes lists them by name.
func (d Dir) Remotes(ctx context.Context) (remotes []Remote, err error) {
	names, err := d.line(ctx, command("remote"))
	for name := range strings.FieldsSeq(names) {
		written := d.Setting(ctx, "remote."+name+".url")
		pushWritten := cmp.Or(d.Setting(ctx, "remote."+name+".pushurl"), written)
		// A remote with no address has only its name to give.
		used, _ := d.line(ctx, command("remote", "get-url", "--", name))
		pushUsed, _ := d.line(ctx, command("remote", "get-url", "--push", "--", name))
		remotes = append(remotes, Remote{Name: name, URLs: []string{written, used}, PushURLs: []string{pushWritten, pushUsed}})
	}
	return remotes, err
}

// Setting is empty for a key that git's config does not have.
func (d Dir) Setting(ctx context.Context, key string) string {
	value, _ := d.line(ctx, question("config", "--get", key))
	return value
}

// TrackingRef is where a remote's branch is kept as it was last fetched.
func TrackingRef(remote string, branch Branch) string {
	return "refs/remotes/" + remote + "/" + string(branch)
}

// IsBranchName says whether git would make a branch of this name.
func (d Dir) IsBranchName(ctx context.Context, name Branch) bool {
	_, code, err := d.do(ctx, question("check-ref-format", name.Ref()))
	return err == nil && code == 0 && name != "HEAD" && name != "@" && !strings.HasPrefix(string(name), "-")
}

// Link is the way to one remote. Its commands run no hook.
type Link struct {
	Dir    Dir
	Remote string
	// Header, if set, is sent with every request to Site. It may hold a token, so it reaches git only through its environment.
	Site, Header string

	secretSettings [][2]string
}

// TipOf asks where a ref is. It is empty if the remote has no such ref.
func (l Link) TipOf(ctx context.Context, ref string) (ID, error) {
	listing, err := l.do(ctx, "ls-remote", "--", l.Remote, ref)
	return tipIn(listing, ref), err
}

// PushedTipOf is TipOf where the remote is pushed to, which need not be where it is fetched from.
// It also frees the branch's tracking ref, since a push that was killed may have arrived, and is then not made again.
func (l Link) PushedTipOf(ctx context.Context, ref string) (ID, error) {
	if name, isBranch := strings.CutPrefix(ref, "refs/heads/"); isBranch {
		l.clearAbandonedLock(ctx, TrackingRef(l.Remote, Branch(name)))
	}
	return l.toPushAddress(ctx).TipOf(ctx, ref)
}

// clearAbandonedLock removes the lock that a killed fetch or push left on a tracking ref, which would fail every later fetch.
// No run's record tells of it, since the first fetch comes before the run. Where this fails, git names the lock.
func (l Link) clearAbandonedLock(ctx context.Context, tracking string) {
	lock, _ := l.Dir.line(ctx, command("rev-parse", "--path-format=absolute", "--git-path", tracking+".lock"))
	found, absent := os.Stat(lock)
	if absent != nil {
		return
	}
	select {
	case <-ctx.Done():
		return
	case <-time.After(min(longestHold, longestHold-time.Since(found.ModTime()))):
	}
	if now, released := os.Stat(lock); released == nil && now.ModTime().Equal(found.ModTime()) {
		_ = os.Remove(lock)
	}
}

func tipIn(listing, ref string) ID {
	for line := range strings.Lines(listing) {
		if tip, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); name == ref {
			return ID(tip)
		}
	}
	return ""
}

// FetchBranch brings a branch to its tracking ref, and returns its tip. That is empty if the remote has no such branch.
func (l Link) FetchBranch(ctx context.Context, branch Branch) (ID, error) {
	tracking := TrackingRef(l.Remote, branch)
	tip, err := l.TipOf(ctx, branch.Ref())
	if err != nil || tip == "" {
		return "", err
	}
	if known, _ := l.Dir.Resolve(ctx, tracking); known == tip {
		return tip, nil
	}
	l.clearAbandonedLock(ctx, tracking)
	failure := l.fetch(ctx, "+"+branch.Ref()+":"+tracking)
	now, err := l.Dir.Resolve(ctx, tracking)
	if now == tip {
		return tip, nil // Another run may have fetched it at the same time, and had the lock.
	}
	return now, cmp.Or(failure, err)
}

// FetchCommit brings a commit that a ref has, unless it is here, and makes no ref for it. It says whether the commit came.
func (l Link) FetchCommit(ctx context.Context, ref string, commit ID) (isHere bool, err error) {
	if found, _ := l.Dir.Resolve(ctx, string(commit)); found != "" {
		return true, nil
	}
	if err := l.fetch(ctx, ref); err != nil {
		return false, err
	}
	found, err := l.Dir.Resolve(ctx, string(commit))
	return found != "", err
}

// FetchPushed is FetchCommit from where the remote is pushed to.
func (l Link) FetchPushed(ctx context.Context, ref string, commit ID) (isHere bool, err error) {
	return l.toPushAddress(ctx).FetchCommit(ctx, ref, commit)
}

// toPushAddress gives the push address a remote's name of its own, so that a password in it stays out of the command line.
func (l Link) toPushAddress(ctx context.Context) Link {
	const alias = "twofold-push"
	used, _ := l.Dir.line(ctx, command("remote", "get-url", "--", l.Remote))
	pushed, _ := l.Dir.line(ctx, command("remote", "get-url", "--push", "--", l.Remote))
	if pushed != used {
		l.secretSettings = [][2]string{{"remote." + alias + ".url", pushed}}
		l.Remote = alias
	}
	return l
}

func (l Link) fetch(ctx context.Context, refspec string) error {
	_, err := l.do(ctx, "fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", "--refmap=", "--", l.Remote, refspec)
	return err
}

// Push moves a branch to a commit, but only from where it is expected to be. Empty expects no such branch.
func (l Link) Push(ctx context.Context, commit ID, branch Branch, expected ID) error {
	return l.push(ctx, commit, branch, expected)
}

// TryPush is Push but for its last step, and so fails where the user may not push.
func (l Link) TryPush(ctx context.Context, commit ID, branch Branch) error {
	return l.push(ctx, commit, branch, "", "--dry-run")
}

func (l Link) push(ctx context.Context, commit ID, branch Branch, expected ID, more ...string) error {
	lease := "--force-with-lease=" + branch.Ref() + ":" + string(expected)
	args := []string{"push", "--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no", lease}
	_, err := l.do(ctx, slices.Concat(args, more, []string{"--", l.Remote, string(commit) + ":" + branch.Ref()})...)
	return err
}

var passwordInURL = regexp.MustCompile(`://[^/@\s]+@`)

func (l Link) do(ctx context.Context, args ...string) (string, error) {
	var output strings.Builder
	exit, err := proc.Run(ctx, l.Dir.process(call{args: args, env: l.environ(), patience: networkPatience, stdout: &output}))
	said := passwordInURL.ReplaceAllString(strings.TrimSpace(exit.Stderr), "://")
	switch {
	case errors.Is(err, proc.ErrTimeout):
		said = fmt.Sprintf("it timed out after %s", networkPatience)
	case err != nil || exit.Code == 0:
		return output.String(), err
	}
	return "", fault.New(fault.Forge, fmt.Sprintf("git %s failed for the remote %s: %s", args[0], l.Remote, said),
		"see that git can reach it, and that you may push there, with no prompt for a password; then try again")
}

// environ adds to the settings that the user's own environment gives git.
func (l Link) environ() (env []string) {
	settings := l.secretSettings
	if l.Header != "" {
		settings = append(slices.Clip(settings), [2]string{"http." + l.Site + "/.extraHeader", l.Header})
	}
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for _, setting := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, setting[0]), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, setting[1]))
		count++
	}
	return append(env, fmt.Sprintf("GIT_CONFIG_COUNT=%d", count))
}
