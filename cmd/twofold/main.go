// Twofold turns a task into a merged change that two rival models have signed off.
package main

import (
	"os"

	"twofold/internal/cli"
)

func main() { os.Exit(cli.Main()) }
