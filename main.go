// Command plumbline is a Pulumi policy pack when the engine starts it, and a command line when a person does.
package main

import (
	"runtime/debug"
	"strings"

	"github.com/plumbline-iac/plumbline/policies"
)

// version is set by release builds.
var version string

// sourceVersion matches PulumiPolicy.yaml.
const sourceVersion = "0.1.0"

func main() {
	policies.Serve(policies.Pack{
		Name:        "plumbline",
		Version:     currentVersion(),
		Description: "Stops bad AWS tags and broken user data before they deploy.",
		Policies:    policies.All(),
	})
}

func currentVersion() string {
	if version != "" {
		return version
	}
	// Only `go install` of a release records a sum; a build in a checkout has a version that Pulumi Cloud refuses.
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Sum != "" {
		return strings.TrimPrefix(build.Main.Version, "v")
	}
	return sourceVersion
}
