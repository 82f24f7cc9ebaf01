package claude

import (
	"encoding/json"
	"path/filepath"

	"twofold/internal/agent"
)

// settingsFile is the only settings that a call loads.
type settingsFile struct {
	provider
	DisableAllHooks bool             `json:"disableAllHooks"`
	Permissions     table            `json:"permissions"`
	Sandbox         *sandboxSettings `json:"sandbox,omitempty"`
}

type sandboxSettings struct {
	Enabled           bool        `json:"enabled"`
	FailIfUnavailable bool        `json:"failIfUnavailable"`
	AllowUnsandboxed  bool        `json:"allowUnsandboxedCommands"`
	WeakerNested      bool        `json:"enableWeakerNestedSandbox,omitempty"`
	Filesystem        table       `json:"filesystem"`
	Network           table       `json:"network"`
	Credentials       credentials `json:"credentials"`
}

type credentials struct {
	Files   []hidden `json:"files"`
	EnvVars []hidden `json:"envVars"`
}

func (c *credentials) hideFiles(paths ...string) {
	for _, path := range paths {
		c.Files = append(c.Files, hidden{Path: path, Mode: "deny"})
	}
}

func (c *credentials) hideVariables(names ...string) {
	for _, name := range names {
		c.EnvVars = append(c.EnvVars, hidden{Name: name, Mode: "deny"})
	}
}

// hidden is a file or a variable that commands cannot read.
type hidden struct {
	Path string `json:"path,omitempty"`
	Name string `json:"name,omitempty"`
	Mode string `json:"mode"`
}

var keyVariables = []string{
	"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", headersVariable, "CLAUDE_CODE_OAUTH_TOKEN", "CODEX_API_KEY", "OPENAI_API_KEY",
	"ANTHROPIC_FOUNDRY_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN", "GEMINI_API_KEY", "GOOGLE_API_KEY",
}

func (a *Agent) callSettings(request agent.Request, user userSettings, files callFiles) []byte {
	settings := settingsFile{provider: user.provider, DisableAllHooks: true, Permissions: table{}}
	for _, dir := range request.ReadDirs {
		// An absolute path in a rule begins with two slashes.
		settings.Permissions.add("deny", encode("Edit(/"+ruleEscaper.Replace(dir)+"/**)"))
	}
	if a.confines(request.Access) {
		settings.Sandbox = sandboxFor(request, user, files)
	}
	for _, own := range user.restrictions {
		own.applyTo(&settings, request)
	}
	return encode(settings)
}

func sandboxFor(request agent.Request, user userSettings, files callFiles) *sandboxSettings {
	on := json.RawMessage("true")
	sandbox := &sandboxSettings{
		Enabled: true, FailIfUnavailable: true, WeakerNested: user.weakerNested, Filesystem: table{},
		// allowLocalBinding lets tests listen on loopback on macOS, as they can on Linux.
		Network: table{"allowLocalBinding": on, "strictAllowlist": on},
	}
	sandbox.Network.add("allowedDomains", encodeEach(request.Network)...)
	if request.Cache.Dir != "" {
		sandbox.Filesystem.add("allowWrite", encode(request.Cache.Dir))
	}
	// The .git file says where Twofold's own git finds its configuration and hooks.
	protected := filepath.Join(request.Dir, ".git")
	if request.Access < agent.Write {
		protected = request.Dir
	}
	sandbox.Filesystem.add("denyWrite", encodeEach(append([]string{request.Repository.GitDir, protected}, request.ReadDirs...))...)
	sandbox.Credentials.hideFiles(
		files.settings, filepath.Join(user.dir, "settings.json"), filepath.Join(user.dir, ".credentials.json"), filepath.Join(request.Repository.Checkout, localFile))
	sandbox.Credentials.hideVariables(keyVariables...)
	return sandbox
}
