// Package agent is the one interface behind which Claude Code, Codex, Gemini CLI and any other program work.
package agent

import (
	"context"
	"encoding/json"
	"io"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/protocol"
)

// Agent makes calls. It is safe for concurrent use.
type Agent interface {
	// Call starts the program once and does not retry. It returns the usage it saw even with an error.
	// A failure is an *Error, or the context's error if that ended the call.
	Call(ctx context.Context, request Request) (Response, error)
	// Inspect says, without a model call, whether calls with up to this access can work. Outside a repository, that is empty.
	Inspect(ctx context.Context, access Access, repository Repository) Health
	Capabilities() Capabilities
}

// Capabilities is all that the rest of Twofold knows of how agents differ.
type Capabilities struct {
	// Vendor names who makes the models. It is empty where that cannot be known.
	Vendor string
	// Confined says that a call cannot write beyond its Access.
	Confined bool
	// SharesPromptCache says that the provider caches Request.Shared once a first response has begun.
	SharesPromptCache bool
	// SubAgents says that the agent can hand work to Request.SubAgents.
	SubAgents bool
	// OnlyReads says that a call with more access is refused, since it could not be confined.
	OnlyReads bool
	// Unpriced says that no call will report dollars.
	Unpriced bool
	// IgnoresPorts says that a host in Request.Network is open on every port.
	IgnoresPorts bool
}

// Tidier is an Agent whose program leaves empty entries in the user's repository.
type Tidier interface {
	// Tidy removes them. No call may be running in that repository.
	Tidy(repository Repository)
}

// Access is what a call may do in its directory.
type Access int

// Each level includes the one before it.
const (
	// Read reads files.
	Read Access = iota
	// Run also runs commands, which cannot change the directory.
	Run
	// Write also edits the directory, and nothing outside it.
	Write
)

// Cache is a directory that an agent's commands may write, and the variables that send build tools there.
type Cache struct {
	Dir string
	Env []string // NAME=value
}

// SubAgent is a role that an agent may hand part of its work to.
type SubAgent struct {
	Name         string
	Description  string
	Instructions string
}

// Request is one call. All paths are absolute, clean and free of symbolic links.
type Request struct {
	Role   protocol.Role
	Model  string
	Access Access
	Dir    string
	// The prompt is Shared followed by Prompt. Shared is the same for a whole team, and may be empty.
	// Both are valid UTF-8, and begin with Twofold's own words.
	Shared string
	Prompt string
	Input  protocol.Input
	// Schema, if set, takes the place of the role's. Both CLIs need an object with every property required and no others allowed.
	Schema json.RawMessage

	Repository Repository
	Cache      Cache
	// Env has further NAME=value pairs for the agent's commands.
	Env []string
	// ReadDirs are further directories that the call may read but not write.
	ReadDirs  []string
	SubAgents []SubAgent
	// Network lists the hosts that sandboxed commands may reach.
	Network []config.Host
	// Session is set only for a SessionKeeper, and only if the call may have to go on later.
	Session *Session
	// Scratch is an empty private directory outside the repository. The caller removes it.
	Scratch string
	// Log takes the program's raw output, with keys already blanked. It is safe for concurrent use, and never fails.
	Log io.Writer
	// Progress is told of every sign of life from the model, the first as soon as a response begins.
	Progress func(Progress)
	// Retrying is told whenever the program itself waits to repeat a request. The failure is Unavailable, and has Until.
	Retrying func(*Error)
}

// StrictSchema is the answer's JSON Schema, with every key required.
func (r Request) StrictSchema() json.RawMessage {
	if r.Schema != nil {
		return r.Schema
	}
	return protocol.Schema(r.Role)
}

// LenientSchema is StrictSchema, but does not require a role's optional keys.
func (r Request) LenientSchema() json.RawMessage {
	if r.Schema != nil {
		return r.Schema
	}
	return protocol.LenientSchema(r.Role)
}

// Progress is what a running call is doing now.
type Progress struct {
	// Activity is a few words such as "reading main.go"; empty leaves the last one standing.
	Activity string
	// Tokens is the call's total so far; 0 when unknown.
	Tokens int
}

// Response is the final answer of a completed call, not yet validated. It is empty if the agent gave none.
type Response struct {
	Answer []byte
	Usage  protocol.Usage
}

// Health is what Inspect found.
type Health struct {
	Checks []Check
	// Billing says what will be billed, such as "the API key in ANTHROPIC_API_KEY, not your subscription". It may be empty.
	Billing string
}

// The names of the checks that every CLI's adapter has.
const (
	SettingsCheck = "settings"
	LoginCheck    = "login"
	SandboxCheck  = "sandbox"
)

// RulesCheck says what the user's own rules keep an agent from doing. A run repeats it as it starts.
const RulesCheck = "rules"

// Check is one thing that was looked at, such as "version", "login" or "sandbox".
type Check struct {
	Name    string
	Detail  string
	Problem *fault.Error // nil when all is well
}
