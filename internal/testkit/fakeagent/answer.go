package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"twofold/internal/protocol"
)

func (s script) answer(rule rule, name string, request protocol.CommandRequest) (encoded []byte, err error) {
	if rule.Raw != nil {
		return []byte(*rule.Raw), nil
	}
	switch input := request.Input; request.Role {
	case protocol.RolePlan:
		planned := s.plan()
		planned.Assumptions = rule.Assumptions
		planned.Questions = rule.Questions
		encoded, err = json.Marshal(planned)
	case protocol.RoleQA:
		encoded, err = json.Marshal(protocol.QAAnswer{Status: cmp.Or(rule.Status, protocol.Pass), Issues: append([]string{}, rule.Issues...), Summary: "judged by " + name})
	case protocol.RoleReview:
		encoded, err = json.Marshal(s.review(input))
	case protocol.RoleExamine:
		encoded, err = json.Marshal(s.examine(name, input))
	case protocol.RoleReply:
		encoded, err = json.Marshal(s.reply(name, input))
	default:
		encoded, err = json.Marshal(protocol.WorkAnswer{
			Status:  cmp.Or(rule.Status, protocol.Done),
			Summary: cmp.Or(rule.Summary, string(request.Role)+" by "+name), Assumptions: rule.Assumptions,
		})
	}
	if err == nil && s.USD > 0 {
		encoded = fmt.Appendf(encoded[:len(encoded)-1], `,"usage":{"usd":%g,"tokens":1000}}`, s.USD)
	}
	return encoded, err
}

func (s script) plan() (answer protocol.PlanAnswer) {
	if len(s.Subtasks) == 0 {
		s.Subtasks = []subtask{{ID: "one"}}
	}
	for _, one := range s.Subtasks {
		if one.Files == nil {
			one.Files = []string{one.ID + ".go"}
		}
		answer.Subtasks = append(answer.Subtasks, protocol.Subtask{
			ID: one.ID, Description: "Build " + one.ID, FilesToCreate: []string{}, FilesToModify: one.Files, DependsOn: append([]string{}, one.After...),
		})
	}
	return answer
}

func (s script) review(input protocol.Input) protocol.ReviewAnswer {
	answer := protocol.ReviewAnswer{Findings: []protocol.Finding{}, Fixes: []protocol.FixCheck{}}
	for _, one := range s.Findings {
		due := slices.Contains(one.Rounds, input.Round) || one.Rounds == nil && input.Round == 1
		if !due || cmp.Or(one.Focus, protocol.FocusAll) != input.Focus || !fits(one.Type, string(input.Type)) {
			continue
		}
		if one.OnlyIfShown && !slices.Contains(input.Files, one.File) {
			continue
		}
		if one.File == "" && len(input.Files) > 0 {
			one.File = input.Files[0]
		}
		for number := range max(one.Count, 1) {
			title := one.Title
			if one.Count > 0 {
				title += fmt.Sprintf(" #%d", number+1)
			}
			answer.Findings = append(answer.Findings, protocol.Finding{
				Title: title, Severity: cmp.Or(one.Severity, protocol.High), File: one.File, Line: one.Line,
				Detail: "detail of " + title, Fix: "fix for " + title, FixKind: cmp.Or(one.Kind, protocol.Trivial),
			})
		}
	}
	for _, fixed := range input.Fixed {
		answer.Fixes = append(answer.Fixes, protocol.FixCheck{ID: fixed.ID, Holds: !slices.Contains(s.about(fixed).Fails, input.Round)})
	}
	return answer
}

func (s script) about(item protocol.Item) finding {
	title, _, _ := strings.Cut(item.Title, " #")
	for _, one := range s.Findings {
		if one.Title == title {
			return one
		}
	}
	return finding{}
}

func (s script) examine(name string, input protocol.Input) protocol.ExamineAnswer {
	answer := protocol.ExamineAnswer{Verdicts: []protocol.Verdict{}}
	for _, item := range input.Findings {
		one := s.about(item)
		verdict := protocol.Verdict{
			ID: item.ID, Stance: protocol.Confirm, Severity: cmp.Or(one.Rated, item.Severity),
			FixAgreed: one.OwnFix == "", Fix: one.OwnFix, SameAs: one.SameAs, Reason: "verdict of " + name,
		}
		if one.SameAs != "" {
			for _, other := range slices.Concat(input.Findings, input.Own) {
				if other.Title == one.SameAs && other.ID != item.ID {
					verdict.SameAs = other.ID
				}
			}
		}
		if item.Proof != nil {
			one.Verdict = one.AfterProof
		}
		switch one.Verdict {
		case "none":
			continue
		case "twice":
			answer.Verdicts = append(answer.Verdicts, verdict)
		case "invented":
			verdict.ID += "-invented"
		case protocol.Refute, protocol.Unsure:
			verdict.Stance, verdict.FixAgreed = one.Verdict, false
		}
		answer.Verdicts = append(answer.Verdicts, verdict)
	}
	return answer
}

func (s script) reply(name string, input protocol.Input) protocol.ReplyAnswer {
	answer := protocol.ReplyAnswer{Replies: []protocol.Reply{}}
	for _, item := range input.Findings {
		if stance := cmp.Or(s.about(item).Reply, protocol.Maintain); stance != "none" {
			answer.Replies = append(answer.Replies, protocol.Reply{ID: item.ID, Stance: stance, Reason: "reply of " + name})
		}
	}
	return answer
}
