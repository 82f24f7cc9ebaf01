package config

import (
	"encoding/json"
	"reflect"
	"testing"

	"twofold/internal/fault"
	"twofold/internal/text"
)

func FuzzLoad(f *testing.F) {
	f.Add(Template(Detected{Checks: []string{"go test ./..."}, Setup: []string{"npm ci"}}))
	f.Add("budget = 1.5\nfocus = ['tests']\ncopy = ['.env']\ncall_timeout = '1h'\nprove = false\n[roles]\nreviewers = ['codex:a', 'claude']")
	f.Add("sandbox = false\nnotify = 'x'\nroles = {qa = 'x'}\n[agents.x]\nkind = 'command'\ncommand = ['a']\nenv = {A = 'b'}\n[agents.codex]\nsub_agents = true")
	f.Fuzz(func(t *testing.T, content string) {
		own, seen := defaultsWithoutAgents(), origins{}
		if err := (&layer{name: "own", content: content, trusted: true}).apply(&own, seen); err == nil {
			own.completeAgents()
			if _, err := json.Marshal(own); own.firstProblem() == nil && err != nil {
				t.Fatalf("accepted what cannot be stored: %v", err)
			}
		}

		c, err := Load(Sources{Repository: content})
		if err != nil {
			if f := fault.From(err); f.Kind != fault.Config || f.Cure == "" || text.Printable(f.Message) != f.Message {
				t.Fatalf("a poor error: %#v", f)
			}
			return
		}
		if !c.Sandbox || c.Notify != "" || !reflect.DeepEqual(c.Agents, Default().Agents) {
			t.Fatalf("a repository chose what runs: %+v", c)
		}
		var restored Config
		if stored, _ := json.Marshal(c); json.Unmarshal(stored, &restored) != nil || !reflect.DeepEqual(c, restored) {
			t.Fatalf("stored %+v, restored %+v", c, restored)
		}
	})
}
