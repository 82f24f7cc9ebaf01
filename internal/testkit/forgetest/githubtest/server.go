package githubtest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// server answers one request at a time. Its mutex guards all of its repositories.
type server struct {
	tb      testing.TB
	dir, gh string
	clock   clock

	mutex        sync.Mutex
	repositories map[string]*Repository
	lastID       int64
	faults       []*fault
	creations    map[string][]time.Time
	requests     []Request
}

// Request is one that the stand-in got.
type Request struct {
	// Name is "METHOD /path", and then the field that a GraphQL request asks for.
	Name string
	At   time.Time
}

// clock runs as the real one does, and jumps instead of sleeping.
type clock struct{ ahead atomic.Int64 }

func (c *clock) Now() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }

func (c *clock) Sleep(ctx context.Context, pause time.Duration) error {
	c.ahead.Add(int64(pause))
	return ctx.Err()
}

func startServer(tb testing.TB, gh string) *server {
	tb.Helper()
	// tb.TempDir is too long a path for a socket.
	dir, err := os.MkdirTemp("", "github-")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = os.RemoveAll(dir) })
	s := &server{tb: tb, dir: dir, gh: gh, repositories: map[string]*Repository{}, creations: map[string][]time.Time{}}
	socket := filepath.Join(dir, "socket")
	s.writeFile(filepath.Join(s.configDir(), "config.yml"), "version: \"1\"\nhttp_unix_socket: "+socket+"\n")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		tb.Fatal(err)
	}
	web := &http.Server{Handler: s.routes()}
	go func() { _ = web.Serve(listener) }()
	tb.Cleanup(func() { _ = web.Shutdown(context.Background()) })
	return s
}

func (s *server) configDir() string { return filepath.Join(s.dir, "gh") }

func (s *server) lock() (unlock func()) {
	s.mutex.Lock()
	return s.mutex.Unlock
}

// check does not stop the test, since it may be on a request's goroutine.
func (s *server) check(err error) {
	if err != nil {
		s.tb.Errorf("the stand-in for GitHub: %v", err)
	}
}

func (s *server) writeFile(path, content string) {
	s.check(os.MkdirAll(filepath.Dir(path), 0o777))
	s.check(os.WriteFile(path, []byte(content), 0o777))
}

// newID is beyond 32 bits, as GitHub's are.
func (s *server) newID() int64 {
	s.lastID++
	return 1<<32 + s.lastID
}

// Requests are all so far, by the stand-in's clock.
func (s *server) Requests() []Request {
	defer s.lock()()
	return slices.Clone(s.requests)
}

// call is a request, with who makes it and what its path names.
type call struct {
	*http.Request
	body       []byte
	user       string
	repository *Repository
	issue      *issue
}

type handler func(call) reply

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, handle := range map[string]handler{
		"GET ":                                     getRepository,
		"GET /branches/{branch...}":                getBranch,
		"GET /collaborators/{login}/permission":    getPermission,
		"GET /issues/{issue}":                      getIssue,
		"GET /issues/{issue}/comments":             listComments,
		"POST /issues/{issue}/comments":            createComment,
		"GET /pulls":                               listPulls,
		"POST /pulls":                              createPull,
		"GET /pulls/{pull}":                        getPull,
		"PATCH /pulls/{pull}":                      editPull,
		"GET /pulls/{pull}/reviews":                listReviews,
		"POST /pulls/{pull}/reviews":               createReview,
		"POST /pulls/{pull}/comments/{id}/replies": createReply,
		"POST /statuses/{commit}":                  createStatus,
		"GET /commits/{commit}/status":             getCombinedStatus,
		"GET /commits/{commit}/check-runs":         listCheckRuns,
		"GET /actions/jobs/{id}/logs":              redirectToLog,
	} {
		method, rest, _ := strings.Cut(pattern, " ")
		mux.Handle(method+" /repos/{owner}/{name}"+rest, s.serve(s.inRepository(handle)))
	}
	mux.Handle("GET /user", s.serve(getSelf))
	mux.Handle("POST /graphql", s.serve(s.graphQL))
	mux.Handle("/", s.serve(func(call) reply { return notFound }))
	// A log is on another host, to which gh sends no token.
	mux.HandleFunc("GET "+logHost+"/{owner}/{name}/{id}", s.serveLog)
	return mux
}

func (s *server) serve(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return // The client was killed.
		}
		defer s.lock()()
		_, token, _ := strings.Cut(request.Header.Get("Authorization"), " ")
		user, isToken := strings.CutPrefix(token, tokenPrefix)
		c := call{Request: request, body: body, user: user}
		s.requests = append(s.requests, Request{Name: c.name(), At: s.clock.Now()})
		answer := refuse(http.StatusUnauthorized, "Bad credentials")
		isKnown := isToken && (user == Actions || slices.Contains(people, user))
		isPublic := token == "" && request.Method == http.MethodGet
		if isKnown || isPublic {
			answer = s.withFaults(c, handle)
		}
		answer.write(w, s.clock.Now())
	}
}

func (c call) name() string {
	return strings.TrimSpace(c.Method + " " + c.URL.Path + " " + c.graphQLField())
}

// inRepository finds what the path names.
func (s *server) inRepository(handle handler) handler {
	return func(c call) reply {
		c.repository = s.repository(c.PathValue("owner"), c.PathValue("name"))
		if c.repository == nil {
			return notFound
		}
		if number := c.PathValue("issue") + c.PathValue("pull"); number != "" {
			c.issue = c.repository.issueNamed(number)
			if c.issue == nil || (c.PathValue("pull") != "" && c.issue.pull == nil) {
				return notFound
			}
		}
		return handle(c)
	}
}

func (s *server) repository(owner, name string) *Repository {
	return s.repositories[strings.ToLower(owner+"/"+name)]
}

// decode refuses a key that GitHub does not document, where GitHub would pass over it in silence.
func decode[Body any](c call) (Body, error) {
	var body Body
	decoder := json.NewDecoder(bytes.NewReader(c.body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&body)
	return body, err
}
