package protocol

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// CheckKeys refuses JSON in which an object has one key twice: a decoder would keep the last value and drop the first.
// raw must be valid JSON, which also bounds its nesting.
func CheckKeys(raw []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	return checkKeysOfValue(decoder)
}

func checkKeysOfValue(decoder *json.Decoder) error {
	opening, err := decoder.Token()
	isObject := opening == json.Delim('{')
	if err != nil || !isObject && opening != json.Delim('[') {
		return err
	}
	seen := map[json.Token]bool{}
	for decoder.More() {
		if isObject {
			key, err := decoder.Token()
			if err != nil {
				return err
			}
			if seen[key] {
				return fmt.Errorf("the key %q is there twice", key)
			}
			seen[key] = true
		}
		if err := checkKeysOfValue(decoder); err != nil {
			return err
		}
	}
	_, err = decoder.Token()
	return err
}
