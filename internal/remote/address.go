package remote

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"

	"twofold/internal/config"
	"twofold/internal/fault"
	"twofold/internal/forge"
)

const configCure = "in ~/.config/twofold/config.toml, under [forge], "

// location is a remote's URL, less any user and password.
type location struct {
	// scheme is http or https, or empty where the URL is not the forge's own: ssh, or a folder.
	scheme string
	// host is empty for a folder.
	host string
	// prefix is the path of a forge that is not at its host's root.
	prefix     string
	repository forge.Path
}

var scpLike = regexp.MustCompile(`^(?:[^/@]+@)?([^/:]+):(.*)$`)

func locate(address string) (at location) {
	path := address
	parsed, err := url.Parse(address)
	scp := scpLike.FindStringSubmatch(address)
	switch {
	case strings.Contains(address, "://") && err != nil:
		return at
	case strings.Contains(address, "://") && (parsed.Scheme == "http" || parsed.Scheme == "https"):
		at = location{scheme: parsed.Scheme, host: parsed.Host}
		path = parsed.Path
	case strings.Contains(address, "://"):
		at.host = parsed.Hostname() // An ssh port is not the site's.
		path = parsed.Path
	case scp != nil:
		at.host = scp[1]
		path = scp[2]
	}
	at.host = strings.ToLower(at.host)
	parts := strings.Split(strings.TrimSuffix(strings.Trim(path, "/"), ".git"), "/")
	if len(parts) < 2 {
		return at
	}
	at.repository = forge.Path(strings.Join(parts[len(parts)-2:], "/"))
	if at.scheme != "" && len(parts) > 2 {
		at.prefix = "/" + strings.Join(parts[:len(parts)-2], "/")
	}
	return at
}

func hostname(host string) string { return (&url.URL{Host: host}).Hostname() }

func isLoopback(host string) bool {
	name := hostname(host)
	return name == "localhost" || net.ParseIP(name).IsLoopback()
}

// isNamed says that the user's settings name the host. One with no port stands for any.
func isNamed(host string, settings config.Forge) bool {
	return host != "" && (settings.Host == host || settings.Host == hostname(host))
}

// toldKind is empty where the host's name does not tell.
func toldKind(host string) forge.Kind {
	name := hostname(host)
	first, _, _ := strings.Cut(name, ".")
	switch {
	case first == "github", name == "ssh.github.com", strings.HasSuffix(name, ".ghe.com"):
		return forge.GitHub
	case first == "gitea", first == "forgejo", name == "codeberg.org":
		return forge.Gitea
	}
	return ""
}

// addressOf reads a remote's URLs, the one that is written first. hasToken says that GITEA_TOKEN is set.
func addressOf(remote string, urls []string, settings config.Forge, hasToken bool) (forge.Address, error) {
	var unknown location
	for _, address := range urls {
		at := locate(address)
		kind := toldKind(at.host)
		if isNamed(at.host, settings) {
			kind = cmp.Or(settings.Kind, kind, forge.Gitea)
		}
		if kind != "" && at.repository != "" {
			return at.on(kind), nil
		}
		if unknown.host == "" || at.scheme != "" {
			unknown = at
		}
	}
	kind := settings.Kind
	if kind == "" && hasToken && isLoopback(unknown.host) {
		kind = forge.Gitea
	}
	if unknown.scheme == "" && kind != "" {
		// An alias in ~/.ssh/config, or a folder, is no site's name.
		unknown.host = cmp.Or(settings.Host, unknown.host)
	}
	if unknown.host == "" && kind == forge.GitHub {
		unknown.host = "github.com"
	}
	if kind == "" || unknown.host == "" || unknown.repository == "" {
		return forge.Address{}, fault.New(fault.Config, fmt.Sprintf("the remote %s is on no forge that Twofold knows by its address", remote),
			configCure+`set kind = "github" or "gitea", and its host; or use --deliver branch, and push that yourself`)
	}
	return unknown.on(kind), nil
}

// gitHubAlias is github.com's other ssh host, or a name for it in ~/.ssh/config such as github.com-work.
var gitHubAlias = regexp.MustCompile(`^(ssh\.github\.com|www\.github\.com|github(\.com)?([-_][\w-]*)?)$`)

func (at location) on(kind forge.Kind) forge.Address {
	if kind == forge.GitHub && gitHubAlias.MatchString(at.host) {
		at.host = "github.com"
	}
	scheme := "https"
	if isLoopback(at.host) {
		scheme = "http"
	}
	return forge.Address{Kind: kind, Site: cmp.Or(at.scheme, scheme) + "://" + at.host + at.prefix, Repository: at.repository}
}
