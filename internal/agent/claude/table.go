package claude

import (
	"encoding/json"
	"slices"
)

// table is an object of settings, of which Twofold need not know every key.
type table map[string]json.RawMessage

// merge joins lists, and turns on switches. rewrite, if any, is for each entry that is a string or has a path.
func (t table) merge(other table, rewrite func(string) []string) {
	for key, value := range other {
		var entries []json.RawMessage
		if json.Unmarshal(value, &entries) != nil {
			if string(value) == "true" {
				t[key] = value
			}
			continue
		}
		for _, entry := range entries {
			t.add(key, rewritten(entry, rewrite)...)
		}
	}
}

func rewritten(entry json.RawMessage, rewrite func(string) []string) (entries []json.RawMessage) {
	var plain string
	var object table
	switch {
	case rewrite == nil:
	case json.Unmarshal(entry, &plain) == nil:
		return encodeEach(rewrite(plain))
	case json.Unmarshal(entry, &object) == nil && json.Unmarshal(object["path"], &plain) == nil:
		for _, path := range rewrite(plain) {
			object["path"] = encode(path)
			entries = append(entries, encode(object))
		}
		return entries
	}
	return []json.RawMessage{entry}
}

func (t table) add(key string, entries ...json.RawMessage) {
	var list []json.RawMessage
	_ = json.Unmarshal(t[key], &list) // There may be none yet.
	if list = slices.Concat(list, entries); len(list) > 0 {
		t[key] = encode(list)
	}
}

// encode is for values that are made of strings and valid JSON, which cannot fail.
func encode[T string | table | []json.RawMessage | settingsFile](value T) json.RawMessage {
	encoded, _ := json.Marshal(value)
	return encoded
}

func encodeEach[S ~string](values []S) (encoded []json.RawMessage) {
	for _, value := range values {
		encoded = append(encoded, encode(string(value)))
	}
	return encoded
}
