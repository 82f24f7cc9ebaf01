package command

import (
	"bytes"
	"encoding/json"
	"io"
	"unicode/utf8"

	"twofold/internal/agent"
	"twofold/internal/protocol"
)

// encodeRequest streams the prompt, so that a team does not hold one copy of a large diff per member.
func encodeRequest(request agent.Request) (io.Reader, error) {
	envelope, err := json.Marshal(protocol.CommandRequest{
		Version: protocol.Version, Role: request.Role, Model: request.Model, Write: request.Access == agent.Write,
		Schema: request.StrictSchema(), Input: request.Input,
	})
	if err != nil {
		return nil, err
	}
	const opening = `"prompt":"`
	at := bytes.Index(envelope, []byte(opening)) + len(opening)
	return io.MultiReader(
		bytes.NewReader(envelope[:at]), &escaper{rest: request.Shared}, &escaper{rest: request.Prompt},
		bytes.NewReader(append(envelope[at:], '\n')),
	), nil
}

const escapeChunkBytes = 32 << 10

// escaper reads a string as the inside of a JSON string.
type escaper struct {
	rest    string
	escaped []byte
}

func (e *escaper) Read(p []byte) (int, error) {
	if len(e.escaped) == 0 {
		if e.rest == "" {
			return 0, io.EOF
		}
		end := min(len(e.rest), escapeChunkBytes)
		for end < len(e.rest) && !utf8.RuneStart(e.rest[end]) {
			end++
		}
		quoted, err := json.Marshal(e.rest[:end])
		if err != nil {
			return 0, err
		}
		e.rest = e.rest[end:]
		e.escaped = quoted[1 : len(quoted)-1]
	}
	n := copy(p, e.escaped)
	e.escaped = e.escaped[n:]
	return n, nil
}
