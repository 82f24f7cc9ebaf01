package gemini

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"twofold/internal/agent"
)

// The tools that calls may have. Any other, such as a search of the web or a sub-agent, is not even registered.
var (
	readingTools = []string{"read_file", "list_directory", "glob", "grep_search"}
	editingTools = []string{"write_file", "replace"}
	shellTool    = "run_shell_command"
)

// classNames are what a user's list of tools may say instead.
var classNames = map[string]string{
	"ReadFileTool": "read_file", "LSTool": "list_directory", "GlobTool": "glob", "GrepTool": "grep_search", "RipGrepTool": "grep_search",
	"WriteFileTool": "write_file", "EditTool": "replace", "ShellTool": shellTool,
}

// tools is never nil, which would stand for all. An entry of the user's may narrow a tool, as in "run_shell_command(git)".
func (u userSettings) tools(access agent.Access) []string {
	wanted := slices.Clone(readingTools)
	if access >= agent.Run {
		wanted = append(wanted, shellTool)
	}
	if access == agent.Write {
		wanted = append(wanted, editingTools...)
	}
	if u.Tools.Core == nil {
		return wanted
	}
	kept := []string{}
	for _, entry := range u.Tools.Core {
		name, _, _ := strings.Cut(entry, "(")
		if tool := cmp.Or(classNames[name], name); slices.Contains(wanted, tool) {
			kept = append(kept, tool+entry[len(name):])
		}
	}
	return kept
}

// settingsFile is Twofold's part of the only settings that a call loads, besides an administrator's.
type settingsFile struct {
	General struct {
		MaxAttempts int `json:"maxAttempts"`
	} `json:"general"`
	Advanced struct {
		IgnoreLocalEnv bool `json:"ignoreLocalEnv"`
	} `json:"advanced"`
	Hooks  off `json:"hooksConfig"`
	Skills off `json:"skills"`
	Tools  struct {
		Core      []string `json:"core"`
		Exclude   []string `json:"exclude,omitempty"`
		Confirmed []string `json:"confirmationRequired"`
	} `json:"tools"`
	Context struct {
		Directories   []string `json:"includeDirectories,omitempty"`
		FileFiltering struct {
			WorktreesIgnoreFile bool     `json:"respectGeminiIgnore"`
			WorktreesGitIgnore  bool     `json:"respectGitIgnore"`
			IgnoreFiles         []string `json:"customIgnoreFilePaths"`
		} `json:"fileFiltering"`
	} `json:"context"`
	Security struct {
		Auth struct {
			SelectedType loginKind `json:"selectedType,omitempty"`
		} `json:"auth"`
	} `json:"security"`
}

type off struct {
	Enabled bool `json:"enabled"`
}

func callSettings(request agent.Request, user userSettings, ignoreFile string) []byte {
	var settings settingsFile
	// Twofold retries too, and the two would multiply.
	settings.General.MaxAttempts = 2
	settings.Advanced.IgnoreLocalEnv = true
	settings.Tools.Core = user.tools(request.Access)
	settings.Tools.Exclude = slices.Concat(user.Tools.Exclude, user.Tools.Confirmed)
	settings.Tools.Confirmed = editingTools
	settings.Context.Directories = request.ReadDirs
	// Gemini takes this path from the working directory, even if it is absolute.
	ignoreFile, _ = filepath.Rel(request.Dir, ignoreFile) // Both are absolute.
	settings.Context.FileFiltering.IgnoreFiles = []string{ignoreFile}
	// Over the protocol, it would not tell a cloud's login from the environment.
	if login := user.login(); login != keyLogin {
		settings.Security.Auth.SelectedType = login
	}

	// Strings, numbers and booleans always encode.
	encoded, _ := json.Marshal(settings)
	var own table
	_ = json.Unmarshal(encoded, &own)
	encoded, _ = json.Marshal(own.over(user.whole))
	return encoded
}
