package git

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/safefile"
)

// PrePush is run apart from the push, which may have a token in its environment.
const PrePush Hook = "pre-push"

// Push is what a pre-push hook is told. From is empty for a new branch.
type Push struct {
	Remote   string
	Branch   Branch
	From, To ID
}

// BeforePush runs the pre-push hook as git would. The error may be a *Refusal.
func (h Hooks) BeforePush(ctx context.Context, push Push, env ...string) error {
	if !h.Has(PrePush) {
		return nil
	}
	address, err := h.in.line(ctx, command("remote", "get-url", "--push", "--", push.Remote))
	if err != nil {
		return err
	}
	from := cmp.Or(string(push.From), strings.Repeat("0", len(push.To)))
	refs := fmt.Sprintf("%s %s %s %s\n", push.Branch.Ref(), push.To, push.Branch.Ref(), from)
	args := []string{push.Remote, passwordInURL.ReplaceAllString(address, "://")}
	h.env = slices.Concat(h.env, env)
	if slices.Contains(h.in.checkout.hooksInConfig, PrePush) {
		file := filepath.Join(h.in.admin, "pre-push-refs")
		defer os.Remove(file)
		if err := os.WriteFile(file, []byte(refs), safefile.FileMode); err != nil {
			return err
		}
		return h.await(ctx, PrePush, h.throughGit(PrePush, []string{"--to-stdin=" + file}, args))
	}
	// Before 2.40, `git hook run` cannot give a hook any input.
	spec := h.throughGit(PrePush, nil, nil)
	spec.Argv = slices.Concat([]string{"sh", "-c", `"$0" "$@"`, filepath.Join(h.dir, string(PrePush))}, args)
	spec.ShownAs = spec.Argv[3:]
	spec.Stdin = strings.NewReader(refs)
	return h.await(ctx, PrePush, spec)
}
