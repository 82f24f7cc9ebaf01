package acp

import (
	"bufio"
	"strings"
	"testing"

	"twofold/internal/agent/stream"
)

// peer plays the agent, and is the handler too.
type peer struct {
	t       *testing.T
	client  *Client
	input   *bufio.Reader
	session string
	heard   string
}

func newPeer(t *testing.T, turn Turn) *peer {
	p := &peer{t: t}
	client, input := Open(turn, p)
	t.Cleanup(func() { input.Close() })
	p.client = client
	p.input = bufio.NewReader(input)
	p.hear(`"method":"initialize"`)
	return p
}

func (p *peer) Began(session string)       { p.session = session }
func (p *peer) Permits(call ToolCall) bool { return call.Kind == Reads }
func (p *peer) Updated(update Update) stream.Effect {
	p.heard += update.Chunk.Text
	return stream.Effect{}
}

func (p *peer) say(line string) *peer {
	p.client.Read([]byte(line))
	return p
}

func (p *peer) hear(want string) {
	p.t.Helper()
	if line, _ := p.input.ReadString('\n'); !strings.Contains(line, want) {
		p.t.Fatalf("the client sent %q, want %s in it", line, want)
	}
}

const initialised = `{"id":1,"result":{"protocolVersion":1}}`

func chunk(text string) string {
	return `{"method":"session/update","params":{"update":{"sessionUpdate":"agent_message_chunk","content":{"text":"` + text + `"}}}}`
}

func asking(kind ToolKind, options string) string {
	return `{"id":3,"method":"session/request_permission","params":{"toolCall":{"kind":"` + string(kind) + `"},"options":[` + options + `]}}`
}

func TestATurnWithQuestions(t *testing.T) {
	const always, once = `{"optionId":"ever","kind":"allow_always"}`, `{"optionId":"yes","kind":"allow_once"},{"optionId":"no","kind":"reject_once"}`
	p := newPeer(t, Turn{Dir: "/tree", Prompt: "Do it."})
	p.say("a banner").say(initialised).hear(`"method":"session/new","params":{"cwd":"/tree","mcpServers":[]}`)
	p.say(`{"id":2,"result":{"sessionId":"s"}}`).hear(`"text":"Do it."`)
	p.say(asking(Reads, always+","+once)).hear(`"optionId":"yes"`)
	p.say(asking(Edits, always+","+once)).hear(`"optionId":"no"`)
	p.say(asking(Reads, always)).hear(`"cancelled"`)
	p.say(`{"id":"x","method":"fs/write_text_file","params":{}}`).hear(`"id":"x","error":{"code":-32601`)
	if p.say(`{"id":2,"result":{}}`); p.client.IsOver {
		t.Fatal("the turn ended on something other than the prompt's response")
	}
	p.say(chunk("done")).say(`{"id":3,"result":{"stopReason":"end_turn"}}`)
	if !p.client.IsOver || p.client.StopReason != EndTurn || p.session != "s" || p.heard != "done" {
		t.Errorf("got %+v in session %q, and heard %q", p.client.Outcome, p.session, p.heard)
	}
}

func TestTheHistoryOfALoadedSessionIsNoNews(t *testing.T) {
	p := newPeer(t, Turn{Session: "old", Prompt: "Go on."})
	p.say(initialised).hear(`"method":"session/load","params":{"sessionId":"old"`)
	p.say(chunk("earlier")).say(`{"id":2,"result":null}`).hear(`"method":"session/prompt","params":{"sessionId":"old"`)
	if p.say(chunk("new")); p.heard != "new" {
		t.Errorf("heard %q", p.heard)
	}
}

func TestAnotherVersionOfTheProtocolIsRefused(t *testing.T) {
	p := newPeer(t, Turn{Prompt: "Do it."}).say(`{"id":1,"result":{"protocolVersion":2}}`)
	if !p.client.IsOver || p.client.Error == nil {
		t.Errorf("got %+v", p.client.Outcome)
	}
}
