package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"twofold/internal/fault"
)

// Config holds the values of each key in one config file, in their order. It follows no includes.
type Config map[string][]string

// ErrBadConfig says that git cannot read a config file.
var ErrBadConfig = errors.New("git cannot read the config")

// configCommand works on one file, however broken the user's own config is.
func configCommand(file string, args ...string) call {
	return call{
		args: append([]string{"config", "--file", file}, args...),
		env:  []string{"GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_CONFIG_NOSYSTEM=1"},
	}
}

// ParseConfig reads the content of a config file.
func ParseConfig(ctx context.Context, content string) (Config, error) {
	list := configCommand("-", "--no-includes", "--list", "-z")
	list.stdin = strings.NewReader(content)
	output, code, err := Dir{Path: "/"}.do(ctx, list)
	if code == exitFatal {
		return nil, ErrBadConfig
	}
	config := Config{}
	for _, entry := range splitNUL(output) {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		config[key] = append(config[key], value)
	}
	return config, err
}

// EditConfig returns content with the values of some keys replaced. A key with no values is removed.
// It works in the file draft, which it overwrites and removes.
func EditConfig(ctx context.Context, content string, edits Config, draft string) (string, error) {
	// A git that was killed may have left the draft locked.
	_ = os.Remove(draft + ".lock")
	if err := os.WriteFile(draft, []byte(content), 0o600); err != nil {
		return "", err
	}
	defer os.Remove(draft)
	for key, values := range edits {
		for _, args := range argumentsToSet(key, values) {
			if _, _, err := (Dir{Path: "/"}).do(ctx, configCommand(draft, args...)); err != nil {
				return "", err
			}
		}
	}
	edited, err := os.ReadFile(draft)
	return string(edited), err
}

func argumentsToSet(key string, values []string) [][]string {
	if len(values) == 0 {
		return [][]string{{"--unset-all", "--", key}}
	}
	// Replacing keeps the key's place in the file, which matters beside an include.
	commands := [][]string{{"--replace-all", "--", key, values[0]}}
	for _, value := range values[1:] {
		commands = append(commands, []string{"--add", "--", key, value})
	}
	return commands
}

// LockConfig takes the lock that git takes to write a config file. Git does not wait for it, so hold it briefly.
func LockConfig(ctx context.Context, path string) (unlock func(), err error) {
	lock := path + ".lock"
	ctx, cancel := context.WithTimeout(ctx, longestHold)
	defer cancel()
	for {
		file, err := os.OpenFile(lock, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			_ = file.Close()
			return func() { _ = os.Remove(lock) }, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, fault.New(fault.Git, fmt.Sprintf("%s is locked", path), "if no git is running, remove "+lock+", then try again")
		case <-time.After(10 * time.Millisecond):
		}
	}
}

// GlobalConfigFiles are those that `git config --global` may write. They need not exist.
func GlobalConfigFiles() []string {
	named, isSet := os.LookupEnv("GIT_CONFIG_GLOBAL")
	if isSet {
		return []string{named}
	}
	home := os.Getenv("HOME")
	configHome := os.Getenv("XDG_CONFIG_HOME")
	if configHome == "" {
		configHome = filepath.Join(home, ".config")
	}
	return []string{filepath.Join(home, ".gitconfig"), filepath.Join(configHome, "git", "config")}
}

// UntrackedHooksDir is HooksDir, or "" if the checkout tracks files in that directory.
func (d Dir) UntrackedHooksDir(ctx context.Context) (string, error) {
	dir := d.HooksDir(ctx)
	inside, isInside := strings.CutPrefix(dir+"/", d.Path+"/")
	if !isInside || strings.HasPrefix(inside, ".git/") {
		return dir, ctx.Err()
	}
	tracked, err := d.fields(ctx, command("ls-files", "-z", "--", dir))
	if err != nil || len(tracked) > 0 {
		return "", err
	}
	return dir, nil
}
