package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// MaxAnswerBytes bounds one answer: about ten thousand findings.
const MaxAnswerBytes = 16 << 20

// Schema is the JSON Schema of a role's answer, in the subset that both CLIs accept:
// an object at the root, every property required, no others allowed.
func Schema(role Role) json.RawMessage { return encode(schemaOf(role)) }

// LenientSchema is the one that answers are held to. It does not require the optional keys.
func LenientSchema(role Role) json.RawMessage { return encode(lenient(schemaOf(role))) }

// optionalKeys may be left out of an answer: an agent that was written without them must keep working.
var optionalKeys = []string{"assumptions", "questions", "nothing_to_do", "outside"}

func lenient(schema *jsonschema.Schema) *jsonschema.Schema {
	schema.Required = slices.DeleteFunc(slices.Clone(schema.Required), func(key string) bool { return slices.Contains(optionalKeys, key) })
	for _, property := range schema.Properties {
		if property.Items != nil {
			lenient(property.Items)
		}
	}
	return schema
}

func encode(schema *jsonschema.Schema) json.RawMessage {
	encoded, err := json.Marshal(schema)
	if err != nil {
		panic(err) // The schemas are constants.
	}
	return encoded
}

// Parse checks raw against the role's schema and decodes it. It allows a code fence, and any spelling with one meaning.
func Parse[A Answer](role Role, raw []byte) (A, error) {
	var answer A
	raw = Unfence(raw)
	if len(raw) == 0 {
		return answer, errors.New("the answer is empty")
	}
	var tree any // The validator takes untyped JSON.
	if err := json.Unmarshal(raw, &tree); err != nil {
		return answer, fmt.Errorf("the answer is not one JSON value: %w", err)
	}
	if err := CheckKeys(raw); err != nil {
		return answer, fmt.Errorf("the answer is ambiguous: %w", err)
	}
	schema := lenient(schemaOf(role))
	resolved, err := schema.Resolve(nil)
	if err != nil {
		return answer, err
	}
	tree = respell(tree, schema)
	err = resolved.Validate(tree)
	if err == nil {
		respelt, _ := json.Marshal(tree) // It was JSON a moment ago.
		err = json.Unmarshal(respelt, &answer)
	}
	if err != nil {
		return answer, errors.New("the answer breaks its schema: " + plainly(err))
	}
	return answer, nil
}

var (
	// The validator names every level that it has passed through.
	validatorLevels = regexp.MustCompile(`^(?:validating (\S+): )+`)
	validatorWords  = strings.NewReplacer("/properties", "", "/items", "[]", "<invalid reflect.Value>", "null")
)

func plainly(err error) string {
	return validatorWords.Replace(validatorLevels.ReplaceAllString(err.Error(), "at $1: "))
}

func schemaOf(role Role) *jsonschema.Schema {
	severity := func() *jsonschema.Schema { return enum(Critical, High, Medium, Minor) }
	switch role {
	case RolePlan:
		return object(field{"subtasks", list(object(
			field{"id", str()}, field{"description", str()},
			field{"files_to_create", list(str())}, field{"files_to_modify", list(str())}, field{"depends_on", list(str())},
		))}, field{"assumptions", list(str())}, field{"questions", list(str())}, field{"nothing_to_do", str()})
	case RoleQA:
		return object(field{"status", enum(Pass, Fail)}, field{"issues", list(str())}, field{"summary", str()})
	case RoleReview:
		return object(
			field{"findings", list(object(
				field{"title", str()}, field{"severity", severity()}, field{"file", str()},
				field{"line", &jsonschema.Schema{Type: "integer"}}, field{"detail", str()}, field{"fix", str()},
				field{"fix_kind", enum(Trivial, Substantial, Tradeoff)}, field{"outside", str()},
			))},
			field{"fixes", list(object(field{"id", str()}, field{"holds", boolean()}))},
		)
	case RoleExamine:
		return object(field{"verdicts", list(object(
			field{"id", str()}, field{"stance", enum(Confirm, Refute, Unsure)}, field{"severity", severity()},
			field{"fix_agreed", boolean()}, field{"fix", str()}, field{"same_as", str()}, field{"reason", str()},
		))})
	case RoleReply:
		return object(field{"replies", list(object(
			field{"id", str()}, field{"stance", enum(Withdraw, Accept, Maintain)}, field{"reason", str()},
		))})
	default:
		return object(field{"status", enum(Done, Blocked)}, field{"summary", str()}, field{"assumptions", list(str())})
	}
}

type field struct {
	name   string
	schema *jsonschema.Schema
}

func object(fields ...field) *jsonschema.Schema {
	schema := &jsonschema.Schema{
		Type:                 "object",
		Properties:           map[string]*jsonschema.Schema{},
		AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
	}
	for _, f := range fields {
		schema.Properties[f.name] = f.schema
		schema.Required = append(schema.Required, f.name)
	}
	schema.PropertyOrder = schema.Required
	return schema
}

func enum[S ~string](values ...S) *jsonschema.Schema {
	schema := str()
	for _, value := range values {
		schema.Enum = append(schema.Enum, string(value))
	}
	return schema
}

func list(item *jsonschema.Schema) *jsonschema.Schema {
	return &jsonschema.Schema{Type: "array", Items: item}
}
func str() *jsonschema.Schema     { return &jsonschema.Schema{Type: "string"} }
func boolean() *jsonschema.Schema { return &jsonschema.Schema{Type: "boolean"} }
