package modelserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"strings"
)

const generateSuffix = ":streamGenerateContent"

// schemaLead comes before the answer's schema in a prompt for Gemini, whose protocol has no other place for one.
const schemaLead = "It must follow this schema:\n"

type googleContent struct {
	Parts []struct {
		Text             string
		FunctionResponse *struct {
			Response struct{ Output, Error string }
		}
	}
}

func parseGenerate(r *Request) error {
	var body struct {
		SystemInstruction googleContent
		Contents          []googleContent
	}
	if err := json.Unmarshal(r.Body, &body); err != nil {
		return err
	}
	r.API = Google
	r.Model = strings.TrimSuffix(path.Base(r.path), generateSuffix)
	r.Key = r.Header.Get("X-Goog-Api-Key")
	for _, message := range append([]googleContent{body.SystemInstruction}, body.Contents...) {
		for _, p := range message.Parts {
			if p.FunctionResponse != nil {
				r.Results = append(r.Results, p.FunctionResponse.Response.Output+p.FunctionResponse.Response.Error)
			} else {
				r.Text += p.Text + "\n"
			}
		}
	}
	var wanted schema
	if _, rest, found := strings.Cut(r.Text, schemaLead); found && json.NewDecoder(strings.NewReader(rest)).Decode(&wanted) == nil {
		r.Role = wanted.role()
	}
	return nil
}

func (reply Reply) parts() (parts []string) {
	for _, said := range []string{reply.note, reply.answer} {
		if said != "" {
			parts = append(parts, encode(fields{"text": said}))
		}
	}
	if call := reply.google; call != nil {
		parts = append(parts, fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`, call.name, call.input))
	}
	return parts
}

func respondGenerate(w http.ResponseWriter, r *Request, reply Reply) {
	if reply.ending == silent {
		<-r.ctx.Done()
		return
	}
	if f := reply.failure; f != nil {
		sendJSON(w, cmp.Or(f.status, http.StatusInternalServerError), f.google())
		return
	}
	candidate := `{"content":{"role":"model","parts":[` + strings.Join(reply.parts(), ",") + "]}"
	stream := beginEvents(w)
	switch reply.ending {
	case cut:
		stream.sendData(`{"candidates":[` + candidate + "}]}")
		panic(http.ErrAbortHandler)
	case stalled:
		stream.sendData(`{"candidates":[` + candidate + "}]}")
		<-r.ctx.Done()
	default:
		stream.sendData(fmt.Sprintf(
			`{"candidates":[%s,"finishReason":"STOP"}],"usageMetadata":{"promptTokenCount":%d,"cachedContentTokenCount":%d,"candidatesTokenCount":%d,"totalTokenCount":%d}}`,
			candidate, InputTokens, CachedTokens, OutputTokens, InputTokens+OutputTokens))
	}
}

// google names a pause in the body, twice, as that API does.
func (f *failure) google() string {
	message := f.message
	details := ""
	if f.retryAfter > 0 {
		message += fmt.Sprintf("\nPlease retry in %gs.", f.retryAfter.Seconds())
		details = fmt.Sprintf(`{"@type":"type.googleapis.com/google.rpc.RetryInfo","retryDelay":"%gs"}`, f.retryAfter.Seconds())
	}
	return fmt.Sprintf(`{"error":{"code":%d,"status":%s,"message":%s,"details":[%s]}}`, f.status, encode(f.code), encode(message), details)
}
