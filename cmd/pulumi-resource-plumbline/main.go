// Command pulumi-resource-plumbline is the plugin that gives Plumbline's builders to programs in any language.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/plumbline-iac/plumbline/internal/engine/analyzer"
	"github.com/plumbline-iac/plumbline/internal/engine/provider"
)

// version matches PulumiPolicy.yaml. Release builds set it.
var version = "0.1.0"

func main() {
	engineAddress, launched := analyzer.EngineAddress(os.Args[1:])
	if !launched {
		fmt.Fprintf(os.Stderr, "This is Plumbline's provider, version %s, which Pulumi starts. Install it with `pulumi plugin install`.\n", version)
		os.Exit(2)
	}
	if err := provider.Serve(context.Background(), version, engineAddress, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}
