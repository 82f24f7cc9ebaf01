package command

import (
	"encoding/json"

	"twofold/internal/agent"
	"twofold/internal/protocol"
	"twofold/internal/text"
)

// answerBuffer collects stdout, and notices when it holds a whole JSON object.
type answerBuffer struct {
	raw      []byte
	complete chan struct{}
	tooLarge bool
	// looksLeft is how many more writes may complete the answer, once its object has ended.
	looksLeft int

	// The scan for the end of the first object.
	depth                   int
	quoted, escaped, closed bool
}

// closingWrites lets the end of a code fence come byte by byte, and keeps endless output from being parsed endlessly.
const closingWrites = 16

func newAnswerBuffer() *answerBuffer {
	return &answerBuffer{complete: make(chan struct{}), looksLeft: closingWrites}
}

func (b *answerBuffer) Write(p []byte) (int, error) {
	if len(b.raw)+len(p) > protocol.MaxAnswerBytes {
		b.raw = nil
		b.tooLarge = true
		return 0, &text.TooLargeError{Limit: protocol.MaxAnswerBytes}
	}
	b.raw = append(b.raw, p...)
	if b.looksLeft > 0 && b.closes(p) {
		b.looksLeft--
		if json.Valid(b.bytes()) {
			b.looksLeft = 0
			close(b.complete)
		}
	}
	return len(p), nil
}

// closes says whether the first object has ended, in p or before.
func (b *answerBuffer) closes(p []byte) bool {
	for _, c := range p {
		switch {
		case b.escaped:
			b.escaped = false
		case b.quoted:
			b.escaped = c == '\\'
			b.quoted = c != '"'
		case c == '"':
			b.quoted = true
		case c == '{':
			b.depth++
		case c == '}':
			b.depth--
			b.closed = b.closed || b.depth == 0
		}
	}
	return b.closed
}

func (b *answerBuffer) bytes() []byte { return protocol.Unfence(b.raw) }

// takeUsage takes the optional "usage" key off an answer. Anything unexpected stays, for the schema to refuse.
func takeUsage(answer []byte) agent.Response {
	var fields map[string]json.RawMessage
	var usage protocol.Usage
	if json.Unmarshal(answer, &fields) != nil || json.Unmarshal(fields["usage"], &usage) != nil || usage.USD < 0 || usage.Tokens < 0 {
		return agent.Response{Answer: answer}
	}
	usage.UnpricedTokens = 0
	if usage.USD == 0 {
		usage.UnpricedTokens = usage.Tokens
	}
	if protocol.CheckKeys(answer) != nil {
		return agent.Response{Answer: answer, Usage: usage} // Encoding it again would hide the repeated key.
	}
	delete(fields, "usage")
	rest, _ := json.Marshal(fields) // Each field was valid JSON a moment ago.
	return agent.Response{Answer: rest, Usage: usage}
}
