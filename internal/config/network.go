package config

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Host is a name, "*." and a name, or an IPv4 address, with or without a port.
type Host string

var hostPattern = regexp.MustCompile(`^(?:\*\.[a-z0-9_-]+\.)?[a-z0-9_-]+(?:\.[a-z0-9_-]+)*(?::([1-9]\d{0,4}))?$`)

// Name is the host without its port.
func (h Host) Name() string {
	name, _, _ := strings.Cut(string(h), ":")
	return name
}

func checkNetwork(hosts []Host) *problem {
	const maxPort = 65535
	for _, host := range hosts {
		match := hostPattern.FindStringSubmatch(string(host))
		if match != nil {
			if port, _ := strconv.Atoi(match[1]); port <= maxPort {
				continue
			}
		}
		return wrong("network", fmt.Sprintf("holds %q, which is no host", host),
			`write each with no scheme or path, as "registry.test", "*.registry.test" or "127.0.0.1:4873"`)
	}
	return nil
}
