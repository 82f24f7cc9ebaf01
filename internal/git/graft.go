package git

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Include gives the draft a file that is not in the checkout, and stores its content. Only Store may follow.
func (d *Draft) Include(ctx context.Context, name string, content []byte) error {
	blob, err := d.dir.id(ctx, call{args: []string{"hash-object", "-w", "--stdin", "--path=" + name}, stdin: bytes.NewReader(content)})
	if err != nil {
		return err
	}
	return d.dir.updateIndex(ctx, d.env, []string{fmt.Sprintf("%s %s\t%s", plainMode, blob, name)}, "--index-info")
}

// TreeWithout returns a commit's tree less some of the folders at its top.
func (d Dir) TreeWithout(ctx context.Context, commit ID, folders []string) (ID, error) {
	entries, err := d.fields(ctx, command("ls-tree", "-z", "--full-tree", string(commit)))
	if err != nil {
		return "", err
	}
	var kept strings.Builder
	for _, entry := range entries {
		_, name, _ := strings.Cut(entry, "\t")
		if !slices.Contains(folders, name) {
			kept.WriteString(entry + "\x00")
		}
	}
	// A partial clone lacks blobs that the tree names.
	return d.id(ctx, call{args: []string{"mktree", "-z", "--missing"}, stdin: strings.NewReader(kept.String())})
}
