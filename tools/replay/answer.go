package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"twofold/internal/protocol"
)

// verdict is the judge's word on one issue. Matching sets SameBug, and worth the rest.
type verdict struct {
	ID              string `json:"id"`
	Reason          string `json:"reason"`
	SameBug         bool   `json:"same_bug,omitempty"`
	WorthIt         bool   `json:"worth_it,omitempty"`
	TradeOff        bool   `json:"trade_off,omitempty"`
	OnlyMissingTest bool   `json:"only_missing_test,omitempty"`
}

// keys are those of one verdict. The reason comes before the answers, so that a model thinks first.
func (q question) keys() []string { return append([]string{"id", "reason"}, q.yesNoKeys...) }

// schema is the answer's JSON Schema, in the subset that both CLIs accept.
func (q question) schema() json.RawMessage {
	const object = `{"type":"object","properties":{%s},"required":["%s"],"additionalProperties":false}`
	properties := `"id":{"type":"string"},"reason":{"type":"string"}`
	for _, key := range q.yesNoKeys {
		properties += fmt.Sprintf(`,%q:{"type":"boolean"}`, key)
	}
	entry := fmt.Sprintf(object, properties, strings.Join(q.keys(), `","`))
	return fmt.Appendf(nil, object, `"issues":{"type":"array","items":`+entry+`}`, "issues")
}

// parseAnswer returns the verdicts by issue id. It refuses any gap, which would otherwise count as a no.
func (q question) parseAnswer(answer []byte) (map[string]verdict, error) {
	var object map[string][]json.RawMessage
	if err := json.Unmarshal(answer, &object); err != nil || len(object) != 1 {
		return nil, errors.New(`it is not one JSON object with only the list "issues"`)
	}
	if err := protocol.CheckKeys(answer); err != nil {
		return nil, err
	}
	verdicts := map[string]verdict{}
	for _, entry := range object["issues"] {
		one, err := q.parseVerdict(entry)
		if err != nil {
			return nil, err
		}
		if _, repeated := verdicts[one.ID]; repeated {
			return nil, fmt.Errorf("issue %q is judged twice", one.ID)
		}
		verdicts[one.ID] = one
	}
	for _, asked := range q.issues {
		if _, judged := verdicts[asked.ID]; !judged {
			return nil, fmt.Errorf("issue %q is not judged", asked.ID)
		}
	}
	if len(verdicts) > len(q.issues) {
		return nil, errors.New("it judges an issue that was not shown")
	}
	return verdicts, nil
}

func (q question) parseVerdict(entry json.RawMessage) (one verdict, err error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(entry, &fields); err != nil {
		return one, errors.New("an entry is not an object")
	}
	maps.DeleteFunc(fields, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	given := slices.Sorted(maps.Keys(fields))
	wanted := slices.Sorted(slices.Values(q.keys()))
	if !slices.Equal(given, wanted) {
		return one, fmt.Errorf("an entry has values for %q, and needs them for %q", given, wanted)
	}
	err = json.Unmarshal(entry, &one)
	return one, err
}
