package github

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"twofold/internal/forge"
	"twofold/internal/proc"
)

const (
	requestTimeout = 90 * time.Second
	// exitNoLogin is documented in `gh help exit-codes`.
	exitNoLogin = 4
	// neutralDir is in no repository, whose remotes and config gh would read.
	neutralDir = "/"
	// escapesFlag makes a recent gh print a log that has colours. An older one has no such flag, and needs none.
	escapesFlag = "--allow-escape-sequences"
)

var (
	// noisyVariables would change what gh prints, or where it asks.
	noisyVariables = []string{"GH_DEBUG", "DEBUG", "GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_REPO", "GH_HOST"}
	quietSettings  = []string{
		"GH_PROMPT_DISABLED=1", "GH_PAGER=cat", "NO_COLOR=1", "GH_SPINNER_DISABLED=1",
		"GH_NO_UPDATE_NOTIFIER=1", "GH_NO_EXTENSION_UPDATE_NOTIFIER=1",
	}
	tokenVariables = []string{"GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"}
	tokenPattern   = regexp.MustCompile(`\b(gh[pousr]_|github_pat_)[\w.-]+`)
)

// gh is GitHub's command-line client, aimed at one host.
type gh struct {
	program, host string
	// env is nil for the user's own.
	env []string
}

// send makes a request once. It fails only if no whole answer came.
func (g *gh) send(ctx context.Context, req request) (response, error) {
	var output printed
	if req.isLog {
		output.tail = proc.NewTail(forge.MaxLogBytes)
	}
	spec := g.spec(g.arguments(ctx, req)...)
	spec.Stdin = bytes.NewReader(req.body)
	spec.Stdout = &output
	exit, err := proc.Run(ctx, spec)
	switch {
	case err != nil && ctx.Err() != nil:
		return response{}, ctx.Err()
	case errors.Is(err, proc.ErrTimeout):
		return response{}, g.unreachable(fmt.Sprintf("no answer in %s", requestTimeout))
	case err != nil:
		return response{}, forge.Fail(forge.NoLogin, "cannot start gh, through which Twofold reaches GitHub: "+err.Error(),
			"Install it from https://cli.github.com. "+g.loginCure())
	case exit.Code == exitNoLogin:
		return response{}, g.noLogin()
	}
	answer, err := output.response()
	// gh also fails for an answer that tells of a failure. Otherwise the answer was cut off.
	if err != nil || (exit.Code != 0 && !answer.isFailure()) {
		return response{}, g.unreachable(exit.Stderr)
	}
	return answer, nil
}

func (g *gh) arguments(ctx context.Context, req request) []string {
	arguments := []string{"api", req.path, "--method", req.method, "--include", "--header", "Accept: application/vnd.github+json"}
	if !g.hasPort() {
		arguments = append(arguments, "--hostname", g.host)
	}
	if req.body != nil {
		arguments = append(arguments, "--header", "Content-Type: application/json", "--input", "-")
	}
	if req.isLog && g.hasFlag(ctx, escapesFlag) {
		arguments = append(arguments, escapesFlag)
	}
	return arguments
}

// hasPort says that gh takes the host only from GH_HOST.
func (g *gh) hasPort() bool { return strings.Contains(g.host, ":") }

// isAnonymous is true if gh has no token for the host. Where it knows of any host, it then asks as nobody, and does not say so.
// The token is not read: only the exit code is.
func (g *gh) isAnonymous(ctx context.Context) bool {
	exit, err := proc.Run(ctx, g.spec("auth", "token", "--hostname", g.host))
	return err == nil && exit.Code != 0
}

func (g *gh) hasFlag(ctx context.Context, flag string) bool {
	exit, err := proc.Run(ctx, g.spec("api", flag, "--help"))
	return err == nil && exit.Code == 0
}

func (g *gh) spec(arguments ...string) proc.Spec {
	return proc.Spec{
		Argv:    append([]string{g.program}, arguments...),
		Dir:     neutralDir,
		Env:     g.environment(),
		Timeout: requestTimeout,
		Brief:   true,
	}
}

func (g *gh) environment() []string {
	env := slices.Clone(g.env)
	if env == nil {
		env = proc.Environ()
	}
	env = slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(noisyVariables, name)
	})
	if g.hasPort() {
		env = append(env, "GH_HOST="+g.host)
	}
	return append(env, quietSettings...)
}

// quote makes what gh or a server said fit for an error: one short line, with no token.
func (g *gh) quote(said string) string {
	const hidden, maxCharacters = "[token]", 600
	for _, entry := range g.environment() {
		name, value, _ := strings.Cut(entry, "=")
		token := strings.TrimSpace(value)
		if token != "" && slices.Contains(tokenVariables, name) {
			said = strings.ReplaceAll(said, token, hidden)
		}
	}
	said = tokenPattern.ReplaceAllString(said, hidden)
	return shorten(strings.Join(strings.Fields(said), " "), maxCharacters)
}

func (g *gh) unreachable(said string) error {
	return forge.Fail(forge.Unavailable, fmt.Sprintf("gh got no answer from %s: %s", g.host, g.quote(said)),
		"Check the network and `gh auth status`, then try again.")
}

func (g *gh) noLogin() error {
	return forge.Fail(forge.NoLogin, "gh is not logged in to "+g.host, g.loginCure())
}

func (g *gh) loginCure() string {
	variable := "GH_ENTERPRISE_TOKEN"
	if g.host == "github.com" || strings.HasSuffix(g.host, ".ghe.com") {
		variable = "GH_TOKEN"
	}
	return fmt.Sprintf("Run `gh auth login --hostname %s`, or set %s.", g.host, variable)
}
