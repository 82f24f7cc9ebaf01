package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"twofold/internal/agent/stream"
	"twofold/internal/fault"
	"twofold/internal/text"
)

const maxSettingsBytes = 4 << 20

// userSettings is the part of the user's settings.json that calls honour: login, provider, model and deny rules.
type userSettings struct {
	provider
	Env         map[string]json.RawMessage `json:"env"`
	Permissions permissions                `json:"permissions"`
	Sandbox     struct {
		WeakerNested bool `json:"enableWeakerNestedSandbox"`
	} `json:"sandbox"`

	dir string
}

// provider says whom Claude Code calls, and how it gets a key.
type provider struct {
	Model               string            `json:"model,omitempty"`
	ModelOverrides      map[string]string `json:"modelOverrides,omitempty"`
	APIKeyHelper        string            `json:"apiKeyHelper,omitempty"`
	AWSAuthRefresh      string            `json:"awsAuthRefresh,omitempty"`
	AWSCredentialExport string            `json:"awsCredentialExport,omitempty"`
	GCPAuthRefresh      string            `json:"gcpAuthRefresh,omitempty"`
}

type permissions struct {
	Deny []string `json:"deny,omitempty"`
}

func (a *Agent) loadUser() (userSettings, *fault.Error) {
	env := stream.Inherited().With(a.settings.Env)
	user := userSettings{dir: cmp.Or(env["CLAUDE_CONFIG_DIR"], filepath.Join("/", env["HOME"], ".claude"))}
	path := filepath.Join(user.dir, "settings.json")
	content, err := text.ReadFile(path, maxSettingsBytes)
	if err == nil && strings.TrimSpace(content) != "" {
		err = json.Unmarshal([]byte(content), &user)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		// Going on without it could send the code to a provider that the user did not choose.
		return user, fault.New(fault.Environment, fmt.Sprintf("%s's settings in %s cannot be read: %v", a.cli.Name, path, err), "correct that file")
	}
	return user, nil
}

// environ accepts numbers and booleans, as Claude Code does.
func (u userSettings) environ() stream.Env {
	env := stream.Env{}
	for name, raw := range u.Env {
		var value string
		if json.Unmarshal(raw, &value) != nil {
			value = string(raw)
		}
		env[name] = value
	}
	return env
}

// fromHome moves the helper commands out of the worktree, where they would run unconfined among its files.
func (p provider) fromHome() provider {
	for _, helper := range []*string{&p.APIKeyHelper, &p.AWSAuthRefresh, &p.AWSCredentialExport, &p.GCPAuthRefresh} {
		if *helper != "" {
			*helper = `cd "${HOME:-/}" || exit 1; ` + *helper
		}
	}
	return p
}
