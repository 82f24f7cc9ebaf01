package modelserver

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

const patchTool = "apply_patch"

func parseResponses(r *Request) error {
	var body struct {
		Model, Instructions string
		Reasoning           struct{ Effort string }
		Text                struct{ Format struct{ Schema schema } }
		Input               []struct {
			Type            string
			Content, Output content
		}
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.API, r.Model, r.Effort, r.Role = OpenAI, body.Model, body.Reasoning.Effort, body.Text.Format.Schema.role()
	r.Session, r.Key, r.SubAgent = r.Header.Get("Session-Id"), bearer(r.Header), r.Header.Get("X-Openai-Subagent") != ""
	r.Text = body.Instructions
	for _, item := range body.Input {
		r.Text += item.Content.text()
		if strings.HasSuffix(item.Type, "_call_output") {
			r.Results = append(r.Results, item.Output.text())
		}
	}
	return nil
}

func (reply Reply) items(r *Request) (items []string) {
	for i, said := range []string{reply.note, reply.answer} {
		if said != "" {
			items = append(items, fmt.Sprintf(`{"type":"message","role":"assistant","id":"%s_%d","content":[{"type":"output_text","text":%s}]}`, r.id("msg_"), i, encode(said)))
		}
	}
	call := reply.openAI
	if call == nil {
		return items
	}
	item := fields{"type": "function_call", "call_id": r.id("call_"), "name": call.name, "arguments": call.input}
	if call.name == patchTool {
		item = fields{"type": "custom_tool_call", "call_id": r.id("call_"), "name": call.name, "input": call.input}
	}
	if call.namespace != "" {
		item["namespace"] = call.namespace
	}
	return append(items, encode(item))
}

func respondResponses(w http.ResponseWriter, r *Request, reply Reply) {
	if reply.ending == silent {
		<-r.ctx.Done()
		return
	}
	if f := reply.failure; f != nil && !f.inStream {
		sendJSON(w, f.status, `{"error":`+f.openAI()+`}`)
		return
	}
	stream := beginEvents(w)
	response := fmt.Sprintf(`,"response":{"id":%q`, r.id("resp_"))
	stream.send("response.created", response+"}")
	for _, item := range reply.items(r) {
		stream.send("response.output_item.done", `,"item":`+item)
	}
	switch {
	case reply.failure != nil:
		stream.send("response.failed", response+`,"error":`+reply.failure.openAI()+"}")
	case reply.ending == stalled:
		<-r.ctx.Done()
	case reply.ending == whole:
		stream.send("response.completed", response+fmt.Sprintf(`,"usage":{"input_tokens":%d,"input_tokens_details":{"cached_tokens":%d},"output_tokens":%d,"total_tokens":%d}}`,
			InputTokens, CachedTokens, OutputTokens, InputTokens+OutputTokens))
	}
}

func (f *failure) openAI() string {
	resets := ""
	if !f.resets.IsZero() {
		resets = fmt.Sprintf(`,"resets_at":%d`, f.resets.Unix())
	}
	return fmt.Sprintf(`{"type":%[1]s,"code":%[1]s,"message":%s%s}`, encode(f.code), encode(f.message), resets)
}
