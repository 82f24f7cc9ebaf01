package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"twofold/internal/result"
)

var jsonHashCommands = strings.NewReplacer("##[", `##\u005b`, "##vso[", `##vso\u005b`)

// writeJSON also escapes what a terminal or a CI log would act on. A parser gets the same strings back.
func writeJSON[V result.Result | sarifLog](w io.Writer, value V) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	var out strings.Builder
	for _, r := range jsonHashCommands.Replace(string(encoded)) {
		if r > '~' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return writeString(w, out.String()+"\n")
}
