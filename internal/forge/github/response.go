package github

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/textproto"
	"slices"
	"strings"

	"twofold/internal/proc"
)

var endOfHeaders = []byte("\n\r\n")

// printed takes what `gh api --include` prints: a status line, headers, an empty line and the body.
type printed struct {
	start []byte
	// tail, if set, takes the body, of which only the end is wanted.
	tail   *proc.Tail
	isBody bool
	body   bytes.Buffer
}

func (p *printed) Write(chunk []byte) (int, error) {
	rest := chunk
	if !p.isBody {
		p.start, rest, p.isBody = bytes.Cut(append(p.start, chunk...), endOfHeaders)
	}
	if p.tail != nil {
		_, err := p.tail.Write(rest)
		return len(chunk), err
	}
	p.body.Write(rest)
	return len(chunk), nil
}

func (p *printed) response() (response, error) {
	answer := response{body: p.body.Bytes()}
	if p.tail != nil {
		answer.body = []byte(p.tail.String())
	}
	statusLine, headers, _ := bytes.Cut(p.start, []byte("\n"))
	var protocol string
	if _, err := fmt.Sscan(string(statusLine), &protocol, &answer.status); err != nil {
		return response{}, err
	}
	reader := textproto.NewReader(bufio.NewReader(bytes.NewReader(slices.Concat(headers, endOfHeaders))))
	header, err := reader.ReadMIMEHeader()
	answer.header = http.Header(header)
	// A list, a log or a proxy's page has no complaint to read.
	_ = json.Unmarshal(answer.body, &answer.complaint)
	return answer, err
}

// response is a server's whole answer.
type response struct {
	status    int
	header    http.Header
	body      []byte
	complaint complaint
}

// isFailure includes GraphQL's, whose status is 200.
func (r response) isFailure() bool {
	return r.status >= http.StatusMultipleChoices || len(r.complaint.Errors) > 0
}

func (r response) hasNextPage() bool { return strings.Contains(r.header.Get("Link"), `rel="next"`) }

// complaint is what GitHub says of a failure, in REST or GraphQL.
type complaint struct {
	Message string   `json:"message"`
	Errors  []detail `json:"errors"`
}

func (c complaint) String() string {
	parts := []string{c.Message}
	for _, each := range c.Errors {
		parts = append(parts, strings.TrimSpace(each.Field+" "+each.Code+" "+each.Message))
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	return strings.Join(slices.Compact(parts), ": ")
}

// errorType is GraphQL's counterpart of a status.
type errorType string

const (
	typeUntold        errorType = ""
	typeNotFound      errorType = "NOT_FOUND"
	typeForbidden     errorType = "FORBIDDEN"
	typeNoScope       errorType = "INSUFFICIENT_SCOPES"
	typeRateLimited   errorType = "RATE_LIMITED"
	typeRateLimit     errorType = "RATE_LIMIT"
	typeInternal      errorType = "INTERNAL"
	typeServiceIsDown errorType = "SERVICE_UNAVAILABLE"
)

type detail struct {
	Type    errorType `json:"type"`
	Field   string    `json:"field"`
	Code    string    `json:"code"`
	Message string    `json:"message"`
}

// UnmarshalJSON also takes a plain string, as the endpoint for reviews gives.
func (d *detail) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		return json.Unmarshal(data, &d.Message)
	}
	type fields detail
	err := json.Unmarshal(data, (*fields)(d))
	if d.Message != "" {
		// The code is then "custom", and the message says it all.
		d.Field = ""
		d.Code = ""
	}
	return err
}
