package gemini

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/fault"
	"twofold/internal/text"
)

const (
	maxFileBytes = 4 << 20
	settingsName = ".gemini/settings.json"
	ignoreName   = ".geminiignore"
)

// userSettings is what calls honour of the settings that the user's own CLI would load in the checkout.
type userSettings struct {
	known
	// home holds the user's own .gemini.
	home string
	env  stream.Env
	// whole has the tables that are passed on as they are.
	whole table
	// ignored has the patterns of the files that Gemini may not read.
	ignored []string
}

// wholeTables say whom Gemini calls, and what it may not do. None of them starts a program.
var wholeTables = []string{"security", "model", "modelConfigs", "billing", "privacy", "telemetry", "admin"}

// known is the part of a settings file that Twofold reads itself.
type known struct {
	Security struct {
		Auth struct {
			SelectedType loginKind `json:"selectedType"`
		} `json:"auth"`
		FolderTrust struct {
			Enabled *bool `json:"enabled"`
		} `json:"folderTrust"`
	} `json:"security"`
	Model struct {
		Name string `json:"name"`
	} `json:"model"`
	Tools struct {
		// Core is nil for all.
		Core      []string        `json:"core"`
		Exclude   []string        `json:"exclude"`
		Confirmed []string        `json:"confirmationRequired"`
		Sandbox   json.RawMessage `json:"sandbox"`
	} `json:"tools"`
	Context struct {
		FileFiltering struct {
			IgnoreFiles []string `json:"customIgnoreFilePaths"`
			GitIgnore   *bool    `json:"respectGitIgnore"`
		} `json:"fileFiltering"`
	} `json:"context"`
	Telemetry struct {
		File string `json:"outfile"`
	} `json:"telemetry"`
	PolicyPaths      []string `json:"policyPaths"`
	AdminPolicyPaths []string `json:"adminPolicyPaths"`
}

func (a *Agent) loadUser(ctx context.Context, repository agent.Repository) (userSettings, *fault.Error) {
	env := stream.Inherited().With(a.settings.Env)
	user := userSettings{home: cmp.Or(env["GEMINI_CLI_HOME"], filepath.Join("/", env["HOME"])), env: env, whole: table{}}
	path := filepath.Join(user.home, settingsName)
	content, err := readOptional(path)
	if err == nil {
		err = user.adopt(content)
	}
	if err != nil {
		return user, a.cli.Unreadable(path, err)
	}
	p := project{cli: a.cli, repository: repository}
	p.isTrusted, err = user.trusts(repository.Checkout)
	if err != nil {
		return user, a.cli.Unreadable(user.trustFile(), err)
	}
	return user, cmp.Or(p.addSettings(ctx, &user), p.addVariables(ctx, &user), p.addIgnored(ctx, &user))
}

func readOptional(path string) (string, error) {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
		return "", nil // A folder named .env is a Python environment.
	}
	return text.ReadFile(path, maxFileBytes)
}

// decode reads JSON that may have comments, as Gemini does, over what into already has.
func decode[T known | table | map[string]string](content string, into *T) error {
	if strings.TrimSpace(content) == "" {
		return nil
	}
	plain, err := hujson.Standardize([]byte(content + "\n"))
	if err != nil {
		return err
	}
	return json.Unmarshal(plain, into)
}

// adopt lays a file that only the user writes over the others.
func (u *userSettings) adopt(content string) error {
	excluded := slices.Clone(u.Tools.Exclude)
	var all table
	if err := cmp.Or(decode(content, &u.known), decode(content, &all)); err != nil {
		return err
	}
	u.Tools.Exclude = append(u.Tools.Exclude, excluded...)
	maps.DeleteFunc(all, func(key string, _ json.RawMessage) bool { return !slices.Contains(wholeTables, key) })
	u.whole = all.over(u.whole)
	return nil
}

// wantsContainer says that the user's own CLI would start again inside a sandbox.
func (u userSettings) wantsContainer() bool {
	var asTable struct{ Enabled *bool }
	if json.Unmarshal(u.Tools.Sandbox, &asTable) == nil && asTable.Enabled != nil && u.env["GEMINI_SANDBOX"] == "" {
		return *asTable.Enabled
	}
	wanted := cmp.Or(u.env["GEMINI_SANDBOX"], strings.Trim(string(u.Tools.Sandbox), `"`))
	return !slices.Contains([]string{"", "0", "false", "null"}, strings.ToLower(wanted))
}

// table is a JSON object.
type table map[string]json.RawMessage

// over merges tables key by key, and lets t's other values replace.
func (t table) over(below table) table {
	merged := table{}
	maps.Copy(merged, below)
	for key, value := range t {
		var upper, lower table
		if json.Unmarshal(value, &upper) == nil && json.Unmarshal(merged[key], &lower) == nil {
			value, _ = json.Marshal(upper.over(lower)) // It was valid JSON before.
		}
		merged[key] = value
	}
	return merged
}
