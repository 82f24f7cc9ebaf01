package git

import "context"

// Has says whether a commit or a tree has a file or a folder at this path.
func (d Dir) Has(ctx context.Context, commit ID, path string) (bool, error) {
	entries, err := d.fields(ctx, command("ls-tree", "-z", string(commit), "--", path))
	return len(entries) > 0, err
}
