// Package plugin installs the plugin into the pinned Claude Code. The tests play the model, with the commands
// that the skills give it, and fake agents sit in Twofold's seats.
package plugin

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"twofold/internal/safefile"
	"twofold/internal/testkit/modelserver"
	"twofold/internal/testkit/realcli"
	"twofold/internal/testkit/rig"
)

// patience only keeps a broken test from hanging.
const patience = 3 * time.Minute

var bin string

func TestMain(m *testing.M) { os.Exit(rig.Main(&bin, m.Run)) }

// chat is a user with the plugin installed, a repository, and one conversation.
type chat struct {
	*realcli.Env
	t            *testing.T
	source, repo string
	user         io.Writer
	requests     chan *modelserver.Request
	replies      chan modelserver.Reply
	// heard is the request that waits for the model's reply.
	heard *modelserver.Request
}

func newChat(t *testing.T) *chat {
	c := &chat{t: t, requests: make(chan *modelserver.Request), replies: make(chan modelserver.Reply)}
	c.Env = realcli.New(t, modelserver.Start(t, c.serve))
	var err error
	c.source, err = filepath.Abs("../..")
	c.must(err)
	_, err = rig.Env(bin, c.Root) // for the config that seats the fake agents
	c.must(err)
	c.Vars["FAKE_DIR"] = c.Root
	for _, program := range []string{"twofold", "fakeagent"} {
		c.must(os.Symlink(filepath.Join(bin, program), filepath.Join(c.Bin, program)))
	}
	c.repo = filepath.Join(c.Root, "repo")
	c.write("repo/main.go", "package main\n")
	c.Git(c.repo, "init", "--quiet")
	c.Git(c.repo, "add", ".")
	c.Git(c.repo, "commit", "--quiet", "--message", "Start")
	c.claude("plugin", "marketplace", "add", c.source)
	c.claude("plugin", "install", "twofold@twofold")
	return c
}

func (c *chat) serve(r *modelserver.Request) modelserver.Reply {
	select {
	case c.requests <- r:
	case <-c.t.Context().Done():
	}
	select {
	case reply := <-c.replies:
		return reply
	case <-c.t.Context().Done():
		return modelserver.Hang()
	}
}

func (c *chat) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c *chat) write(name, content string) {
	c.t.Helper()
	c.must(safefile.Write(filepath.Join(c.Root, name), []byte(content)))
}

func (c *chat) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(c.Root, name))
	return string(content)
}

func (c *chat) claude(args ...string) {
	c.t.Helper()
	if output, err := c.Command(c.repo, "claude", args...).CombinedOutput(); err != nil {
		c.t.Fatalf("claude %v: %v\n%s", args, err, output)
	}
}

// The scripted model's Bash call has only a command, so a hook adds the two parameters that the skills ask for.
const backgroundHook = `const input = JSON.parse(require("fs").readFileSync(0)).tool_input;
if (/^twofold (review|run|resume|revise|approve) .*--json/.test(input.command))
  console.log(JSON.stringify({hookSpecificOutput: {
    hookEventName: "PreToolUse", permissionDecision: "allow", updatedInput: {...input, run_in_background: true, timeout: 7200000}}}));`

// open starts Claude Code. It refuses whatever neither the skill nor allowed permits.
func (c *chat) open(allowed ...string) {
	c.t.Helper()
	c.write("background.js", backgroundHook)
	settings := `{"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": "node ` + c.Root + `/background.js"}]}]}}`
	cmd := c.Command(c.repo, "claude", "--print", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose",
		"--settings", settings, "--permission-mode", "dontAsk", "--allowedTools", strings.Join(allowed, ","))
	// Killed outright, it would leave its background commands running.
	cmd.Cancel, cmd.WaitDelay = func() error { return cmd.Process.Signal(os.Interrupt) }, patience
	stdin, err := cmd.StdinPipe()
	c.must(err)
	c.must(cmd.Start())
	c.user = stdin
	c.t.Cleanup(func() {
		stdin.Close()
		_ = cmd.Wait() // It was told to stop.
	})
}

// listen waits until the model is called.
func (c *chat) listen() {
	c.t.Helper()
	select {
	case c.heard = <-c.requests:
	case <-time.After(patience):
		c.t.Fatal("the model was not called")
	}
}

func (c *chat) userSays(text string) {
	c.t.Helper()
	c.must(json.NewEncoder(c.user).Encode(map[string]any{"type": "user", "message": map[string]string{"role": "user", "content": text}}))
	c.listen()
}

func (c *chat) endTurn() { c.replies <- modelserver.Say("Over to you.") }

// call uses a tool, and returns its result.
func (c *chat) call(tool modelserver.Reply) string {
	c.t.Helper()
	c.replies <- tool
	c.listen()
	return c.heard.Results[len(c.heard.Results)-1]
}

// follow runs a command that the model has been shown, with its placeholders filled in.
func (c *chat) follow(command string, placeholders ...string) string {
	c.t.Helper()
	if !c.heard.Has(command) && !strings.Contains(strings.Join(c.heard.Results, ""), command) {
		c.t.Fatalf("the skill does not give the command %q", command)
	}
	return c.call(modelserver.Shell(strings.NewReplacer(placeholders...).Replace(command)))
}

// find returns the pattern's one group.
func (c *chat) find(pattern, text string) string {
	c.t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		c.t.Fatalf("nothing matches %s in:\n%s", pattern, text)
	}
	return found[1]
}

func (c *chat) wantIn(text string, wanted ...string) {
	c.t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			c.t.Fatalf("%q is not in:\n%s", want, text)
		}
	}
}

// awaitFile waits for a background command to write a file.
func (c *chat) awaitFile(name string) {
	c.t.Helper()
	ctx, cancel := context.WithTimeout(c.t.Context(), patience)
	defer cancel()
	for ; c.read(name) == ""; time.Sleep(20 * time.Millisecond) {
		c.must(ctx.Err())
	}
}
