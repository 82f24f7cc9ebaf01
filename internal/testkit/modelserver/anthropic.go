package modelserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
)

const answerTool = "StructuredOutput"

func parseMessages(r *Request) error {
	var body struct {
		Model    string
		Stream   bool
		System   content
		Tools    []json.RawMessage
		Messages []struct{ Content content }
		Output   struct{ Effort string } `json:"output_config"`
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.API, r.Model, r.Effort, r.streamed = Anthropic, body.Model, body.Output.Effort, body.Stream
	r.Session, r.Key = r.Header.Get("X-Claude-Code-Session-Id"), cmp.Or(r.Header.Get("X-Api-Key"), bearer(r.Header))
	for _, raw := range body.Tools {
		var tool struct {
			Name   string
			Schema schema `json:"input_schema"`
		}
		if json.Unmarshal(raw, &tool) == nil && tool.Name == answerTool {
			r.Role = tool.Schema.role()
		}
	}
	for i, p := range body.System {
		if p.Marker != nil {
			r.Cacheable = encode(body.Tools) + encode(body.System[:i+1].text())
		}
	}
	r.Text = body.System.text()
	for _, message := range body.Messages {
		r.Text += message.Content.text()
		for _, p := range message.Content {
			if p.Type == "tool_result" {
				r.Results = append(r.Results, p.Result.text())
			}
		}
	}
	return nil
}

// block is one content block: as it opens, what fills it, and whole.
type block struct{ start, delta, whole string }

func (reply Reply) blocks(r *Request) (blocks []block, stop string) {
	if reply.note != "" {
		said := encode(reply.note)
		blocks = append(blocks, block{`{"type":"text","text":""}`, `{"type":"text_delta","text":` + said + `}`, `{"type":"text","text":` + said + `}`})
	}
	call := reply.anthropic
	if reply.answer != "" {
		call = &toolCall{name: answerTool, input: reply.answer}
	}
	if call == nil {
		return blocks, cmp.Or(reply.stop, "end_turn")
	}
	opening := fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":`, r.id("toolu_"), call.name)
	return append(blocks, block{opening + "{}}", `{"type":"input_json_delta","partial_json":` + encode(call.input) + `}`, opening + call.input + "}"}), "tool_use"
}

func respondMessages(w http.ResponseWriter, r *Request, reply Reply) {
	blocks, stop := reply.blocks(r)
	message := func(content, stop string, output int) string {
		return fmt.Sprintf(`{"id":%q,"type":"message","role":"assistant","model":%q,"content":[%s],"stop_reason":%s,"usage":{"input_tokens":%d,"output_tokens":%d}}`,
			r.id("msg_"), r.Model, content, stop, InputTokens, output)
	}
	switch {
	case reply.ending == silent || reply.ending == stalled && !r.streamed:
		<-r.ctx.Done()
		return
	case reply.failure != nil && (!reply.failure.inStream || !r.streamed):
		failMessages(w, reply.failure)
		return
	case reply.ending == cut && !r.streamed:
		panic(http.ErrAbortHandler)
	case !r.streamed:
		// Claude Code asks in this way after a broken stream.
		var contents []string
		for _, b := range blocks {
			contents = append(contents, b.whole)
		}
		sendJSON(w, http.StatusOK, message(strings.Join(contents, ","), encode(stop), OutputTokens))
		return
	}

	stream := beginEvents(w)
	stream.send("message_start", `,"message":`+message("", "null", 1))
	for i, b := range blocks {
		index := `,"index":` + strconv.Itoa(i)
		stream.send("content_block_start", index+`,"content_block":`+b.start)
		stream.send("content_block_delta", index+`,"delta":`+b.delta)
		if reply.ending == whole {
			stream.send("content_block_stop", index)
		}
	}
	switch {
	case reply.failure != nil:
		stream.send("error", `,"error":`+encode(fields{"type": reply.failure.code, "message": reply.failure.message}))
	case reply.ending == cut:
		panic(http.ErrAbortHandler)
	case reply.ending == stalled:
		<-r.ctx.Done()
	default:
		stream.send("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":%d}`, stop, OutputTokens))
		stream.send("message_stop", "")
	}
}

func failMessages(w http.ResponseWriter, f *failure) {
	code := f.code
	if !f.resets.IsZero() {
		code = "rate_limit_error"
		resets := strconv.FormatInt(f.resets.Unix(), 10)
		for name, value := range (fields{
			"status": "rejected", "reset": resets, "representative-claim": "five_hour",
			"5h-status": "rejected", "5h-reset": resets, "5h-utilization": "1", "overage-status": "rejected",
		}) {
			w.Header().Set("anthropic-ratelimit-unified-"+name, value)
		}
	}
	sendJSON(w, cmp.Or(f.status, http.StatusInternalServerError), `{"type":"error","error":`+encode(fields{"type": code, "message": f.message})+`}`)
}
