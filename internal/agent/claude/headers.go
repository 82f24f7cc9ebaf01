package claude

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"twofold/internal/agent/stream"
	"twofold/internal/fault"
)

const headersVariable = "ANTHROPIC_CUSTOM_HEADERS"

// helpedHeaders runs the user's customHeadersHelper, which Claude Code takes only from the file that --restricted leaves out.
// A gateway may route by those headers, so no call is made without them.
func (a *Agent) helpedHeaders(ctx context.Context, env stream.Env, user userSettings) (stream.Env, *fault.Error) {
	if user.headersHelper == "" {
		return nil, nil
	}
	fail := a.failures(env)
	const cure = "mend the command, which must print a JSON object of header names and values"
	reply, err := stream.Query(ctx, env, "/bin/sh", "-c", inFolder(user.dir, user.headersHelper))
	if err != nil || reply.Code != 0 {
		return nil, fail.Fatal(fault.Login, "got no headers from your customHeadersHelper", stream.Complaint(reply, err), cure).Fault
	}
	headers, ok := mergeHeaders(env[headersVariable], reply.Stdout)
	if !ok {
		// Its output may hold a key.
		return nil, fail.Fatal(fault.Login, "cannot read the output of your customHeadersHelper", "", cure).Fault
	}
	return stream.Env{headersVariable: headers}, nil
}

// mergeHeaders lays a JSON object over lines of "Name: value".
func mergeHeaders(lines, object string) (merged string, ok bool) {
	var helped map[string]string
	if json.Unmarshal([]byte(object), &helped) != nil {
		return "", false
	}
	headers := strings.FieldsFunc(lines, func(r rune) bool { return r == '\n' })
	for _, name := range slices.Sorted(maps.Keys(helped)) {
		if strings.ContainsAny(name+helped[name], "\r\n") {
			return "", false
		}
		headers = slices.DeleteFunc(headers, func(line string) bool {
			other, _, _ := strings.Cut(line, ":")
			return strings.EqualFold(strings.TrimSpace(other), name)
		})
		headers = append(headers, fmt.Sprintf("%s: %s", name, helped[name]))
	}
	return strings.Join(headers, "\n"), true
}
