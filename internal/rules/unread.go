package rules

import (
	"errors"
	"fmt"
	"path/filepath"
)

var errAboveRepository = errors.New("it is above the repository; import it from a CLAUDE.local.md that git ignores")

// noteUntrusted tells of the checkout's rules that the trusted commit lacks.
// Even an ignored one is not read: a stranger's patch can add a file and ignore it.
func (r *reader) noteUntrusted(checkout view, from Source, work job) {
	candidates := find(checkout, from, work, &problems{})
	for _, one := range append(candidates, candidate{path: checkout.inRepository(reviewFile)}) {
		_, inCheckout := checkout.follow(one.path, user)
		_, inCommit := r.files.follow(one.path, user)
		if inCheckout == nil && errors.Is(inCommit, errMissing) {
			r.problems.passOver(checkout.nameOf(one.path),
				fmt.Errorf("--no-fix takes the repository's rules from commit %s, which does not have it", from.Trusted.Short()))
		}
	}
}

// noteAboveRepository tells of what Claude Code would load from the folders above the checkout. Anyone may write to some, such as /tmp.
func (r *reader) noteAboveRepository() {
	for dir := r.files.root; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		for _, name := range []string{claudeFile, localFile} {
			path := filepath.Join(dir, name)
			opened, err := r.files.open(path, user)
			// A linked worktree inside the main checkout has a copy of its own.
			if err == nil && !r.texts[opened.text] && !pointsToSibling(opened.text) {
				r.problems.passOver(r.files.nameOf(path), errAboveRepository)
			}
		}
	}
}
