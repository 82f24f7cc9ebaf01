// Package triage holds the rules that turn findings, verdicts and replies into issues. It does no I/O.
package triage

import (
	"twofold/internal/issue"
	"twofold/internal/protocol"
)

// only indexes answers by id. An id that was answered twice has no answer: neither can be trusted.
func only[A protocol.Verdict | protocol.Reply | protocol.FixCheck](answers []A, id func(A) string) map[string]*A {
	indexed := make(map[string]*A, len(answers))
	for i, answer := range answers {
		if _, repeated := indexed[id(answer)]; repeated {
			indexed[id(answer)] = nil
		} else {
			indexed[id(answer)] = &answers[i]
		}
	}
	return indexed
}

// RecordVerdicts gives each of the findings that one call examined its verdict. Other ids are ignored.
func RecordVerdicts(examined []*issue.Finding, verdicts []protocol.Verdict) {
	byID := only(verdicts, func(v protocol.Verdict) string { return v.ID })
	for _, finding := range examined {
		finding.Verdict = byID[finding.ID]
	}
}

// RecordReplies gives each of the findings that one call was asked about its reply.
// Silence, and accepting what was not confirmed, count as maintaining.
func RecordReplies(asked []*issue.Finding, replies []protocol.Reply) {
	byID := only(replies, func(r protocol.Reply) string { return r.ID })
	for _, finding := range asked {
		reply := protocol.Reply{ID: finding.ID, Stance: protocol.Maintain}
		if given := byID[finding.ID]; given != nil {
			reply = *given
		}
		if reply.Stance == protocol.Accept && !confirmed(*finding) {
			reply.Stance = protocol.Maintain
		}
		finding.Reply = &reply
	}
}

// Contested says that the side that raised a finding is owed a reply.
func Contested(f issue.Finding) bool {
	if f.Verdict == nil || f.Severity.Max(examinerSeverity(f)) == protocol.Minor {
		return false
	}
	return !confirmed(f) || f.Verdict.Severity != f.Severity || !f.Verdict.FixAgreed
}

// Holding returns the ids of the fixes that both sides say hold, and that no reviewer says do not.
// Each side has one list of answers for each of its reviewers.
func Holding(sides [2][][]protocol.FixCheck) map[string]bool {
	var affirmed [2]map[string]bool
	denied := map[string]bool{}
	for side, reviewers := range sides {
		affirmed[side] = map[string]bool{}
		for _, checks := range reviewers {
			for id, check := range only(checks, func(c protocol.FixCheck) string { return c.ID }) {
				affirmed[side][id] = affirmed[side][id] || check != nil && check.Holds
			}
			for _, check := range checks {
				denied[check.ID] = denied[check.ID] || !check.Holds
			}
		}
	}
	holding := map[string]bool{}
	for id, yes := range affirmed[0] {
		if yes && affirmed[1][id] && !denied[id] {
			holding[id] = true
		}
	}
	return holding
}

func confirmed(f issue.Finding) bool { return f.Verdict != nil && f.Verdict.Stance == protocol.Confirm }
func refuted(f issue.Finding) bool   { return f.Verdict != nil && f.Verdict.Stance == protocol.Refute }
func withdrawn(f issue.Finding) bool { return f.Reply != nil && f.Reply.Stance == protocol.Withdraw }
func accepted(f issue.Finding) bool {
	return f.Reply != nil && f.Reply.Stance == protocol.Accept && confirmed(f)
}

// raiserSeverity is what the side that raised f rates it after its reply.
func raiserSeverity(f issue.Finding) protocol.Severity {
	if accepted(f) {
		return f.Verdict.Severity
	}
	return f.Severity
}

// examinerSeverity is empty for a side that says there is nothing to rate.
func examinerSeverity(f issue.Finding) protocol.Severity {
	if f.Verdict == nil || f.Verdict.Stance == protocol.Refute {
		return ""
	}
	return f.Verdict.Severity
}

// agreedFix is the fix for f that both sides stand behind.
func agreedFix(f issue.Finding) (fix string, ok bool) {
	switch {
	case confirmed(f) && f.Verdict.FixAgreed:
		return f.Fix, true
	case accepted(f) && f.Verdict.Fix != "":
		return f.Verdict.Fix, true
	}
	return "", false
}
