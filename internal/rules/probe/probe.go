// Package probe runs the policies on one piece of user data, by putting it in the smallest stack that would use it.
package probe

import (
	"encoding/base64"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// Family is an AMI family of EKS.
type Family string

// The families.
const (
	Unknown      Family = ""
	AL2023       Family = "al2023"
	AL2          Family = "al2"
	Bottlerocket Family = "bottlerocket"
	Windows      Family = "windows"
)

var amiTypes = map[Family]string{
	AL2023: "AL2023_x86_64_STANDARD", AL2: "AL2_x86_64", Bottlerocket: "BOTTLEROCKET_x86_64", Windows: "WINDOWS_CORE_2022_x86_64",
}

// imagePaths name a family as the public parameters of AWS do.
var imagePaths = map[Family]string{
	AL2023: "eks/amazon-linux-2023/", AL2: "eks/amazon-linux-2/", Bottlerocket: "bottlerocket/", Windows: "ami-windows-latest/",
}

// Target is what will read the user data. With the zero Target that is not known, and only what holds for any reader is
// reported.
type Target struct {
	Family Family
	// Merged is set for a managed node group whose template names no image, to which EKS adds its own bootstrap.
	Merged bool
}

const (
	templateType  = "aws:ec2/launchTemplate:LaunchTemplate"
	nodeGroupType = "aws:eks/nodeGroup:NodeGroup"
)

// UserData checks data as EC2 would store it, not in base64. Of the policies it runs those about user data.
func UserData(policies []check.Policy, data []byte, secret bool, target Target) check.Result {
	policies = slices.DeleteFunc(slices.Clone(policies), func(policy check.Policy) bool {
		return !harness.ChecksUserData(policy)
	})
	runner, err := harness.NewRunner(policies, nil)
	if err != nil {
		return check.Result{Unchecked: []check.Unchecked{{Reason: err.Error()}}}
	}
	inputs := map[string]property.Value{"userData": property.New(base64.StdEncoding.EncodeToString(data)).WithSecret(secret)}
	switch {
	case target == Target{}:
		inputs["imageId"] = property.New(property.Computed)
	case !target.Merged:
		inputs["imageId"] = property.New("resolve:ssm:/aws/service/" + imagePaths[target.Family])
	}
	template := resource(templateType, "template", inputs)
	result := runner.Resource(check.Deployment{}, template)
	// The stand-in image is no value of the user's.
	result.Unchecked = slices.DeleteFunc(result.Unchecked, func(u check.Unchecked) bool { return u.Path == "imageId" })
	if target == (Target{}) {
		return result
	}
	group := resource(nodeGroupType, "nodes", map[string]property.Value{
		"launchTemplate": property.New(map[string]property.Value{"id": property.New(property.Computed)}),
		"amiType":        property.New(amiTypes[target.Family]),
	})
	group.PropertyDependencies = map[string][]string{"launchTemplate": {template.URN}}
	result.Add(runner.Stack(check.Deployment{}, []*check.Resource{template, group}))
	return result
}

func resource(typ, name string, inputs map[string]property.Value) *check.Resource {
	return &check.Resource{URN: "urn:pulumi:check::check::" + typ + "::" + name, Type: typ, Name: name, Inputs: property.NewMap(inputs)}
}
