//go:build clis

package realcli_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"twofold/internal/agent"
	"twofold/internal/config"
	"twofold/internal/protocol"
	model "twofold/internal/testkit/modelserver"
)

func TestCallCarriesSettingsAndReportsUsage(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		// As when Twofold is started from inside Claude Code.
		rig.Vars["CLAUDECODE"], rig.Vars["CLAUDE_CODE_SESSION_ID"], rig.Vars["CLAUDE_CODE_SIMPLE"] = "1", "outer", "1"
		rig.settings.Args = map[config.AgentKind][]string{
			config.KindClaude: {"--system-prompt", "from-args"},
			config.KindCodex:  {"-c", `developer_instructions="from-args"`},
			config.KindGemini: {"--include-directories", rig.path("from-args")},
		}[rig.settings.Kind]
		rig.write(rig.path("from-args"), "kept", "")
		if !rig.is(config.KindGemini) {
			rig.settings.Effort = "low"
		}
		rig.script(model.ReadFile("a.txt"), model.Answer(protocol.ReviewAnswer{}))
		var activities []string
		request := rig.request(agent.Read)
		request.Model, request.Shared = "claude-opus-5-6", "Shared words. "+strings.Repeat("diff line\n", 30_000)
		request.Progress = func(p agent.Progress) { activities = append(activities, p.Activity) }
		usage := rig.wantAnswer(t.Context(), request, cleanReview).Usage

		first := rig.server.Requests()[0]
		if first.Model != request.Model || first.Effort != rig.settings.Effort || first.Role != protocol.RoleReview {
			t.Errorf("got model %q, effort %q and role %q", first.Model, first.Effort, first.Role)
		}
		if !first.Has("from-args") || !first.Has(strings.TrimSpace(request.Shared)) || !first.Has(request.Prompt) {
			t.Error("the args or part of the prompt did not reach the model")
		}
		priced := rig.is(config.KindClaude)
		if usage.Tokens != 2*(model.InputTokens+model.OutputTokens) || (usage.USD > 0) != priced || (usage.UnpricedTokens == 0) != priced {
			t.Errorf("got usage %+v", usage)
		}
		if !slices.Contains(activities, "reading a.txt") && !slices.Contains(activities, "running cat 'a.txt'") {
			t.Errorf("got activities %q", activities)
		}
	})
}

func TestAPriceCountsEachKindOfToken(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		rig.settings.Price = &config.Price{Input: new(1000.0), Cached: new(100.0), Output: new(10_000.0)}
		rig.script(model.ReadFile("a.txt"), model.AnswerJSON(cleanReview))
		want := 2 * (0.6 + 0.04 + 1)
		if rig.is(config.KindClaude) {
			want = 2 * (1 + 1) // The server tells it of no cached tokens.
		}
		if usage := rig.wantAnswer(t.Context(), rig.request(agent.Read), cleanReview).Usage; math.Abs(usage.USD-want) > 1e-9 || usage.UnpricedTokens > 0 {
			t.Errorf("got %+v, want $%.2f", usage, want)
		}
	})
}

func TestClaudesGuessAtAnUnknownModelsCostIsNoPrice(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	rig.script(model.AnswerJSON(cleanReview))
	request := rig.request(agent.Read)
	request.Model = "a-gateways-model"
	if usage := rig.wantAnswer(t.Context(), request, cleanReview).Usage; usage.USD > 0 || usage.UnpricedTokens == 0 {
		t.Errorf("got %+v", usage)
	}
}

func TestOnlyTheLastMessageIsAnAnswer(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		rig.script(model.ReadFile("a.txt").After(cleanReview), model.Say(""))
		if response, err := rig.call(agent.Read); err != nil || len(response.Answer) > 0 {
			t.Errorf("got %q, %v; want no answer", response.Answer, err)
		}
	})
}

func TestAnInvalidAnswerNeverParses(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		rig.script(model.AnswerJSON("{}"))
		response, err := rig.call(agent.Read)
		if _, invalid := protocol.Parse[protocol.ReviewAnswer](protocol.RoleReview, response.Answer); err != nil || invalid == nil {
			t.Errorf("got %q, %v; want an answer that can be asked for again", response.Answer, err)
		}
	})
}

func TestResultIsKeptWhenTheCLINeverExits(t *testing.T) {
	forAll(t, func(_ *testing.T, rig *testRig) {
		rig.settings.Command = []string{"sh", "-c", `"$0" "$@" || exit; case "$1" in exec|--print|--acp) sleep 600; esac`, string(rig.settings.Kind)}
		rig.finish(agent.Read)
	})
}

// cancelAfter scripts one step. The context ends during the next request, which is never answered.
func (rig *testRig) cancelAfter(step model.Reply) context.Context {
	ctx, cancel := context.WithCancel(rig.t.Context())
	rig.t.Cleanup(cancel)
	rig.handler = func(r *model.Request) model.Reply {
		if len(r.Results) > 0 {
			cancel()
		}
		return r.Next(step, model.Hang())
	}
	return ctx
}

func TestCancellingEndsTheCall(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		ctx := rig.cancelAfter(model.ReadFile("a.txt"))
		response, err := rig.agent().Call(ctx, rig.request(agent.Read))
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		if rig.is(config.KindClaude) && response.Usage.USD == 0 {
			t.Errorf("the cost so far was lost: %+v", response.Usage)
		}
	})
}

