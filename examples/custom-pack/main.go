// Command custom-pack is a policy pack with Plumbline's policies and one of an organisation's own.
package main

import "github.com/plumbline-iac/plumbline/policies"

func main() {
	policies.Serve(policies.Pack{Name: "acme", Version: "1.0.0", Policies: append(policies.All(), instanceTypes)})
}
