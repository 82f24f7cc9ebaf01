package protocol_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"twofold/internal/protocol"
)

// roundTrip also shows that a role's schema and its Go type name the same fields.
func roundTrip[A protocol.Answer](t *testing.T, role protocol.Role, raw string) {
	t.Helper()
	answer, err := protocol.Parse[A](role, []byte(raw))
	if again, _ := json.Marshal(answer); err != nil || string(again) != raw {
		t.Errorf("%s: got %s, %v", role, again, err)
	}
}

const review = `{"findings":[{"title":"t","severity":"high","file":"a.go","line":7,"detail":"d","fix":"f","fix_kind":"trivial"}],"fixes":[{"id":"1","holds":true}]}`

func TestEveryRolesAnswer(t *testing.T) {
	roundTrip[protocol.PlanAnswer](t, protocol.RolePlan, `{"subtasks":[{"id":"a","description":"d","files_to_create":["x"],"files_to_modify":[],"depends_on":["b"]}]}`)
	roundTrip[protocol.WorkAnswer](t, protocol.RoleCode, `{"status":"blocked","summary":"s"}`)
	roundTrip[protocol.QAAnswer](t, protocol.RoleQA, `{"status":"FAIL","issues":["i"],"summary":"s"}`)
	roundTrip[protocol.ReviewAnswer](t, protocol.RoleReview, review)
	roundTrip[protocol.ExamineAnswer](t, protocol.RoleExamine, `{"verdicts":[{"id":"a","stance":"refute","severity":"minor","fix_agreed":true,"fix":"f","same_as":"b","reason":"r"}]}`)
	roundTrip[protocol.ReplyAnswer](t, protocol.RoleReply, `{"replies":[{"id":"a","stance":"withdraw","reason":"r"}]}`)
}

func TestAnUnreadableReviewIsNeverAnEmptyOne(t *testing.T) {
	for _, raw := range []string{
		"", " \n", "null", "{}", "[]", "LGTM", `{"findings":null,"fixes":[]}`, `{"findings":[]}`, `{"findings":[],"fixes":[],"error":"no access"}`,
		review + review, review[:len(review)-1], strings.Replace(review, "high", "high or minor", 1), strings.Replace(review, "7", "7.5", 1),
		review[:len(review)-1] + `,"findings":[]}`, review[:len(review)-1] + `,"\u0066indings":[]}`, review[:len(review)-1] + `,"Findings":[]}`,
		strings.Replace(review, `"high"`, `"high","severity":"minor"`, 1), strings.Replace(review, `true`, `false,"holds":true`, 1),
		fenced(""), fenced("LGTM"), fenced(review + review), fenced(review) + "\n" + fenced(review), fenced(review) + review,
		"I could not read the files.\n" + fenced(review), fenced(review) + "\nThere is also a leak.", "```json\n" + review,
		"```failed\n" + review + "\n```", fenced(review[:len(review)-1] + `,"findings":[]}`),
		strings.Replace(review, "7", `"7 or 9"`, 1), strings.Replace(review, "true", `"no"`, 1),
	} {
		if answer, err := protocol.Parse[protocol.ReviewAnswer](protocol.RoleReview, []byte(raw)); err == nil {
			t.Errorf("%q passed as %+v", raw, answer)
		}
	}
}

func fenced(answer string) string { return "```json\n" + answer + "\n```" }

func TestAnAnswerWithOnePlainMeaningIsRead(t *testing.T) {
	for _, raw := range []string{
		fenced(review), "\ufeff\n```JSON \r\n" + review + "\r\n```\r\n", "~~~\r" + review + "\r~~~", "````\n" + review + "\n````", "```" + review + "```",
		strings.Replace(review, "high", "High", 1), strings.Replace(review, "trivial", " TRIVIAL", 1), strings.Replace(review, "7", `"7"`, 1),
	} {
		answer, err := protocol.Parse[protocol.ReviewAnswer](protocol.RoleReview, []byte(raw))
		if again, _ := json.Marshal(answer); err != nil || string(again) != review {
			t.Errorf("%q: got %s, %v", raw, again, err)
		}
	}
	qa, err := protocol.Parse[protocol.QAAnswer](protocol.RoleQA, []byte(fenced(`{"status":"Fail","issues":["Fail"],"summary":"`+"```x```"+`"}`)))
	if err != nil || qa.Status != protocol.Fail || qa.Issues[0] != "Fail" || qa.Summary != "```x```" {
		t.Errorf("got %+v, %v", qa, err)
	}
}

type schema struct {
	Type                 string
	Properties           map[string]schema
	Required             []string
	Items                *schema
	AdditionalProperties json.RawMessage
}

func (s schema) strict() bool {
	if s.Items != nil {
		return s.Items.strict()
	}
	return s.Type != "object" || string(s.AdditionalProperties) == "false" &&
		slices.Equal(slices.Sorted(maps.Keys(s.Properties)), slices.Sorted(slices.Values(s.Required))) &&
		!slices.ContainsFunc(slices.Collect(maps.Values(s.Properties)), func(field schema) bool { return !field.strict() })
}

func TestSchemasAreInTheSubsetThatBothCLIsAccept(t *testing.T) {
	for _, role := range []protocol.Role{protocol.RolePlan, protocol.RoleCode, protocol.RoleQA, protocol.RoleReview, protocol.RoleExamine, protocol.RoleReply} {
		var root schema
		if err := json.Unmarshal(protocol.Schema(role), &root); err != nil || root.Type != "object" || !root.strict() {
			t.Errorf("%s: %v in %s", role, err, protocol.Schema(role))
		}
	}
}

func TestUnpricedWorkIsNeverShownAsFree(t *testing.T) {
	for want, usage := range map[string]protocol.Usage{
		"":                             {},
		"<$0.01":                       {USD: 0.001, Tokens: 10},
		"90k tokens":                   {Tokens: 90_000, UnpricedTokens: 90_000},
		"$1.20 + 1.5M unpriced tokens": protocol.Usage{USD: 1.2, Tokens: 5}.Plus(protocol.Usage{Tokens: 1_500_000, UnpricedTokens: 1_500_000}),
	} {
		if got := usage.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestASchemaErrorNamesOnlyItsPlace(t *testing.T) {
	_, err := protocol.Parse[protocol.ReviewAnswer](protocol.RoleReview, []byte(`{"findings": [], "fixes": [{"id": null, "holds": true}]}`))
	if want := `the answer breaks its schema: at /fixes[]/id: type: null has type "null", want "string"`; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}
