package git

import (
	"twofold/internal/proc"
	"twofold/internal/safefile"
)

// scratchDir makes a temporary directory that goes even if Twofold is killed.
func scratchDir() (path string, remove func(), err error) {
	path, removeNow, err := safefile.TempDir("twofold-index-")
	if err != nil {
		return "", nil, err
	}
	forget := proc.RemoveOnDeath(path)
	return path, func() {
		removeNow()
		forget()
	}, nil
}
