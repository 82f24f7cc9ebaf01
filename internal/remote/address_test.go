package remote

import (
	"strings"
	"testing"

	"twofold/internal/config"
	"twofold/internal/forge"
	"twofold/internal/proc"
)

func TestARemotesAddress(t *testing.T) {
	gitea := config.Forge{Kind: forge.Gitea, Host: "git.example.test"}
	for _, c := range []struct {
		urls     string
		settings config.Forge
		want     string
	}{
		{"https://github.com/acme/shop.git", config.Forge{}, "github https://github.com acme/shop"},
		{"https://me:secret@GitHub.com/acme/shop/", config.Forge{}, "github https://github.com acme/shop"},
		{"git@github.com:acme/shop.git", config.Forge{}, "github https://github.com acme/shop"},
		{"git@github.com-work:acme/shop", config.Forge{}, "github https://github.com acme/shop"},
		{"ssh://git@ssh.github.com:443/acme/shop.git", config.Forge{}, "github https://github.com acme/shop"},
		{"https://github.example.test/acme/shop", config.Forge{}, "github https://github.example.test acme/shop"},
		{"gh:acme/shop https://github.com/acme/shop", config.Forge{}, "github https://github.com acme/shop"},
		{"https://github.com/acme/shop /mirror/shop.git", config.Forge{}, "github https://github.com acme/shop"},
		{"https://github.com/acme/shop", gitea, "github https://github.com acme/shop"},
		{"ssh://git@git.example.test:2222/acme/shop.git", gitea, "gitea https://git.example.test acme/shop"},
		{"git@git.example.test:acme/shop.git", config.Forge{Kind: forge.Gitea, Host: "git.example.test:3000"}, "gitea https://git.example.test:3000 acme/shop"},
		{"https://git.example.test:8443/code/acme/shop.git", gitea, "gitea https://git.example.test:8443/code acme/shop"},
		{"http://127.0.0.1:3000/acme/shop.git", config.Forge{}, "gitea http://127.0.0.1:3000 acme/shop"},
		{"https://git.example.test/acme/shop", config.Forge{}, ""},
		{"/srv/acme/shop.git", config.Forge{}, ""},
		{"https://github.com/", config.Forge{}, ""},
	} {
		address, err := addressOf("origin", strings.Fields(c.urls), c.settings, true)
		got := strings.TrimSpace(string(address.Kind) + " " + address.Site + " " + string(address.Repository))
		if got != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%s: got %q, %v", c.urls, got, err)
		}
	}
}

func TestGiteasTokenGoesOnlyToANamedHostOrLoopback(t *testing.T) {
	t.Setenv(proc.GiteaToken, "dummy")
	remotes := Remotes{Settings: config.Forge{Kind: forge.Gitea, Host: "git.example.test"}}
	for site, may := range map[string]bool{
		"https://git.example.test": true, "http://localhost:3000": true, "http://[::1]:3000": true,
		"https://codeberg.org": false, "https://git.example.test.other.test": false, "http://127.0.0.1.other.test": false,
	} {
		address := forge.Address{Kind: forge.Gitea, Site: site}
		_, err := remotes.Forge(address)
		if header := remotes.Link("origin", address).Header; (err == nil) != may || (header != "") != may {
			t.Errorf("%s: the header is %q, and the client's error %v", site, header, err)
		}
	}
}
