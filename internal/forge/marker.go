package forge

import (
	"regexp"
	"strings"
)

// Marker is how Twofold knows what it has posted, whichever login it used. It has letters, digits and . _ : - only.
type Marker string

// A quotation of a comment has "> " before its marker, and so is not taken for Twofold's.
var leadingMarker = regexp.MustCompile(`\A<!-- twofold:([\w.:-]+) -->`)

// On puts the marker at the start of a body, where no reader sees it.
func (m Marker) On(body string) string { return "<!-- twofold:" + string(m) + " -->\n" + body }

// MarkerOf is empty for a body that Twofold did not write.
func MarkerOf(body string) Marker {
	found := leadingMarker.FindStringSubmatch(strings.TrimSpace(body))
	if found == nil {
		return ""
	}
	return Marker(found[1])
}
