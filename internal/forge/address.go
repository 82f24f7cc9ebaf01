package forge

import "net/url"

// Kind names a program that hosts pull requests.
type Kind string

// The kinds. Forgejo speaks as Gitea does.
const (
	GitHub Kind = "github"
	Gitea  Kind = "gitea"
)

// Address says where a repository is. It holds no secret, and is stored with a run.
type Address struct {
	Kind Kind `json:"kind"`
	// Site is the forge's own address, with no slash at its end: https://github.com.
	Site       string `json:"site"`
	Repository Path   `json:"repository"`
}

// Host is the site's, with its port.
func (a Address) Host() string {
	site, err := url.Parse(a.Site)
	if err != nil {
		return ""
	}
	return site.Host
}
