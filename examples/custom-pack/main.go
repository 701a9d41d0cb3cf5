// Command custom-pack is a policy pack with Plumbline's policies and four of an organisation's own.
package main

import "github.com/plumbline-iac/plumbline/policies"

func main() {
	all := append(policies.All(), instanceTypes, protectedData, noPipedInstallers, groupsNeedIMDSv2)
	policies.Serve(policies.Pack{Name: "acme", Version: "1.0.0", Policies: all})
}
