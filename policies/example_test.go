package policies_test

import (
	"fmt"

	"github.com/plumbline-iac/plumbline/policies"
)

func ExampleServe() {
	noIAMUsers := policies.Policy{
		Name:        "no-iam-users",
		Description: "People sign in through SSO.",
		Level:       policies.Mandatory,
		Checks: policies.Checks{Resource: func(pass *policies.Pass, resource *policies.Resource) {
			if resource.Type == "aws:iam/user:User" {
				pass.Report(policies.Finding{Fault: "it is an IAM user", Fix: "use a role"})
			}
		}},
	}
	policies.Serve(policies.Pack{Name: "acme", Version: "1.0.0", Policies: append(policies.All(), noIAMUsers)})
}

func ExampleAll() {
	for _, policy := range policies.All()[:2] {
		fmt.Println(policy.Name, policy.Level)
	}
	// Output:
	// auto-tag remediate
	// tag-shape mandatory
}
