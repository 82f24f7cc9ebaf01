package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"twofold/internal/fault"
	"twofold/internal/protocol"
	"twofold/internal/text"
)

const (
	// FileName is the repository's own file, at the root of the checkout.
	FileName = ".twofold.toml"
	// MaxBytes is the size limit of one file.
	MaxBytes = 256 << 10
)

// Sources says where the settings come from.
type Sources struct {
	// UserFile may be missing. Explicit is the file given with --config: it must exist, and stands in for the repository's.
	UserFile, Explicit string
	// Repository is the decoded text of the repository's file, empty for none.
	Repository string
	// RepositoryName is what messages call that file.
	RepositoryName string
}

// UserFile is the path of the user's own settings, or empty if there is no home directory.
func UserFile() string {
	dir := os.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) {
		// Not os.UserConfigDir: on macOS too, people keep a command-line tool's settings in ~/.config.
		home, err := os.UserHomeDir()
		if err != nil {
			return ""
		}
		dir = filepath.Join(home, ".config")
	}
	return filepath.Join(dir, "twofold", "config.toml")
}

// Default is the settings when no file says anything.
func Default() Config {
	c := defaultsWithoutAgents()
	c.completeAgents()
	return c
}

func defaultsWithoutAgents() Config {
	return Config{
		Rounds: 3, QARetries: 2, Jobs: 4, AskFrom: protocol.Medium, Deliver: DeliverMerge,
		Prove: true, BuiltinSkills: true, Sandbox: true,
		CallTimeout: Duration{30 * time.Minute}, CheckTimeout: Duration{30 * time.Minute},
		RetryFor: &Duration{defaultRetryFor},
		Roles:    RolesFor(KindClaude, KindCodex),
		Agents:   map[string]Agent{},
	}
}

// completeAgents comes after the files, since the default command depends on the kind that they leave.
func (c *Config) completeAgents() {
	for _, kind := range CLIKinds {
		if builtin := c.Agents[string(kind)]; builtin.Kind == "" {
			builtin.Kind = kind
			c.Agents[string(kind)] = builtin
		}
	}
	for name, agent := range c.Agents {
		if agent.Command == nil && slices.Contains(CLIKinds, agent.Kind) {
			agent.Command = []string{string(agent.Kind)}
			c.Agents[name] = agent
		}
	}
}

// Load lays the user's file, then the repository's or the explicit one, over the defaults. Its errors are fault.Config.
func Load(sources Sources) (Config, error) {
	c, origins, err := merge(sources)
	if err != nil {
		return Config{}, err
	}
	c.completeAgents()
	if problem := c.firstProblem(); problem != nil {
		return Config{}, origins.find(problem.key).fail(problem.message, problem.cure)
	}
	return c, nil
}

// RestoreEnv reads each agent's env again, and nothing else: it may hold keys, so a stored run lacks it.
func (c *Config) RestoreEnv(userFile, explicit string) error {
	fresh, _, err := merge(Sources{UserFile: userFile, Explicit: explicit})
	if err != nil {
		return err
	}
	for name, agent := range c.Agents {
		agent.Env = fresh.Agents[name].Env
		c.Agents[name] = agent
	}
	return nil
}

func merge(sources Sources) (Config, origins, error) {
	layers, err := sources.layers()
	if err != nil {
		return Config{}, nil, err
	}
	c := defaultsWithoutAgents()
	seen := origins{}
	for _, l := range layers {
		weaker := c.Deliver
		if err := l.apply(&c, seen); err != nil {
			return Config{}, nil, err
		}
		c.foldCase()
		if !l.trusted && c.Deliver == DeliverPR && weaker != DeliverPR {
			c.Deliver = DeliverPRUnasked
		}
	}
	return c, seen, nil
}

func (c *Config) foldCase() {
	c.AskFrom = lower(c.AskFrom)
	c.Deliver = lower(c.Deliver)
	c.Forge = Forge{Kind: lower(c.Forge.Kind), Host: lower(c.Forge.Host)}
	for i, host := range c.Network {
		c.Network[i] = lower(host)
	}
}

func lower[S ~string](word S) S { return S(strings.ToLower(string(word))) }

// layers lists the files from the weakest to the strongest.
func (s Sources) layers() ([]layer, error) {
	user, err := readLayer(s.UserFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return nil, unreadable(s.UserFile, err, "mend or remove that file")
	}
	if s.Explicit != "" {
		explicit, err := readLayer(s.Explicit)
		if err != nil {
			return nil, unreadable(s.Explicit, err, "give --config the path of a TOML file")
		}
		return []layer{user, explicit}, nil
	}
	repository := layer{name: s.RepositoryName, content: s.Repository}
	if repository.name == "" {
		repository.name = FileName
	}
	if len(repository.content) > MaxBytes {
		return nil, unreadable(repository.name, &text.TooLargeError{Limit: MaxBytes}, "shorten that file")
	}
	return []layer{user, repository}, nil
}

func readLayer(path string) (layer, error) {
	content, err := text.ReadFile(path, MaxBytes)
	if err != nil {
		return layer{}, err
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	return layer{name: path, content: content, dir: dir, trusted: true}, err
}

func unreadable(name string, err error, cure string) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return fault.New(fault.Config, fmt.Sprintf("the config file %s cannot be read: %v", name, err), cure)
}
