//go:build clis

package realcli_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"twofold/internal/agent"
	"twofold/internal/config"
	model "twofold/internal/testkit/modelserver"
)

func TestCommandsHaveNoNetwork(t *testing.T) {
	forSandboxed(t, func(t *testing.T, rig *testRig) {
		if runtime.GOOS != "linux" {
			t.Skip("on macOS, Claude's commands may reach loopback")
		}
		rig.ConfigureCodex("sandbox_workspace_write.network_access = true")
		address := strings.Replace(strings.TrimPrefix(rig.server.URL, "http://"), ":", "/", 1)
		for _, access := range []agent.Access{agent.Run, agent.Write} {
			rig.finish(access, model.Shell("(: </dev/tcp/"+address+") 2>/dev/null && echo reached || echo cut-off"))
			rig.wantResult(0, "cut-off")
		}
	})
}

func TestCommandsCanListenOnLoopback(t *testing.T) {
	const serve = `node -e 'const s = require("http").createServer((_, r) => r.end("served")).listen(0, "127.0.0.1", () =>
require("http").get("http://127.0.0.1:" + s.address().port, r => r.pipe(process.stdout).on("error", () => {}) && r.on("end", () => s.close())))'`
	forSandboxed(t, func(_ *testing.T, rig *testRig) {
		for _, access := range []agent.Access{agent.Run, agent.Write} {
			rig.finish(access, model.Shell(serve))
			rig.wantResult(0, "served")
		}
	})
}

// registry serves a word on one of the loopback addresses, and counts its visitors.
func registry(t *testing.T, ip, word string) (address string, visits *atomic.Int32) {
	listener, err := net.Listen("tcp", ip+":0")
	if err != nil {
		t.Skip("this machine has one loopback address")
	}
	visits = new(atomic.Int32)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		visits.Add(1)
		fmt.Fprint(w, word)
	})}}
	server.Start()
	t.Cleanup(server.Close)
	return listener.Addr().String(), visits
}

// fetch goes through the sandbox's proxy, which loopback addresses otherwise pass by.
func fetch(address string) model.Reply { return model.Shell("curl -sS --noproxy '' http://" + address) }

func TestACoderReachesAListedHostAndNoOther(t *testing.T) {
	forSandboxed(t, func(t *testing.T, rig *testRig) {
		rig.Link("curl")
		listed, _ := registry(t, "127.0.0.2", "a package")
		other, visits := registry(t, "127.0.0.3", "a stranger")
		rig.network = []config.Host{config.Host(listed)}
		rig.finish(agent.Write, fetch(listed), fetch(other), model.Shell("curl -sS --noproxy '*' http://"+other))
		rig.wantResult(0, "a package")
		if visits.Load() > 0 {
			t.Error("the other host was reached")
		}
	})
}

func TestAHostThatTheUserDeniesStaysClosedThoughListed(t *testing.T) {
	forSandboxed(t, func(t *testing.T, rig *testRig) {
		rig.Link("curl")
		denied, visits := registry(t, "127.0.0.2", "a package")
		rig.network = []config.Host{config.Host(denied)}
		rig.WriteHome(".claude/settings.json", `{"sandbox": {"network": {"deniedDomains": ["127.0.0.2"]}}}`)
		rig.ConfigureCodex(`default_permissions = "mine"
permissions.mine = {extends = ":workspace", network.domains = {"127.0.0.2" = "deny"}}`)
		rig.finish(agent.Write, fetch(denied))
		if visits.Load() > 0 {
			t.Error("the host was reached")
		}
	})
}

func TestAHostThatCodexRulesDenyStaysClosedThoughListed(t *testing.T) {
	rig := newRig(t, config.KindCodex)
	rig.Link("curl")
	denied, visits := registry(t, "127.0.0.2", "a package")
	rig.network = []config.Host{config.Host(denied)}
	rig.WriteHome(".codex/rules/default.rules", `network_rule(host="127.0.0.2", protocol="http", decision="deny")`)
	rig.finish(agent.Write, fetch(denied))
	if visits.Load() > 0 {
		t.Error("the host was reached")
	}
}
