package giteatest

import (
	"bytes"
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"regexp"
	"slices"
	"strings"
	"sync"

	"twofold/internal/forge"
)

// setUpHeader marks this package's own requests, which are never broken.
const setUpHeader = "X-Test-Set-Up"

// proxy stands before Gitea, and fails the requests that a test has asked it to.
type proxy struct {
	gitea    http.Handler
	mutex    sync.Mutex
	breakage []*breakage
}

type breakage struct {
	repository forge.Path
	pattern    *regexp.Regexp
	afterDoing bool
}

func newProxy(socket string) *proxy {
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "unix", socket)
	}
	return &proxy{gitea: &httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) {
			request.Out.URL.Scheme = "http"
			request.Out.URL.Host = request.In.Host
		},
		Transport: &http.Transport{DialContext: dial},
		ErrorLog:  log.New(io.Discard, "", 0),
	}}
}

func (p *proxy) ServeHTTP(writer http.ResponseWriter, request *http.Request) {
	// Gitea may answer git before it has read the whole request, and net/http would then drop the rest.
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	request.Body = io.NopCloser(bytes.NewReader(body))
	broken := p.find(request)
	if broken == nil {
		p.gitea.ServeHTTP(writer, request)
		return
	}
	if broken.afterDoing {
		p.gitea.ServeHTTP(httptest.NewRecorder(), request)
	}
	writer.Header().Set("Content-Type", "application/json")
	writer.WriteHeader(http.StatusBadGateway)
	_, _ = io.WriteString(writer, `{"message":"broken by the test"}`)
}

func (p *proxy) find(request *http.Request) *breakage {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, one := range p.breakage {
		if one.matches(request) {
			return one
		}
	}
	return nil
}

// matches covers the repository's API and git's own requests.
func (b *breakage) matches(request *http.Request) bool {
	path := strings.TrimPrefix(request.URL.Path, "/api/v1/repos") + "/"
	own := "/" + string(b.repository)
	isOwn := strings.HasPrefix(path, own+"/") || strings.HasPrefix(path, own+".git/")
	return isOwn && request.Header.Get(setUpHeader) == "" && b.pattern.MatchString(request.Method+" "+request.URL.Path)
}

func (p *proxy) add(added *breakage) (remove func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.breakage = append(p.breakage, added)
	return func() {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		p.breakage = slices.DeleteFunc(p.breakage, func(one *breakage) bool { return one == added })
	}
}
