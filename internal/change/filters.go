package change

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"

	"twofold/internal/fault"
	"twofold/internal/git"
	"twofold/internal/text"
)

// cryptMark begins every file that git-crypt has encrypted.
const cryptMark = "\x00GITCRYPT\x00"

func isEncrypted(content []byte) bool { return bytes.HasPrefix(content, []byte(cryptMark)) }

// isCryptFilter allows for named keys, whose filters are git-crypt-KEY.
func isCryptFilter(name string) bool {
	return name == "git-crypt" || strings.HasPrefix(name, "git-crypt-")
}

// applyFilters judges a file on disk as git will store it, and refuses a secret that git stores unencrypted.
func (s Span) applyFilters(ctx context.Context, dir git.Dir, edits []edit) error {
	var files []*version
	for i, e := range edits {
		if e.after.exists() && e.after.reason != Secret && e.NewMode != git.LinkMode && e.NewMode != git.SubmoduleMode {
			files = append(files, &edits[i].after)
		}
	}
	filters, err := s.filters(ctx, dir, pathsOf(files))
	if err != nil || len(filters) == 0 {
		return err
	}
	setUp, err := dir.Filters(ctx)
	if err != nil {
		return err
	}
	var secrets []*version
	for _, file := range files {
		filter := filters[file.path]
		willRun := file.blob == git.OnDisk && setUp[filter]
		switch {
		case isCryptFilter(filter) && willRun:
			*file = version{path: file.path, blob: file.blob, reason: Secret}
		case isCryptFilter(filter):
			secrets = append(secrets, file)
		case filter == git.LFSFilter && willRun:
			file.reason = cmp.Or(file.reason, LFS)
		}
	}
	return s.refuseExposed(ctx, dir, secrets)
}

// refuseExposed is for a locked repository, where git passes over the attribute without a word.
// A file that the base has unencrypted is no secret any more.
func (s Span) refuseExposed(ctx context.Context, dir git.Dir, secrets []*version) error {
	var exposed []string
	err := dir.PeekFiles(ctx, entriesOf(secrets), len(cryptMark), func(i int, start []byte, size int) {
		if size > 0 && !isEncrypted(start) {
			exposed = append(exposed, secrets[i].path)
		}
	})
	if err != nil {
		return err
	}
	onBase := make([]string, len(exposed))
	for i, path := range exposed {
		onBase[i] = string(s.Base) + ":" + strings.ReplaceAll(path, "\n", " ")
	}
	alreadyPlain := map[string]bool{}
	err = dir.Peek(ctx, onBase, len(cryptMark), func(i int, start []byte, size int) {
		alreadyPlain[exposed[i]] = size > 0 && !isEncrypted(start)
	})
	exposed = slices.DeleteFunc(exposed, func(path string) bool { return alreadyPlain[path] })
	if err != nil || len(exposed) == 0 {
		return err
	}
	slices.Sort(exposed)
	return fault.New(fault.Usage,
		"the change has "+text.List(exposed)+" unencrypted, although .gitattributes gives that to git-crypt; nothing of it was sent or merged",
		"run `git-crypt unlock` and start again, discarding any run or commit that holds the plain text")
}
