package gemini

import (
	"maps"
	"slices"
	"testing"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/acp"
	"twofold/internal/agent/redact"
	"twofold/internal/agent/stream"
	"twofold/internal/fault"
)

var now = time.Unix(1000, 0)

func newTranscript(access agent.Access) *transcript {
	return &transcript{
		request: agent.Request{Dir: "/tree", Access: access}, fail: stream.Failures{Secrets: redact.New(nil)}, now: func() time.Time { return now },
	}
}

func TestOnlyTheLastResponseIsTheAnswer(t *testing.T) {
	said := func(about acp.UpdateKind, text string) (update acp.Update) {
		update.About = about
		update.Chunk.Text = text
		return update
	}
	one, two := said(acp.MessageChunk, "one"), said(acp.MessageChunk, "two")
	ended, tool := said(acp.UsageUpdate, ""), said(acp.ToolBegan, "")
	for name, c := range map[string]struct {
		updates []acp.Update
		want    string
	}{
		"in pieces":                   {[]acp.Update{one, two, ended}, "onetwo"},
		"a note, work and an answer":  {[]acp.Update{one, ended, tool, two, ended}, "two"},
		"a note, work and silence":    {[]acp.Update{one, ended, tool, ended}, ""},
		"a refused tool, and silence": {[]acp.Update{one, ended, ended}, ""},
		"a broken response":           {[]acp.Update{one, said(acp.ThoughtChunk, "[Retry 1/2] cut. Retrying in 1s..."), two, ended}, "two"},
	} {
		seen := newTranscript(agent.Read)
		for _, update := range c.updates {
			seen.Updated(update)
		}
		if got := seen.message.String(); got != c.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestPermissionFollowsTheAccess(t *testing.T) {
	edit := func(paths ...string) (call acp.ToolCall) {
		call.Kind = acp.Edits
		for _, path := range paths {
			call.Locations = append(call.Locations, acp.Location{Path: path})
		}
		return call
	}
	for _, c := range []struct {
		call    acp.ToolCall
		granted []agent.Access
	}{
		{acp.ToolCall{Kind: acp.Executes}, []agent.Access{agent.Run, agent.Write}},
		{edit("/tree/a.go"), []agent.Access{agent.Write}},
		{call: edit()}, {call: edit("/tree/a.go", "/tree2/a.go")}, {call: edit("/tree/../a")}, {call: edit("/tree/.GIT")}, {call: acp.ToolCall{Kind: "fetch"}},
	} {
		for _, access := range []agent.Access{agent.Read, agent.Run, agent.Write} {
			if got := newTranscript(access).Permits(c.call); got != slices.Contains(c.granted, access) {
				t.Errorf("%+v with access %d: got %t", c.call, access, got)
			}
		}
	}
}

func TestARefusalWithStatus429IsToldByItsWords(t *testing.T) {
	for said, want := range map[string]struct {
		class agent.Class
		kind  fault.Kind
		pause time.Duration
	}{
		`{"error":{"message":"Quota exceeded, limit: 10\nPlease retry in 41.5s."}}`: {agent.Unavailable, fault.Transient, 41500 * time.Millisecond},
		"Your quota will reset after 2h3m4s.":                                       {agent.Limited, fault.Transient, 7384 * time.Second},
		"Quota exceeded, limit: 0, model: gemini-2.5-pro":                           {kind: fault.Model},
		"Your project has exceeded its spending cap.":                               {kind: fault.Billing},
	} {
		got := newTranscript(agent.Read).classify(acp.Error{Code: 429, Message: said})
		if got.Class != want.class || got.Fault.Kind != want.kind || max(0, got.Until.Sub(now)) != want.pause {
			t.Errorf("%q: got class %d, kind %s, until %s", said, got.Class, got.Fault.Kind, got.Until)
		}
	}
}

func TestTheUsersListOfToolsOnlyNarrows(t *testing.T) {
	var user userSettings
	if err := user.adopt(`{"tools": {"core": ["ReadFileTool", "ShellTool(git)", "web_fetch"]}}`); err != nil {
		t.Fatal(err)
	}
	if reader, coder := user.tools(agent.Read), user.tools(agent.Write); !slices.Equal(reader, []string{"read_file"}) ||
		!slices.Equal(coder, []string{"read_file", "run_shell_command(git)"}) {
		t.Errorf("a reader has %q, and a coder %q", reader, coder)
	}
}

func TestOnlyGeminisVariablesAreTakenFromAFile(t *testing.T) {
	got := parseVariables("DATABASE_URL=x\r\nexport GEMINI_API_KEY = \"a#b\" # mine\r\n# GOOGLE_API_KEY=old\nGEMINI_MODEL=flash # fast\nhttps_proxy=p")
	if !maps.Equal(got, stream.Env{"GEMINI_API_KEY": "a#b", "GEMINI_MODEL": "flash", "https_proxy": "p"}) {
		t.Errorf("got %q", got)
	}
}

func TestAProgramsOwnGoogleVariablesRerouteNothing(t *testing.T) {
	for assignment, want := range map[string]bool{
		"GOOGLE_GEMINI_BASE_URL=x": true, "GOOGLE_GENAI_USE_VERTEXAI=true": true, "https_proxy=x": true,
		"GOOGLE_GEMINI_BASE_URL=": false, "GOOGLE_GENAI_USE_VERTEXAI=FALSE": false, "GOOGLE_CALLBACK_URL=x": false,
	} {
		if rerouting.MatchString(assignment) != want {
			t.Errorf("%s: want %t", assignment, want)
		}
	}
}

func TestAnAdministratorsDenialOutranksTheUsersPermission(t *testing.T) {
	const allow, deny = "[[rule]]\ndecision = 'allow'\npriority = 950\n", "[[rule]]\ndecision = \"deny\"\n"
	if got := withoutPermissions("# mine\n" + allow + deny + allow); got != "# mine\n"+deny {
		t.Errorf("got %q", got)
	}
}
