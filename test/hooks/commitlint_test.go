package hooks

import (
	"strings"
	"testing"

	"twofold/internal/message"
)

func TestEveryKindOfMessagePassesCommitlint(t *testing.T) {
	// Without its default exceptions, commitlint judges whatever looks like a merge or a fixup too.
	p := newProject(t, map[string]string{".commitlintrc.json": `{"extends": ["@commitlint/config-conventional"], "defaultIgnores": false}`})
	long := strings.Repeat("folder/", 30) + "logo.png"
	summary := "Changed " + long + ", " + strings.Repeat("and more ", 30) + "\n\nBREAKING CHANGE: " + strings.Repeat("导出😀", 60)
	drafts := []message.Draft{
		message.FixOfIssues([]message.Fixed{{Title: "SQL Injection In Login.", Place: long}}, summary),
		message.FixOfIssues(make([]message.Fixed, 2), ""), message.FixOfQA(summary), message.FixOfChecks(""),
		message.Chore("Update the lock files", long),
		message.CatchUp("main", "twofold/1", []string{long}),
		message.Merge(message.Delivery{Branch: "twofold/1", Into: "main", Task: long, RedBefore: []string{long}, LeftOut: map[string]string{long: "binary"}}),
	}
	for _, task := range []string{
		"ADD IT", "A", "X 1", "Add It . .", "API", "İşle", "ǅep", "ĸ a", "ℝ is real", "𐐀 a", "Добавить Экспорт", "ექსპორტი", "ßeta", "Ⅷ a", "2FA login", `"Quoted" Name`,
		"Fix: ", "fix: .", "Feat(API): Add it.", "wip: Add it", "fixup! Start", "\uFEFFAdd it\uFEFF", "I'm done, it's fine", long,
		strings.Repeat("添加导出。", 20), strings.Repeat("Très long. ", 20), "fix(" + long + "): it",
	} {
		drafts = append(drafts, message.Subtask(task, task, summary), message.Subtask("", task, ""))
	}
	for _, prefix := range []string{"", "SHOP-42 ", "[SHOP-42] "} {
		style := message.Style{Conventional: true, Prefix: prefix, SignOff: "Ada <ada@example.com>"}
		for _, draft := range drafts {
			forms := draft.Forms(style)
			form := forms[0]
			if draft.IsMerge() {
				form = forms[len(forms)-1]
			}
			p.Git("commit", "--quiet", "--allow-empty", "--cleanup=verbatim", "--message", form)
		}
	}
	p.shell("node_modules/.bin/commitlint --from $(git rev-list --max-parents=0 HEAD)")
}
