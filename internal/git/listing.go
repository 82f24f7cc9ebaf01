package git

import (
	"context"
	"path"
	"slices"
	"strings"
)

// TreeFile is a file, a link or a submodule of a commit.
type TreeFile struct {
	Entry
	Mode Mode
}

// WholeTree lists all that a commit holds, at any depth.
func (d Dir) WholeTree(ctx context.Context, commit ID) ([]TreeFile, error) {
	entries, err := d.fieldsAbout(ctx, []ID{commit}, "ls-tree", "-r", "-z", "--full-tree", string(commit))
	files := make([]TreeFile, len(entries))
	for i, entry := range entries {
		// "MODE TYPE ID", a tab and the path.
		described, name, _ := strings.Cut(entry, "\t")
		words := strings.Fields(described)
		files[i] = TreeFile{Entry: Entry{Path: name, Blob: ID(words[2])}, Mode: Mode(words[0])}
	}
	return files, err
}

// ListTracked lists the tracked files, those of submodules included.
func (d Dir) ListTracked(ctx context.Context) ([]string, error) {
	return d.fields(ctx, command("ls-files", "-z", "--cached", "--recurse-submodules"))
}

// ListNew lists the files that are neither tracked nor ignored.
func (d Dir) ListNew(ctx context.Context) ([]string, error) {
	return d.fields(ctx, command("ls-files", "-z", "--others", "--exclude-standard"))
}

// ListIgnored lists what is untracked and ignored. A folder with nothing else in it is one name that ends in a slash.
func (d Dir) ListIgnored(ctx context.Context) ([]string, error) {
	return d.fields(ctx, command("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"))
}

// ListOwn lists, sorted, the files that are tracked or new. Those of submodules are not among them.
func (d Dir) ListOwn(ctx context.Context) ([]string, error) {
	names, err := d.fields(ctx, command("ls-files", "-z", "--cached", "--others", "--exclude-standard"))
	slices.Sort(names)
	return slices.Compact(names), err
}

// IsIgnoredWhole says that git ignores a file or a folder above it, and tracks neither, in any letter case. The name must be local.
// No commit can then have put the file in place, not through a link or a submodule either.
func (d Dir) IsIgnoredWhole(ctx context.Context, name string) (bool, error) {
	top, _, _ := strings.Cut(name, "/")
	tracked, err := d.fields(ctx, command("--no-literal-pathspecs", "ls-files", "-z", "--", ":(icase,literal)"+top))
	if err != nil {
		return false, err
	}
	var leading []string
	for end := name; end != "."; end = path.Dir(end) {
		leading = append(leading, end)
		if slices.ContainsFunc(tracked, func(other string) bool { return strings.EqualFold(other, end) }) {
			return false, nil
		}
	}
	for _, one := range slices.Backward(leading) {
		if ignored, err := d.Ignored(ctx, []string{one}); err != nil || len(ignored) > 0 {
			return err == nil, ctx.Err() // Git refuses to look beyond a link.
		}
	}
	return false, nil
}

// IsUncommitted says that a file is new or edited. One beyond a link or in a submodule is neither.
func (d Dir) IsUncommitted(ctx context.Context, name string) bool {
	entries, _ := d.fields(ctx, command("status", "-z", "--untracked-files=all", "--", name))
	return len(entries) > 0
}
