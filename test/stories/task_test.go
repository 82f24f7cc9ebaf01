package stories

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["withgo"] = withGo }

// withgo puts the Go toolchain on the script's PATH, offline, with the build cache that is already warm.
func withGo(ts *testscript.TestScript, _ bool, _ []string) {
	output, err := exec.Command("go", "env", "GOROOT", "GOCACHE").Output()
	ts.Check(err)
	root, cache, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	bin := filepath.Join(ts.Getenv("WORK"), "go-bin")
	ts.Check(os.Mkdir(bin, 0o777))
	ts.Check(os.Symlink(filepath.Join(root, "bin", "go"), filepath.Join(bin, "go")))
	ts.Setenv("PATH", ts.Getenv("PATH")+string(filepath.ListSeparator)+bin)
	ts.Setenv("GOCACHE", cache)
	ts.Setenv("GOPROXY", "off")
	ts.Setenv("GOTOOLCHAIN", "local")
}
