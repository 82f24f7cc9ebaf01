package sample

import (
	"twofold/internal/fault"
	"twofold/internal/issue"
	"twofold/internal/protocol"
	"twofold/internal/result"
)

// Hostile is text that would act, rather than show, in a terminal, a CI log, Markdown or HTML.
const Hostile = "::error::first \x1b[2J\x1b]0;title\a \u009b31m \u202egnirts\u2066 \r\x00 ##[error]x ##vso[task.complete]\n" +
	"  ::add-mask::x\n<script>alert(1)</script> <img src=x onerror=alert(1)> \"'&amp;\n" +
	"# heading\n```\n- [link](http://example.invalid) | @someone #12 **bold** www.example.invalid\n日本語 👩‍💻"

// Saying is Disputed with words in every place where a model or a repository chooses the text.
func Saying(words string) result.Result {
	run := Disputed()
	run.Title, run.Task, run.Reason, run.Into, run.Notes = words, words+" again", words, words, []string{words}
	run.NotReviewed, run.NotReviewedWhy = []string{words}, map[string]string{words: words}
	run.Subtasks = []result.Subtask{{ID: words, Description: words, Summary: words, Unplanned: []string{words}}}
	run.Checks = []result.Check{{Command: words, Output: words}}
	run.QA = &protocol.QAAnswer{Status: protocol.Fail, Issues: []string{words}, Summary: words}
	run.Calls[0].Label, run.Calls[0].Failure = words, words
	run.Error = fault.New(fault.Agent, words, words)
	run.Issues = []issue.Issue{QuestionSaying(words).Issue}
	return run
}

// QuestionSaying is Saying for one question.
func QuestionSaying(words string) result.Question {
	i := race()
	i.Title, i.File, i.Detail, i.Fix, i.Note = words, words, words, words, words
	i.Decision = &issue.Decision{Action: issue.Instruct, Instruction: words}
	i.Proof.Summary, i.Proof.Test, i.Proof.Output = words, words, words
	for side := range i.Positions {
		i.Positions[side].Reason, i.Positions[side].Fix = words, words
	}
	raised := &i.Findings[0]
	raised.Finding, raised.Verdict.Reason, raised.Verdict.Fix, raised.Reply.Reason = i.Finding, words, words, words
	return result.Question{Issue: i, Code: result.Excerpt{FirstLine: i.Line, Lines: []string{words, words}}}
}
