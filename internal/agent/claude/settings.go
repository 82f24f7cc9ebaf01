package claude

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/agent"
)

// settingsFile is the only settings that a call loads.
type settingsFile struct {
	provider
	DisableAllHooks bool             `json:"disableAllHooks"`
	Permissions     permissions      `json:"permissions"`
	Sandbox         *sandboxSettings `json:"sandbox,omitempty"`
}

type sandboxSettings struct {
	Enabled           bool `json:"enabled"`
	FailIfUnavailable bool `json:"failIfUnavailable"`
	AllowUnsandboxed  bool `json:"allowUnsandboxedCommands"`
	WeakerNested      bool `json:"enableWeakerNestedSandbox,omitempty"`
	Filesystem        struct {
		AllowWrite []string `json:"allowWrite,omitempty"`
		DenyWrite  []string `json:"denyWrite,omitempty"`
	} `json:"filesystem"`
	Network struct {
		// AllowLocalBinding lets tests listen on loopback on macOS, as they can on Linux.
		AllowLocalBinding bool `json:"allowLocalBinding"`
	} `json:"network"`
	Credentials struct {
		Files   []hidden `json:"files"`
		EnvVars []hidden `json:"envVars"`
	} `json:"credentials"`
}

// hidden is a file or a variable that commands cannot read.
type hidden struct {
	Path string `json:"path,omitempty"`
	Name string `json:"name,omitempty"`
	Mode string `json:"mode"`
}

var keyVariables = []string{
	"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS", "CLAUDE_CODE_OAUTH_TOKEN", "CODEX_API_KEY", "OPENAI_API_KEY",
	"ANTHROPIC_FOUNDRY_API_KEY", "AWS_BEARER_TOKEN_BEDROCK", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN",
}

// ruleEscaper keeps a path from being read as a pattern.
var ruleEscaper = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `]`, `\]`, `*`, `\*`, `?`, `\?`)

func (a *Agent) callSettings(request agent.Request, user userSettings, files callFiles) []byte {
	settings := settingsFile{provider: user.fromHome(), DisableAllHooks: true, Permissions: permissions{slices.Clone(user.Permissions.Deny)}}
	for _, dir := range request.ReadDirs {
		// An absolute path in a rule begins with two slashes.
		settings.Permissions.Deny = append(settings.Permissions.Deny, "Edit(/"+ruleEscaper.Replace(dir)+"/**)")
	}
	if a.confines(request.Access) {
		settings.Sandbox = sandboxFor(request, user, files)
	}
	encoded, _ := json.Marshal(settings) // Strings and booleans always encode.
	return encoded
}

func sandboxFor(request agent.Request, user userSettings, files callFiles) *sandboxSettings {
	sandbox := &sandboxSettings{Enabled: true, FailIfUnavailable: true, WeakerNested: user.Sandbox.WeakerNested}
	sandbox.Network.AllowLocalBinding = true
	if request.Cache.Dir != "" {
		sandbox.Filesystem.AllowWrite = []string{request.Cache.Dir}
	}
	// The .git file says where Twofold's own git finds its configuration and hooks.
	protected := filepath.Join(request.Dir, ".git")
	if request.Access < agent.Write {
		protected = request.Dir
	}
	sandbox.Filesystem.DenyWrite = append([]string{request.Repository.GitDir, protected}, request.ReadDirs...)
	for _, path := range []string{files.settings, filepath.Join(user.dir, "settings.json"), filepath.Join(user.dir, ".credentials.json")} {
		sandbox.Credentials.Files = append(sandbox.Credentials.Files, hidden{Path: path, Mode: "deny"})
	}
	for _, name := range keyVariables {
		sandbox.Credentials.EnvVars = append(sandbox.Credentials.EnvVars, hidden{Name: name, Mode: "deny"})
	}
	return sandbox
}
