package codex

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"twofold/internal/agent/stream"
	"twofold/internal/text"
)

const (
	maxConfigBytes  = 4 << 20
	builtinProvider = "openai"
)

// userConfig is what Twofold needs to know of the user's config.toml. Codex reads the file itself.
type userConfig struct {
	Provider  string              `toml:"model_provider"`
	Providers map[string]provider `toml:"model_providers"`
	Effort    string              `toml:"model_reasoning_effort"`
	// Profile names the one of Profiles that confines the user's own commands.
	Profile     string             `toml:"default_permissions"`
	Profiles    map[string]profile `toml:"permissions"`
	Environment environmentPolicy  `toml:"shell_environment_policy"`

	// home is Codex's own directory, and userHome is what "~" stands for.
	home, userHome string
	// hasBans says that the user's rules forbid some command.
	hasBans bool
}

type environmentPolicy struct {
	IgnoreDefaults *bool             `toml:"ignore_default_excludes"`
	Exclude        []string          `toml:"exclude"`
	Filters        map[string]string `toml:"filters"`
}

type provider struct {
	KeyVariable     string            `toml:"env_key"`
	NeedsLogin      bool              `toml:"requires_openai_auth"`
	Token           string            `toml:"experimental_bearer_token"`
	Headers         map[string]string `toml:"http_headers"`
	HeaderVariables map[string]string `toml:"env_http_headers"`
}

// loadUser reads the layers in the order that Codex does: the system's, the user's, a profile, the flags.
func (a *Agent) loadUser(env stream.Env) (userConfig, error) {
	home := cmp.Or(env["CODEX_HOME"], filepath.Join("/", env["HOME"], ".codex"))
	paths := []string{"/etc/codex/config.toml", filepath.Join(home, "config.toml")}
	var settings []string
	for flag := range slices.Chunk(configFlags(a.settings.Args), 2) {
		if flag[0] == "-p" {
			paths = append(paths, filepath.Join(home, flag[1]+".config.toml"))
		} else {
			settings = append(settings, flag[1])
		}
	}
	user := userConfig{home: home, userHome: filepath.Join("/", env["HOME"]), hasBans: hasBans(filepath.Join(home, "rules"))}
	for _, path := range paths {
		content, err := text.ReadFile(path, maxConfigBytes)
		if err == nil {
			err = user.overlay(content)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return user, a.cli.Unreadable(path, err)
		}
	}
	for _, setting := range settings {
		// Codex takes a value that is not TOML as a string, and judges the rest itself.
		if key, value, _ := strings.Cut(setting, "="); user.overlay(setting) != nil {
			_ = user.overlay(key + "=" + quote(value))
		}
	}
	return user, nil
}

func (u *userConfig) overlay(content string) error {
	layer := userConfig{Providers: map[string]provider{}}
	if err := toml.Unmarshal([]byte(content), &layer); err != nil {
		return err
	}
	for name, below := range u.Providers {
		above := layer.Providers[name]
		above.KeyVariable = cmp.Or(above.KeyVariable, below.KeyVariable)
		above.Token = cmp.Or(above.Token, below.Token)
		above.NeedsLogin = above.NeedsLogin || below.NeedsLogin
		above.Headers = stream.Env(below.Headers).With(above.Headers)
		above.HeaderVariables = stream.Env(below.HeaderVariables).With(above.HeaderVariables)
		layer.Providers[name] = above
	}
	u.Provider = cmp.Or(layer.Provider, u.Provider)
	u.Effort = cmp.Or(layer.Effort, u.Effort)
	u.Providers = layer.Providers
	u.Profile = cmp.Or(layer.Profile, u.Profile)
	u.Profiles = overlayProfiles(u.Profiles, layer.Profiles)
	u.Environment.overlay(layer.Environment)
	return nil
}

func (p *environmentPolicy) overlay(layer environmentPolicy) {
	p.IgnoreDefaults = cmp.Or(layer.IgnoreDefaults, p.IgnoreDefaults)
	if layer.Exclude != nil || layer.Filters != nil {
		p.Exclude = layer.Exclude
		p.Filters = layer.Filters
	}
}

// banning errs towards yes, which only has Codex read the rules.
var banning = regexp.MustCompile(`forbidden|prompt|deny`)

func hasBans(rulesDir string) bool {
	entries, _ := os.ReadDir(rulesDir) // There may be none.
	return slices.ContainsFunc(entries, func(file fs.DirEntry) bool {
		rules, _ := text.ReadFile(filepath.Join(rulesDir, file.Name()), maxConfigBytes) // Codex reports what it cannot read.
		return strings.HasSuffix(file.Name(), ".rules") && banning.MatchString(rules)
	})
}

// configFlags picks from an agent's args those that change Codex's configuration, as pairs of -c or -p and a value.
func configFlags(args []string) (pairs []string) {
	short := map[string]string{"-c": "-c", "--config": "-c", "-p": "-p", "--profile": "-p"}
	for i, arg := range args {
		name, value, joined := strings.Cut(arg, "=")
		if flag := short[name]; flag != "" && joined {
			pairs = append(pairs, flag, value)
		} else if flag != "" && i+1 < len(args) {
			pairs = append(pairs, flag, args[i+1])
		}
	}
	return pairs
}

// secrets is the environment plus the providers' keys under names that show them to be secret.
func (u userConfig) secrets(env stream.Env) []string {
	entries := env.List()
	for _, p := range u.Providers {
		entries = append(entries, "KEY="+env[p.KeyVariable], "KEY="+p.Token)
		for value := range maps.Values(p.Headers) {
			entries = append(entries, "HEADERS="+value)
		}
		for variable := range maps.Values(p.HeaderVariables) {
			entries = append(entries, "HEADERS="+env[variable])
		}
	}
	return entries
}

// fewRetries keeps Codex's retries from multiplying Twofold's. Built-in providers refuse these keys.
func (u userConfig) fewRetries() []string {
	if _, defined := u.Providers[u.Provider]; !defined || u.Provider == builtinProvider || u.Provider == "amazon-bedrock" {
		return nil
	}
	return []string{"model_providers=" + table(entry(u.Provider, "{request_max_retries=0,stream_max_retries=2}"))}
}
