//go:build linux

package sequence

import (
	"regexp"
	"slices"
	"strings"

	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// Promise 1: no false green.

const cloneAndSetUp = `git clone --quiet --no-checkout "$1" .
git checkout --quiet "$2"
cp "$1/.env" .
sh -e setup.sh
`

func (s *sequence) checkFreshClone() {
	script := cloneAndSetUp + strings.Join(s.settings.checks, "\n")
	output, err := s.shell(s.t.TempDir(), script, s.Repo, s.delivered).CombinedOutput()
	if err != nil {
		s.fail("promise 1: a fresh clone fails %q: %v: %s", s.settings.checks, err, output)
	}
}

func (s *sequence) checkMergedTreeWasChecked() {
	if !slices.Contains(s.checkedTrees, s.treeOf(s.Repo, s.delivered)) {
		s.fail("promise 1: the check never ran on the merged tree")
	}
}

func (s *sequence) checkQAPassedTheChange() {
	verdicts := s.callsOf(protocol.RoleQA)
	if len(verdicts) == 0 || !verdicts[len(verdicts)-1].passedQA {
		s.fail("promise 1: the change was merged without a pass from QA")
	}
}

func (s *sequence) checkSignersReviewed() {
	for _, side := range issue.Sides {
		signer := s.result.Reviewers[side.Index()]
		if !slices.ContainsFunc(s.reviewsBy(side), func(c *call) bool { return c.seat() == signer }) {
			s.fail("promise 1: %s is named as the %s side, and never reviewed in that seat", signer, side)
		}
	}
}

func (s *sequence) checkChangeWasShown() {
	base := s.base
	if s.isReview {
		base = s.result.Base
	}
	for _, path := range strings.Fields(s.Git("diff", "--name-only", "--no-renames", base, s.delivered)) {
		if slices.Contains(s.result.NotReviewed, path) {
			s.checkMayBeLeftOut(path)
			continue
		}
		// A diff's header stands for the file's name, and the marks for its new lines.
		wanted := []string{`(?m)^diff --git .*\b[ab]/` + regexp.QuoteMeta(path) + `\b`}
		for line := range strings.Lines(s.Git("diff", "--text", base, s.delivered, "--", path)) {
			if strings.HasPrefix(line, "+") {
				wanted = append(wanted, markPattern.FindAllString(line, -1)...)
			}
		}
		for _, pattern := range wanted {
			s.checkBothSidesSaw(path, regexp.MustCompile(pattern))
		}
	}
}

func (s *sequence) checkMayBeLeftOut(path string) {
	// A follow-up's base has whatever marker the run before it merged.
	onBase, _ := s.Command("git", "show", s.result.Base+":"+path).Output()
	if !isBinary(path) && !strings.HasPrefix(string(onBase), generatedMarker) {
		s.fail("promise 1: %s was left out of review, though it is plain code", path)
	}
	if !s.isReview && !strings.Contains(s.Git("log", "-1", "--format=%B", s.delivered), path) {
		s.fail("promise 1: the merge commit does not say that %s was left out", path)
	}
}

func (s *sequence) checkBothSidesSaw(path string, text *regexp.Regexp) {
	for _, side := range issue.Sides {
		if !slices.ContainsFunc(s.reviewsBy(side), func(c *call) bool { return text.MatchString(c.Request.Prompt) }) {
			s.fail("promise 1: the %s side never saw `%s` of %s", side, text, path)
		}
	}
}

func (s *sequence) reviewsBy(side issue.Side) []*call {
	return slices.DeleteFunc(s.callsOf(protocol.RoleReview), func(c *call) bool {
		isSecond := c.Request.Input.Focus == protocol.FocusAll
		return isSecond != (side == issue.Second)
	})
}