// The signal also ends the command that is running, and a model that went on would judge by half of its output.
func TestACancelledCallAsksAndDoesNoMore(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		rig.sandbox = !rig.is(config.KindGemini)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		began, after := filepath.Join(rig.cache, "began"), filepath.Join(rig.cache, "after")
		go func() {
			for _, err := os.Stat(began); err != nil && ctx.Err() == nil; _, err = os.Stat(began) {
				time.Sleep(20 * time.Millisecond)
			}
			cancel()
		}()
		rig.script(model.Shell("touch "+began+"; sleep 600"), model.Shell("touch "+after), model.AnswerJSON(passedQA))
		response, err := rig.agent().Call(ctx, rig.request(agent.Run))
		if !errors.Is(err, context.Canceled) || response.Answer != nil {
			t.Errorf("got %q, %v", response.Answer, err)
		}
		if results := rig.results(); len(results) > 0 {
			t.Errorf("the model was asked again, with %q", results)
		}
		rig.wantAbsent(after)
	})
}

func TestACallThatIsCancelledDuringARequestKeepsItsSession(t *testing.T) {
	forAll(t, func(t *testing.T, rig *testRig) {
		rig.sandbox = !rig.is(config.KindGemini)
		ctx := rig.cancelAfter(model.Shell("echo first-$((6*7))"))
		session := &agent.Session{Dir: rig.path("session")}
		session.Save = func(state agent.SessionState) { session.SessionState = state }
		request := rig.request(agent.Write)
		request.Session = session
		if _, err := rig.agent().Call(ctx, request); !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v", err)
		}

		rig.handler = func(*model.Request) model.Reply { return model.AnswerJSON(doneWork) }
		request.Prompt = "Go on."
		rig.wantAnswer(t.Context(), request, doneWork)
		requests := rig.server.Requests()
		if last := string(requests[len(requests)-1].Body); !strings.Contains(last, "Do the job.") || !strings.Contains(last, "first-42") {
			t.Error("the model was not told of its task and its first step")
		}
	})
}

func TestClaudeShowsProgressAsAResponseBegins(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	rig.script(model.Stall())
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	request, tokens := rig.request(agent.Read), 0
	request.Progress = func(p agent.Progress) { tokens = p.Tokens; cancel() }
	if _, err := rig.agent().Call(ctx, request); !errors.Is(err, context.Canceled) || tokens < model.InputTokens {
		t.Errorf("got %v after %d tokens", err, tokens)
	}
}

func TestClaudeTeamSharesOneCacheablePrefix(t *testing.T) {
	rig := newRig(t, config.KindClaude)
	rig.script(model.AnswerJSON(cleanReview))
	var diff strings.Builder
	for line := 0; diff.Len() < 50_000; line++ {
		fmt.Fprintf(&diff, "+\ttotal += price(items[%d]) // one more line of the change\n", line)
	}
	for _, focus := range []string{"security", "performance", "tests"} {
		request := rig.request(agent.Read)
		request.Shared = "Review this change.\n" + diff.String()
		request.Prompt = "Review the material given above. Your focus: " + strings.Repeat(focus+" ", 100)
		rig.wantAnswer(t.Context(), request, cleanReview)
	}
	team := rig.server.Requests()
	for _, member := range team {
		share := 100 * len(member.Cacheable) / len(member.Body)
		t.Logf("%d of %d bytes (%d%%) are cacheable", len(member.Cacheable), len(member.Body), share)
		if member.Cacheable != team[0].Cacheable || share < 90 {
			t.Errorf("same prefix: %t; its share: %d%%", member.Cacheable == team[0].Cacheable, share)
		}
	}
}

func TestCodexSpawnsARoleThatCannotWrite(t *testing.T) {
	rig := newRig(t, config.KindCodex)
	userConfig := filepath.Join(rig.Home, ".codex/config.toml")
	before, _ := os.ReadFile(userConfig)
	rig.handler = func(r *model.Request) model.Reply {
		if r.SubAgent {
			return r.Next(model.Shell("touch other.txt"), model.Say("report of the sub-agent"))
		}
		return r.Next(model.Spawn("security", "Look at a.txt."), model.AwaitSubAgent(), model.AnswerJSON(cleanReview))
	}
	request := rig.request(agent.Read)
	request.SubAgents = []agent.SubAgent{{Name: "security", Description: "Finds \"holes\".", Instructions: "Mind the\n\\ \"locks\" 🔒."}}
	rig.wantAnswer(t.Context(), request, cleanReview)

	if children := rig.server.Matching(func(r *model.Request) bool { return r.SubAgent }); len(children) != 2 || !children[0].Has(request.SubAgents[0].Instructions) {
		t.Errorf("%d requests came from a sub-agent, want two with its role's instructions", len(children))
	}
	if requests := rig.server.Requests(); !requests[len(requests)-1].Has("report of the sub-agent") {
		t.Error("the lead did not get the report")
	}
	rig.wantStatus(rig.worktree, "")
	if after, _ := os.ReadFile(userConfig); string(after) != string(before) {
		t.Error("the user's config.toml changed")
	}
}

func TestCodexWithoutSubAgentsIsOfferedNone(t *testing.T) {
	rig := newRig(t, config.KindCodex)
	rig.settings.SubAgents = new(false)
	rig.script(model.AnswerJSON(cleanReview))
	request := rig.request(agent.Read)
	request.SubAgents = []agent.SubAgent{{Name: "security", Description: "Finds holes.", Instructions: "Mind the locks."}}
	rig.wantAnswer(t.Context(), request, cleanReview)
	if strings.Contains(string(rig.server.Requests()[0].Body), "spawn_agent") {
		t.Error("the model was offered sub-agents")
	}
}
