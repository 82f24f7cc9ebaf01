package git

import (
	"context"
	"strconv"
	"strings"
)

// Ref is a local branch, or a remote's branch as it was last fetched.
type Ref struct {
	// Name is the full name, such as refs/remotes/origin/main.
	Name string
	// Remote is empty for a local branch.
	Remote string
	// Branch is the name without the remote's. It is HEAD for the ref that says which is a remote's default branch.
	Branch Branch
	Tip    ID
	// Target is the full name of the ref that a symbolic one stands for.
	Target string
	// Tracks and PushesTo are the full names of a local branch's upstream, and of the ref that `git push` would move.
	Tracks, PushesTo string
}

// Short is the name as a person types it.
func (r Ref) Short() string {
	if r.Remote == "" {
		return string(r.Branch)
	}
	return r.Remote + "/" + string(r.Branch)
}

// Branches lists the local branches and those of every remote, by name.
func (d Dir) Branches(ctx context.Context) ([]Ref, error) {
	remotes, err := d.line(ctx, command("remote"))
	if err != nil {
		return nil, err
	}
	listing, _, err := d.do(ctx, command("for-each-ref", "--format=%(refname) %(objectname) %(symref) %(upstream) %(push)", "refs/heads", "refs/remotes"))
	var refs []Ref
	for line := range strings.Lines(listing) {
		// No ref has a space in its name.
		fields := strings.Split(strings.TrimSuffix(line, "\n"), " ")
		ref := Ref{Name: fields[0], Tip: ID(fields[1]), Target: fields[2], Tracks: fields[3], PushesTo: fields[4]}
		ref.Remote, ref.Branch = splitRef(ref.Name, strings.Fields(remotes))
		refs = append(refs, ref)
	}
	return refs, err
}

// splitRef needs the remotes' names because they may have slashes, like those of branches.
func splitRef(name string, remotes []string) (remote string, branch Branch) {
	if local, isLocal := strings.CutPrefix(name, "refs/heads/"); isLocal {
		return "", Branch(local)
	}
	name = strings.TrimPrefix(name, "refs/remotes/")
	remote, _, _ = strings.Cut(name, "/")
	for _, known := range remotes {
		if len(known) > len(remote) && strings.HasPrefix(name, known+"/") {
			remote = known
		}
	}
	return remote, Branch(strings.TrimPrefix(name, remote+"/"))
}

// CommitsBeyond lists the commits that tip has and none of the refs has.
func (d Dir) CommitsBeyond(ctx context.Context, tip ID, refs []Ref) ([]ID, error) {
	args := []string{"rev-list", string(tip), "--not"}
	for _, ref := range refs {
		args = append(args, string(ref.Tip))
	}
	listing, _, err := d.do(ctx, command(append(args, "--")...))
	var commits []ID
	for commit := range strings.FieldsSeq(listing) {
		commits = append(commits, ID(commit))
	}
	return commits, err
}

// CountSince counts the commits that tip has and base lacks.
func (d Dir) CountSince(ctx context.Context, base, tip ID) (int, error) {
	count, err := d.line(ctx, command("rev-list", "--count", string(tip), "--not", string(base), "--"))
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(count)
}

// MadeOn returns the commits that the branch's reflog says were made on it, or made again by a rebase.
// Those that it was created at, reset to or fast-forwarded to are not among them.
func (d Dir) MadeOn(ctx context.Context, branch Branch) (map[ID]bool, error) {
	entries, err := d.fields(ctx, command("log", "--walk-reflogs", "-z", "--no-show-signature", "--format=%H %gs", branch.Ref(), "--"))
	made := map[ID]bool{}
	for _, entry := range entries {
		commit, action, _ := strings.Cut(entry, " ")
		// A rebase with nothing to replay ends "onto" the commit that it moved the branch to.
		replayed := strings.Contains(action, "(finish)") && !strings.HasSuffix(action, commit)
		if replayed || strings.HasPrefix(action, "commit") || strings.HasPrefix(action, "cherry-pick") {
			made[ID(commit)] = true
		}
	}
	return made, err
}
