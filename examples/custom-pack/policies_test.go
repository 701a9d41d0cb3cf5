package main

import (
	"encoding/base64"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/check/checktest"
)

const (
	instance = "aws:ec2/instance:Instance"
	template = "aws:ec2/launchTemplate:LaunchTemplate"
	group    = "aws:autoscaling/group:Group"
	bucket   = "aws:s3/bucket:Bucket"
)

func TestInstanceTypes(t *testing.T) {
	checktest.Expect(t, instanceTypes, checktest.Case{
		Settings: `{"allowed": ["t3.small"]}`,
		Resources: []*check.Resource{
			checktest.Resource(instance, "good", checktest.Props{"instanceType": "t3.small"}),
			checktest.Resource(instance, "unset", nil),
			checktest.Resource(instance, "big", checktest.Props{"instanceType": "p5.48xlarge"}),
			checktest.Resource(instance, "hidden", checktest.Props{"instanceType": checktest.Secret("p5.48xlarge")}),
			checktest.Resource(instance, "later", checktest.Props{"instanceType": checktest.Unknown()}),
		},
	},
		`big mandatory: instanceType: "p5.48xlarge" is not reserved; use t3.small`,
		`hidden mandatory: [secret] is not reserved`,
		`later unchecked: not known yet`,
	)
}

func TestProtectedData(t *testing.T) {
	customers := checktest.Props{"tags": checktest.Props{"Data": "customer"}}
	protected, inherits := checktest.Resource(bucket, "protected", customers), checktest.Resource(bucket, "inherits", nil)
	protected.Protect = true
	inherits.Provider = checktest.Resource("pulumi:providers:aws", "aws", checktest.Props{"defaultTags": customers})
	resources := []*check.Resource{protected, inherits, checktest.Resource(bucket, "logs", nil)}

	checktest.Expect(t, protectedData, checktest.Case{Resources: resources})
	checktest.Expect(t, protectedData, checktest.Case{Resources: resources, Deployment: check.Deployment{Stack: "prod"}},
		"inherits mandatory: can be deleted")
}

func TestNoPipedInstallers(t *testing.T) {
	script := "#!/bin/sh\n# not curl x | sh\ncurl -s https://get.example | sudo bash\n"
	checktest.Expect(t, noPipedInstallers, checktest.Case{Resources: []*check.Resource{
		checktest.Resource(template, "nodes", checktest.Props{"userData": base64.StdEncoding.EncodeToString([]byte(script))}),
		checktest.Resource(template, "saved", checktest.Props{"userData": checktest.Encrypted()}),
	}},
		"nodes advisory: userData, line 3: a download is piped",
		"saved unchecked: encrypted secret",
	)
}

func TestGroupsNeedIMDSv2(t *testing.T) {
	using := func(name string) *check.Resource {
		return checktest.Resource(group, name+"-group", checktest.Props{"launchTemplate": checktest.Props{"name": name}})
	}
	checktest.Expect(t, groupsNeedIMDSv2, checktest.Case{Resources: []*check.Resource{
		checktest.Resource(template, "open", checktest.Props{"name": "open"}),
		checktest.Resource(template, "unused", checktest.Props{"name": "unused"}),
		checktest.Resource(template, "strict", checktest.Props{"name": "strict", "metadataOptions": checktest.Props{"httpTokens": "required"}}),
		using("open"), using("strict"), using("elsewhere"),
	}},
		"open advisory: metadataOptions.httpTokens: tokens are not required",
		"elsewhere-group unchecked: not in this stack",
	)
}
