package protocol

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

var openingFence = regexp.MustCompile("^(`{3,}|~{3,})[ \t]*(?i:json[c5]?)?")

// Unfence takes off what may surround an answer: a byte order mark, white space and one Markdown code fence.
// Words outside the fence stay, and make the answer unreadable: they may hold a finding, or say that the job failed.
func Unfence(raw []byte) []byte {
	answer := bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\ufeff")))
	opening := openingFence.FindSubmatch(answer)
	if opening == nil {
		return answer
	}
	inside, closed := bytes.CutSuffix(answer[len(opening[0]):], opening[1])
	if !closed {
		return answer
	}
	return bytes.TrimSpace(inside)
}

// respell writes decoded JSON as the schema spells it: "High" as "high", and "7" as 7 where a number belongs.
// Whatever else does not fit stays, for the schema to refuse.
func respell(value any, schema *jsonschema.Schema) any {
	if schema == nil {
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			value[key] = respell(field, schema.Properties[key])
		}
	case []any:
		for i, item := range value {
			value[i] = respell(item, schema.Items)
		}
	case string:
		return respellString(value, schema)
	}
	return value
}

func respellString(written string, schema *jsonschema.Schema) any {
	word := strings.TrimSpace(written)
	for _, allowed := range schema.Enum {
		if strings.EqualFold(word, allowed.(string)) {
			return allowed
		}
	}
	number, err := strconv.Atoi(word)
	if err == nil && schema.Type == "integer" {
		return number
	}
	return written
}
