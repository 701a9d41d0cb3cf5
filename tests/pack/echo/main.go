// Command echo is a pack whose findings say what its checks were given.
package main

import (
	"fmt"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/policies"
)

func echo(pass *check.Pass, r *check.Resource, kind string) {
	if d := pass.Deployment; r.Type == "aws:ec2/vpc:Vpc" {
		pass.Report(check.Finding{URN: r.URN, Fault: fmt.Sprintf("%s %s/%s preview=%t protect=%t parent=%s unreadable=%t",
			kind, d.Project, d.Stack, d.Preview, r.Protect, r.Parent, r.Input("cidrBlock").Unknown())})
	}
}

func main() {
	policies.Serve(check.Pack{Name: "echo", Version: "1.0.0", Policies: []check.Policy{{Name: "echo", Description: "Echoes.", Checks: check.Checks{
		Resource: func(pass *check.Pass, r *check.Resource) { echo(pass, r, "resource") },
		Stack: func(pass *check.Pass, stack *check.Stack) {
			for _, r := range stack.Resources {
				echo(pass, r, "stack")
			}
		},
	}}}})
}
