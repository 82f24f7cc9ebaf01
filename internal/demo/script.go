package demo

import "twofold/internal/protocol"

var plan = protocol.PlanAnswer{Subtasks: []protocol.Subtask{
	{ID: "discount", Description: "Add the bulk discount", FilesToCreate: []string{"lib/discount.sh", "tests/discount_test.sh"}, FilesToModify: []string{}, DependsOn: []string{}},
	{ID: "shipping", Description: "Add the shipping fee", FilesToCreate: []string{"lib/shipping.sh", "tests/shipping_test.sh"}, FilesToModify: []string{}, DependsOn: []string{}},
}}

var followUpPlan = protocol.PlanAnswer{Subtasks: []protocol.Subtask{
	{ID: "empty", Description: "Charge an empty cart nothing", FilesToCreate: []string{}, FilesToModify: []string{"lib/shipping.sh", "tests/shipping_test.sh"}, DependsOn: []string{}},
}}

// accounts are what is said of each part of the sample by the agent that writes it.
var accounts = map[string]protocol.WorkAnswer{
	"discount": {Status: protocol.Done, Summary: "Add `discounted`, which takes 10% off a bulk order."},
	"shipping": {Status: protocol.Done, Summary: "Add `shipping`, which gives the fee for a total.", Assumptions: []string{"An empty cart pays for shipping too."}},
	"proof":    {Status: protocol.Done, Summary: "Ten items at 1.00 should cost 9.00."},
	"fix":      {Status: protocol.Done, Summary: "Start the discount at 10 items, and refuse a total that is not a number."},
	"empty":    {Status: protocol.Done, Summary: "A total of 0 now has no fee."},
}

// exchange is everything that the two sides will say about one finding.
type exchange struct {
	raisedBy   protocol.Focus
	finding    protocol.Finding
	verdict    protocol.Verdict
	reply      protocol.Reply
	afterProof protocol.Verdict
}

// script has one finding that is agreed, one that is withdrawn, and one that takes a test to settle.
var script = []exchange{
	{
		raisedBy: protocol.FocusSecurity,
		finding: protocol.Finding{
			Title: "shipping evaluates any text as arithmetic", Severity: protocol.Medium, File: "lib/shipping.sh", Line: 3, FixKind: protocol.Trivial,
			Detail: "The argument is expanded inside $((...)), so `shipping '1 ? 0 : 1'` ships for free.", Fix: "Refuse a total that is not all digits.",
		},
		verdict: protocol.Verdict{Stance: protocol.Confirm, Severity: protocol.Medium, FixAgreed: true, Reason: "Nothing checks $1 before line 3."},
	},
	{
		raisedBy: protocol.FocusPerformance,
		finding: protocol.Finding{
			Title: "discounted starts a subshell for each item", Severity: protocol.Medium, File: "lib/discount.sh", Line: 3, FixKind: protocol.Trivial,
			Detail: "$(subtotal ...) forks, which is slow for large carts.", Fix: "Multiply in place.",
		},
		verdict: protocol.Verdict{Stance: protocol.Refute, Severity: protocol.Minor, Reason: "There is no loop: it forks once for the whole order."},
		reply:   protocol.Reply{Stance: protocol.Withdraw, Reason: "True: the count is only multiplied."},
	},
	{
		raisedBy: protocol.FocusAll,
		finding: protocol.Finding{
			Title: "An order of exactly 10 items gets no discount", Severity: protocol.High, File: "lib/discount.sh", Line: 4, FixKind: protocol.Trivial,
			Detail: "The task says 10 items or more, and -gt 10 starts at 11.", Fix: "Compare with -ge 10.",
		},
		verdict:    protocol.Verdict{Stance: protocol.Refute, Severity: protocol.Minor, Reason: "The tests cover both sides of the threshold, and pass."},
		reply:      protocol.Reply{Stance: protocol.Maintain, Reason: "They try 9 and 20, never 10."},
		afterProof: protocol.Verdict{Stance: protocol.Confirm, Severity: protocol.High, FixAgreed: true, Reason: "The test fails as claimed: 10 items cost 1000, not 900."},
	},
}
