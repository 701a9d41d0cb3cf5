// Package bootrules holds the policies about user data and the nodes that read it, a file each.
package bootrules

import "github.com/plumbline-iac/plumbline/check"

// All returns the policies.
func All() []check.Policy {
	return []check.Policy{
		unresolvedOutput,
		userDataEncoding,
		userDataSize,
		userDataPlaceholder,
		userDataSyntax,
		userDataSecrets,
		userDataFit,
		nodeadmConfig,
		eksBootstrap,
		eksLaunchTemplate,
		eksNodeGroup,
		ecsBootstrap,
	}
}
