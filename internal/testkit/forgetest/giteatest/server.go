// Package giteatest runs the real Gitea on loopback, once for each test binary.
package giteatest

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"time"

	"twofold/internal/testkit/forgetest"
	"twofold/internal/testkit/tools"
)

// Admin is the site's. The users of forgetest are not admins.
const Admin = "root-admin"

const (
	password     = "scratch-pass-1"
	startTimeout = 3 * time.Minute
)

// Pages are short, so that every test of a few items also tests paging. A push is taken note of before it is answered,
// since a busy machine could otherwise outlast the client's patience.
const settings = `I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
RUN_MODE = prod
[server]
PROTOCOL = http+unix
HTTP_ADDR = %s
ROOT_URL = %s/
DISABLE_SSH = true
OFFLINE_MODE = true
[git.config]
core.hooksPath = %s
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 60000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2$2$16
DISABLE_WEBHOOKS = true
[api]
MAX_RESPONSE_ITEMS = 5
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[queue.push_update]
TYPE = immediate
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[mirror]
ENABLED = false
[log]
LEVEL = Error
`

// supervise runs Gitea until its input closes, as that does however the test ends. It then removes Gitea's files.
// The shell's own process group holds only itself, Gitea and what Gitea has started.
const supervise = `"$1" web </dev/null & read -r _; kill -KILL $!; wait; rm -rf "$GITEA_WORK_DIR"; kill -KILL 0`

type server struct {
	dir        string
	proxy      *proxy
	front      *httptest.Server
	supervisor *exec.Cmd
	lifeline   io.Closer
	// tokens has each user's, by login.
	tokens sync.Map
}

var (
	shared    server
	startOnce = sync.OnceValue(shared.start)
)

// Start is called by New. A TestMain need call it only to have the server ready beforehand.
func Start() error { return startOnce() }

// Stop is for the end of a TestMain. It does nothing if the server was never started.
func Stop() {
	if shared.front != nil {
		shared.front.Close()
	}
	if shared.supervisor != nil {
		_ = shared.lifeline.Close()
		_ = shared.supervisor.Wait()
	}
	_ = os.RemoveAll(shared.dir)
}

func (s *server) start() error {
	if tools.Find("gitea") == "" {
		return errors.New("gitea is not installed")
	}
	if err := s.configure(); err != nil {
		return err
	}
	adminToken, err := s.createAdmin()
	if err != nil {
		return err
	}
	s.tokens.Store(Admin, adminToken)
	if err := s.launch(); err != nil {
		return err
	}
	for _, login := range []string{forgetest.Owner, forgetest.Writer, forgetest.Stranger} {
		if err := s.createUser(login); err != nil {
			return err
		}
	}
	return nil
}

// configure puts Gitea on a socket file, so that no other test can take its port before it listens.
func (s *server) configure() (err error) {
	s.dir, err = os.MkdirTemp("", "gitea-")
	if err != nil {
		return err
	}
	socket := filepath.Join(s.dir, "socket")
	s.proxy = newProxy(socket)
	s.front = httptest.NewServer(s.proxy)
	hooks := filepath.Join(s.dir, "hooks")
	if err := writeHooks(hooks); err != nil {
		return err
	}
	folder := filepath.Join(s.dir, "custom", "conf")
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "app.ini"), fmt.Appendf(nil, settings, socket, s.front.URL, hooks), 0o666)
}

func (s *server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(tools.Find(program), args...)
	cmd.Dir = s.dir
	cmd.Env = []string{
		"PATH=" + filepath.Dir(tools.Find("git")) + ":/usr/bin:/bin",
		"HOME=" + s.dir,
		"TMPDIR=" + s.dir,
		"GITEA_WORK_DIR=" + s.dir,
		"GIT_CONFIG_NOSYSTEM=1",
	}
	return cmd
}

var printedToken = regexp.MustCompile(`\b[0-9a-f]{40}\b`)

func (s *server) createAdmin() (token string, err error) {
	output, err := s.command("gitea", "migrate").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("gitea migrate: %w\n%s", err, output)
	}
	output, err = s.command("gitea", "admin", "user", "create", "--admin", "--access-token", "--must-change-password=false",
		"--username", Admin, "--password", password, "--email", Admin+"@example.test").CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("gitea admin user create: %w\n%s", err, output)
	}
	return string(printedToken.Find(output)), nil
}

func (s *server) launch() error {
	log, err := os.Create(filepath.Join(s.dir, "output"))
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := s.command("sh", "-c", supervise, "sh", tools.Find("gitea"))
	cmd.Stdout = log
	cmd.Stderr = log
	// In a group of its own, the shell outlives a signal to the test's group, and can clean up.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	s.lifeline, err = cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	s.supervisor = cmd
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		if _, err := s.call(Admin, http.MethodGet, "/version", nil); err == nil {
			return nil
		}
	}
	output, _ := os.ReadFile(log.Name())
	return fmt.Errorf("gitea did not start within %s:\n%s", startTimeout, output)
}
