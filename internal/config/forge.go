package config

import (
	"fmt"
	"net/url"
	"slices"

	"twofold/internal/forge"
)

// Delivery is what becomes of a task that has passed.
type Delivery string

// The deliveries.
const (
	DeliverMerge  Delivery = "merge"
	DeliverBranch Delivery = "branch"
	DeliverPR     Delivery = "pr"
	// DeliverPRUnasked is "pr" in a repository's file alone. A clone may not have anything pushed, so it counts as a branch.
	DeliverPRUnasked Delivery = "pr-unasked"
)

// Deliveries lists those that a user can name.
var Deliveries = []Delivery{DeliverMerge, DeliverBranch, DeliverPR}

// Forge says what a remote's address does not.
type Forge struct {
	Kind forge.Kind `toml:"kind" json:"kind,omitempty"`
	// Host may have a port. GITEA_TOKEN goes only there, or to loopback.
	Host string `toml:"host" json:"host,omitempty"`
}

func checkDelivery(delivery Delivery) *problem {
	if delivery != "" && delivery != DeliverPRUnasked && !slices.Contains(Deliveries, delivery) {
		return wrong("deliver", fmt.Sprintf("is %q", delivery), `give "merge", "branch" or "pr"`)
	}
	return nil
}

func (f Forge) check() *problem {
	address, err := url.Parse("//" + f.Host)
	switch {
	case f.Kind != "" && f.Kind != forge.GitHub && f.Kind != forge.Gitea:
		return wrong("forge.kind", fmt.Sprintf("is %q", f.Kind), `give "github", or "gitea", which is right for Forgejo too`)
	case err != nil || address.Host != f.Host:
		return wrong("forge.host", fmt.Sprintf("is %q", f.Host), "give the host's name alone, with any port: no scheme and no path")
	}
	return nil
}
