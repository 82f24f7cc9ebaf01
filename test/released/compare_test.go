package released

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func decode[T any](t *testing.T, encoded string) (value T) {
	t.Helper()
	must(t, json.Unmarshal([]byte(encoded), &value))
	return value
}

func checkHolds(t *testing.T, name, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%s lacks %q:\n%s", name, part, text)
		}
	}
}

// checkSameJSON lets today's objects have more fields, as the JSON's contract does.
func checkSameJSON(t *testing.T, path string, released, today any) {
	t.Helper()
	switch released := released.(type) {
	case map[string]any:
		fields, _ := today.(map[string]any)
		for name, value := range released {
			checkSameJSON(t, path+"."+name, value, fields[name])
		}
	case []any:
		items, isList := today.([]any)
		if !isList || len(items) != len(released) {
			t.Errorf("%s is %v, and was %v", path, today, released)
			return
		}
		for index, value := range released {
			checkSameJSON(t, fmt.Sprint(path, ".", index), value, items[index])
		}
	default:
		if today != released {
			t.Errorf("%s is %#v, and was %#v", path, today, released)
		}
	}
}
