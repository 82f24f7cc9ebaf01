package gemini

import (
	"context"
	"os"
	"time"

	"twofold/internal/agent"
	"twofold/internal/agent/stream"
	"twofold/internal/fault"
	"twofold/internal/proc"
)

// loginKind is Gemini's name for a way to log in.
type loginKind string

const (
	keyLogin    loginKind = "gemini-api-key"
	googleLogin loginKind = "oauth-personal"
	vertexLogin loginKind = "vertex-ai"
)

const howToLogIn = "run `gemini` and log in, or set a valid GEMINI_API_KEY"

// login is the one that the user's own CLI would use.
func (u userSettings) login() loginKind {
	switch {
	case u.Security.Auth.SelectedType != "":
		return u.Security.Auth.SelectedType
	case u.env["GOOGLE_GENAI_USE_GCA"] == "true":
		return googleLogin
	case u.env["GOOGLE_GENAI_USE_VERTEXAI"] == "true":
		return vertexLogin
	}
	return keyLogin
}

func (u userSettings) describeLogin() string {
	gateway := stream.Through(u.env["GOOGLE_GEMINI_BASE_URL"])
	if u.login() == keyLogin && gateway != "" && u.env["GEMINI_API_KEY"] == "" {
		return "no key in GEMINI_API_KEY" + gateway // A gateway may need none, so Gemini starts all the same.
	}
	return string(u.login()) + gateway
}

// requireLogin keeps Gemini from opening a browser, and waiting for somebody to log in there.
func (u userSettings) requireLogin(fail stream.Failures) error {
	isInKeychain := u.env["GEMINI_FORCE_ENCRYPTED_FILE_STORAGE"] == "true"
	isStored := isInKeychain || u.env["GOOGLE_CLOUD_ACCESS_TOKEN"] != "" || exists(home(u.home).path(googleLoginFile))
	if u.login() == googleLogin && !isStored {
		return fail.Login("it has no stored Google login", howToLogIn)
	}
	return nil
}

const handshakeTimeout = time.Minute

// Inspect implements agent.Agent. Gemini is slow to start, so one session without a prompt shows its version, its flags and its login.
func (a *Agent) Inspect(ctx context.Context, access agent.Access, repository agent.Repository) agent.Health {
	argv, problem := a.cli.Argv()
	if problem != nil {
		return agent.Health{Checks: []agent.Check{{Name: "program", Problem: problem}}}
	}
	checks := []agent.Check{{Name: "program", Detail: argv[0]}}
	user, problem := a.loadUser(ctx, repository)
	if problem != nil {
		return agent.Health{Checks: append(checks, agent.Check{Name: agent.SettingsCheck, Problem: problem})}
	}
	version, err := a.shakeHands(ctx, user)
	if version != "" {
		checks = append(checks, agent.Check{Name: "version", Detail: a.cli.Describe(version)})
	}
	switch {
	case err == nil:
		checks = append(checks, agent.Check{Name: agent.LoginCheck, Detail: user.describeLogin()})
	case fault.From(err).Kind == fault.Login:
		checks = append(checks, agent.Check{Name: agent.LoginCheck, Problem: fault.From(err)})
	default:
		checks = append(checks, agent.Check{Name: "start", Problem: fault.From(err)})
	}
	if refusal := a.refuses(access, user); refusal != nil {
		checks = append(checks, agent.Check{Name: agent.SandboxCheck, Problem: refusal})
	}
	return agent.Health{Checks: checks}
}

func (a *Agent) shakeHands(ctx context.Context, user userSettings) (version string, err error) {
	scratch, err := os.MkdirTemp("", "twofold-probe-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	defer proc.RemoveOnDeath(scratch)()
	limited, cancel := proc.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	seen, err := a.converse(limited, agent.Request{Dir: scratch, Scratch: scratch}, user, "")
	if limited.Err() != nil && ctx.Err() == nil {
		err = fault.New(fault.Environment, a.cli.Name+" opened no session within a minute", a.cli.OrReseat("see whether `gemini` starts, and is logged in"))
	}
	return seen.outcome.Version, err
}
