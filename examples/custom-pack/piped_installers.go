package main

import (
	"regexp"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/policies"
)

var pipedInstaller = regexp.MustCompile(`(?m)^[^#\n]*\b(curl|wget)\b[^|\n]*\|\s*(sudo\s+)?(ba)?sh\b`)

// noPipedInstallers reads decoded user data, and also runs in `custom-pack check FILE`.
var noPipedInstallers = check.Policy{
	Name:           "no-piped-installers",
	Description:    "User data must not pipe a download into a shell.",
	Severity:       check.Medium,
	ChecksUserData: true,
	Checks: check.Checks{Resource: func(pass *check.Pass, resource *check.Resource) {
		for _, data := range policies.UserDataOf(pass, resource) {
			for _, part := range data.Parts {
				for _, match := range pipedInstaller.FindAllStringSubmatchIndex(part.Body, -1) {
					// A scan of lines proves nothing, so the finding is likely.
					pass.Report(part.At(match[2], check.Finding{
						Rule: "piped-installer", Likely: true,
						Fault: "a download is piped into a shell", Fix: "install a package, or verify a checksum first",
					}))
				}
			}
		}
	}},
}
