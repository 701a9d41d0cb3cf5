// Command jq is gojq under the name that the guide's commands use, so that their test needs only Go.
package main

import (
	"os"

	"github.com/itchyny/gojq/cli"
)

func main() { os.Exit(cli.Run()) }
