//go:build linux

package sequence

import (
	"encoding/json"
	"fmt"
	"strings"

	"twofold/internal/protocol"
)

// call is an entry in the agents' own log.
type call struct {
	arrival
	// visit is the point, and how often it has been reached.
	visit string
	// tree is that of the commit that the agent was called on.
	tree string
	// question is equal for two calls if the second could learn nothing new.
	question string

	// mark is the one that a coder or fixer wrote as its real work.
	mark     string
	findings []protocol.Finding
	passedQA bool
	// blockedOn is a coder's question to the user.
	blockedOn string
}

// The title of a finding says what the other side will make of it.
const (
	agreed   = "Agreed"
	disputed = "Disputed"
)

// hear checks a request as it arrives.
func (s *sequence) hear(message arrival, visit string) *call {
	asked := &call{arrival: message, visit: visit, tree: s.treeOf(message.Dir, "HEAD")}
	asked.question = s.questionOf(asked)
	s.checkCallIsNew(asked)
	s.checkDecisionsAreTold(asked)
	s.checkUserIsHeeded(asked)
	s.checkNobodyExaminesTheirOwn(asked)
	return asked
}

// answer finishes a call, at the cost of one token.
func (s *sequence) answer(c *call) response {
	s.record("agent: answers", "  %s answers %s", c.seat(), c.visit)
	s.answered = append(s.answered, c)
	object, err := json.Marshal(s.replyTo(c))
	must(s.t, err)
	withUsage := strings.Replace(string(object), "{", `{"usage": {"usd": 0, "tokens": 1}, `, 1)
	return response{Output: []byte(withUsage)}
}

func (s *sequence) replyTo(c *call) any {
	switch c.Request.Role {
	case protocol.RolePlan:
		return s.plan()
	case protocol.RoleCode:
		return s.code(c)
	case protocol.RoleQA:
		return s.judge(c)
	case protocol.RoleReview:
		return s.review(c)
	case protocol.RoleExamine:
		return examine(c.Request.Input.Findings)
	case protocol.RoleReply:
		return maintain(c.Request.Input.Findings)
	default:
		return protocol.WorkAnswer{Status: protocol.Done, Summary: "Did " + c.point()}
	}
}

func (s *sequence) plan() (plan protocol.PlanAnswer) {
	d := s.dice("plan")
	ids := []string{"left", "right", "top", "side"}
	for index, id := range ids[:2+d.IntN(3)] {
		subtask := protocol.Subtask{
			ID: id, Description: "Build " + id,
			FilesToCreate: []string{"src/" + id + ".js"}, FilesToModify: []string{}, DependsOn: []string{},
		}
		if index > 0 && d.oneIn(4) {
			subtask.DependsOn = ids[:1]
		}
		plan.Subtasks = append(plan.Subtasks, subtask)
	}
	return plan
}

func (s *sequence) code(c *call) protocol.WorkAnswer {
	if !s.mayDisturb() || !s.dice("blocked", c.visit).oneIn(6) {
		return protocol.WorkAnswer{Status: protocol.Done, Summary: "Did " + c.point()}
	}
	c.blockedOn = "What now, at " + c.visit + "?"
	s.record("agent: is blocked", "  %s is blocked", c.visit)
	return protocol.WorkAnswer{Status: protocol.Blocked, Summary: c.blockedOn}
}

func (s *sequence) judge(c *call) protocol.QAAnswer {
	c.passedQA = s.visits["qa"] > 3 || !s.dice(c.visit).oneIn(5)
	if c.passedQA {
		return protocol.QAAnswer{Status: protocol.Pass, Issues: []string{}, Summary: "Done"}
	}
	s.note("  %s finds a part missing", c.visit)
	return protocol.QAAnswer{Status: protocol.Fail, Issues: []string{"A part is missing"}, Summary: "Not done"}
}

// review finds the same defect again if a round starts over, whoever has the seat by then.
func (s *sequence) review(c *call) protocol.ReviewAnswer {
	d := s.dice(c.point())
	input := c.Request.Input
	c.findings = []protocol.Finding{}
	if input.Round <= 2 && d.oneIn(3*input.Round) {
		c.findings = append(c.findings, protocol.Finding{
			Title:    fmt.Sprintf("%s defect of %s", pick(d, agreed, disputed), c.point()),
			Severity: pick(d, protocol.Minor, protocol.Medium, protocol.Medium, protocol.High),
			File:     sharedFile, Detail: "It goes wrong", Fix: "Mend it", FixKind: protocol.Trivial,
		})
	}
	review := protocol.ReviewAnswer{Findings: c.findings, Fixes: []protocol.FixCheck{}}
	for _, fixed := range input.Fixed {
		review.Fixes = append(review.Fixes, protocol.FixCheck{ID: fixed.ID, Holds: true})
	}
	return review
}

func examine(findings []protocol.Item) (examined protocol.ExamineAnswer) {
	for _, finding := range findings {
		verdict := protocol.Verdict{ID: finding.ID, Stance: protocol.Confirm, Severity: finding.Severity, FixAgreed: true, Reason: "I looked"}
		if strings.HasPrefix(finding.Title, disputed) {
			verdict.Stance = protocol.Refute
			verdict.FixAgreed = false
		}
		examined.Verdicts = append(examined.Verdicts, verdict)
	}
	return examined
}

func maintain(findings []protocol.Item) (replied protocol.ReplyAnswer) {
	for _, finding := range findings {
		replied.Replies = append(replied.Replies, protocol.Reply{ID: finding.ID, Stance: protocol.Maintain, Reason: "I looked again"})
	}
	return replied
}

// callsOf lists the finished calls of a role, oldest first.
func (s *sequence) callsOf(role protocol.Role) (calls []*call) {
	for _, c := range s.answered {
		if c.Request.Role == role {
			calls = append(calls, c)
		}
	}
	return calls
}
