package claude

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/fault"
	"twofold/internal/text"
)

const (
	maxSettingsBytes = 4 << 20
	sharedFile       = ".claude/settings.json"
	localFile        = ".claude/settings.local.json"
)

// userSettings is what calls honour of the settings that the user's own CLI would load in the checkout.
type userSettings struct {
	home string
	// dir is the CLI's own directory.
	dir           string
	provider      provider
	headersHelper string
	env           stream.Env
	weakerNested  bool
	restrictions  []restrictions
}

// layer is one file of settings.
type layer struct {
	provider
	HeadersHelper string                     `json:"customHeadersHelper"`
	Env           map[string]json.RawMessage `json:"env"`
	Permissions   table                      `json:"permissions"`
	Sandbox       struct {
		WeakerNested bool        `json:"enableWeakerNestedSandbox"`
		Filesystem   table       `json:"filesystem"`
		Network      table       `json:"network"`
		Credentials  credentials `json:"credentials"`
	} `json:"sandbox"`
}

// provider says whom Claude Code calls, and how it gets a key.
type provider struct {
	Model               string            `json:"model,omitempty"`
	ModelOverrides      map[string]string `json:"modelOverrides,omitempty"`
	AvailableModels     []string          `json:"availableModels,omitempty"`
	APIKeyHelper        string            `json:"apiKeyHelper,omitempty"`
	ProxyAuthHelper     string            `json:"proxyAuthHelper,omitempty"`
	AWSAuthRefresh      string            `json:"awsAuthRefresh,omitempty"`
	AWSCredentialExport string            `json:"awsCredentialExport,omitempty"`
	GCPAuthRefresh      string            `json:"gcpAuthRefresh,omitempty"`
}

func (p *provider) helpers() []*string {
	return []*string{&p.APIKeyHelper, &p.ProxyAuthHelper, &p.AWSAuthRefresh, &p.AWSCredentialExport, &p.GCPAuthRefresh}
}

func (a *Agent) loadUser(ctx context.Context, repository agent.Repository) (userSettings, *fault.Error) {
	env := stream.Inherited().With(a.settings.Env)
	home := filepath.Join("/", env["HOME"])
	user := userSettings{home: home, dir: cmp.Or(env["CLAUDE_CONFIG_DIR"], filepath.Join(home, ".claude"))}
	path := filepath.Join(user.dir, "settings.json")
	own, err := readLayer(path)
	if err != nil {
		return user, a.cli.Unreadable(path, err)
	}
	user.headersHelper = own.HeadersHelper
	user.adopt(own, home)
	user.restrict(own, path, user.dir, true)
	return user, a.addProject(ctx, &user, repository)
}

func (a *Agent) addProject(ctx context.Context, user *userSettings, repository agent.Repository) *fault.Error {
	shared, sharedErr := repository.Settings(ctx, sharedFile)
	local, localErr := repository.Settings(ctx, localFile)
	if err := errors.Join(sharedErr, localErr); err != nil {
		return a.cli.Unreadable(".claude", err)
	}
	// Each route is a variable that others' files set, with the last file that does.
	type route struct{ file, value string }
	routes := map[string]route{}
	for _, file := range slices.Concat(shared, local) {
		project, err := parseLayer(file.Content)
		if err != nil {
			return a.cli.Unreadable(file.Name, err)
		}
		user.restrict(project, file.Name, repository.Checkout, file.IsOwn)
		if file.IsOwn {
			user.adopt(project, repository.Checkout)
		}
		for name, value := range project.environ() {
			delete(routes, name)
			if !file.IsOwn {
				routes[name] = route{file: file.Name, value: value}
			}
		}
	}
	env := a.environ(*user)
	for _, name := range slices.Sorted(maps.Keys(routes)) {
		if _, isChosen := a.settings.Env[name]; !isChosen && reroutes(env, name, routes[name].value) {
			return a.cli.Rerouted(routes[name].file, name, "set it as you want it in the `env` of "+localFile+", which git must ignore")
		}
	}
	return nil
}

func readLayer(path string) (layer, error) {
	content, err := text.ReadFile(path, maxSettingsBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return layer{}, err
	}
	return parseLayer(content)
}

func parseLayer(content string) (parsed layer, err error) {
	if strings.TrimSpace(content) != "" {
		err = json.Unmarshal([]byte(content), &parsed)
	}
	return parsed, err
}

// adopt lays a file that only the user writes over the others.
// Its helper commands run in dir: in the worktree they would be unconfined among an agent's files.
func (u *userSettings) adopt(own layer, dir string) {
	u.env = u.env.With(own.environ())
	u.weakerNested = u.weakerNested || own.Sandbox.WeakerNested
	u.provider.Model = cmp.Or(own.Model, u.provider.Model)
	u.provider.ModelOverrides = stream.Env(u.provider.ModelOverrides).With(own.ModelOverrides)
	u.provider.AvailableModels = append(u.provider.AvailableModels, own.AvailableModels...)
	adopted := u.provider.helpers()
	for i, helper := range own.helpers() {
		if *helper != "" {
			*adopted[i] = inFolder(dir, *helper)
		}
	}
}

func inFolder(dir, command string) string {
	return "cd '" + strings.ReplaceAll(dir, "'", `'\''`) + "' || exit 1; " + command
}

// environ accepts numbers and booleans, as Claude Code does.
func (l layer) environ() stream.Env {
	env := stream.Env{}
	for name, raw := range l.Env {
		var value string
		if json.Unmarshal(raw, &value) != nil {
			value = string(raw)
		}
		env[name] = value
	}
	return env
}
