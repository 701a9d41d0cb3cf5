// Command plumbline is a Pulumi policy pack when the engine starts it, and a command line when a person does.
package main

import "github.com/plumbline-iac/plumbline/policies"

// version is set by release builds. The default matches PulumiPolicy.yaml.
var version = "0.1.0"

func main() {
	policies.Serve(policies.Pack{
		Name:        "plumbline",
		Version:     version,
		Description: "Stops bad AWS tags and broken user data before they deploy.",
		Policies:    policies.All(),
	})
}
