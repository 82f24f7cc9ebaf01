package main

import (
	"strings"
	"testing"
)

func TestAnswerMustJudgeEachIssueOnce(t *testing.T) {
	q := question{yesNoKeys: []string{"same_bug"}, issues: []shownIssue{{ID: "1"}}}
	const one = `{"id": "1", "reason": "it is", "same_bug": true}`
	list := func(entries ...string) string { return `{"issues": [` + strings.Join(entries, ",") + `]}` }
	altered := func(old, replacement string) string { return strings.Replace(one, old, replacement, 1) }

	if verdicts, err := q.parseAnswer([]byte(list(one))); err != nil || !verdicts["1"].SameBug {
		t.Errorf("got %v, %v", verdicts, err)
	}
	for _, answer := range []string{
		"", "{}", "null", "Here it is: " + list(one), list(), list(one, one), list("1"),
		list(one, altered(`"1"`, `"2"`)),
		list(altered("true", "null")),
		list(altered("true", `"yes"`)),
		list(altered("same_bug", "worth_it")),
		list(altered("true", `true, "same_bug": false`)),
	} {
		if _, err := q.parseAnswer([]byte(answer)); err == nil {
			t.Errorf("%q was accepted", answer)
		}
	}
}
