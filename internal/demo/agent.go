package demo

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"twofold/internal/protocol"
)

// Answer is one call to a scripted agent. It speaks the protocol of any command agent.
func Answer(in io.Reader, out, progress io.Writer, pace time.Duration) error {
	var request protocol.CommandRequest
	if err := json.NewDecoder(in).Decode(&request); err != nil {
		return err
	}
	fmt.Fprintln(progress, "following the script")
	time.Sleep(pace)
	answers := json.NewEncoder(out)
	input := request.Input
	work := func(part string) error {
		if _, err := copySample(part, "."); err != nil {
			return err
		}
		return answers.Encode(accounts[part])
	}
	switch request.Role {
	case protocol.RolePlan:
		if len(input.Follows) > 0 {
			return answers.Encode(followUpPlan)
		}
		return answers.Encode(plan)
	case protocol.RoleCode:
		return work(input.Subtask.ID)
	case protocol.RoleProve:
		return work("proof")
	case protocol.RoleFix:
		return work("fix")
	case protocol.RoleQA:
		return answers.Encode(protocol.QAAnswer{Status: protocol.Pass, Issues: []string{}, Summary: "Both functions are there and tested."})
	case protocol.RoleReview:
		return answers.Encode(review(input))
	case protocol.RoleExamine:
		return answers.Encode(examine(input))
	default:
		return answers.Encode(reply(input))
	}
}

func review(input protocol.Input) protocol.ReviewAnswer {
	answer := protocol.ReviewAnswer{Findings: []protocol.Finding{}, Fixes: []protocol.FixCheck{}}
	for _, line := range script {
		if input.Round == 1 && len(input.Follows) == 0 && line.raisedBy == input.Focus {
			answer.Findings = append(answer.Findings, line.finding)
		}
	}
	for _, fixed := range input.Fixed {
		answer.Fixes = append(answer.Fixes, protocol.FixCheck{ID: fixed.ID, Holds: true})
	}
	return answer
}

func examine(input protocol.Input) (answer protocol.ExamineAnswer) {
	for _, item := range input.Findings {
		verdict := exchangeAbout(item).verdict
		if item.Proof != nil {
			verdict = exchangeAbout(item).afterProof
		}
		verdict.ID = item.ID
		answer.Verdicts = append(answer.Verdicts, verdict)
	}
	return answer
}

func reply(input protocol.Input) (answer protocol.ReplyAnswer) {
	for _, item := range input.Findings {
		reply := exchangeAbout(item).reply
		reply.ID = item.ID
		answer.Replies = append(answer.Replies, reply)
	}
	return answer
}

func exchangeAbout(item protocol.Item) exchange {
	for _, line := range script {
		if line.finding.Title == item.Title {
			return line
		}
	}
	return exchange{}
}
