package main

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// fields is an object as it is in a state file.
type fields = map[string]any

// kind makes the inputs of one type of resource. Resources come in sets, each
// with one launch template that the set's groups use.
type kind struct {
	token  tokens.Type
	name   string
	inputs func(set int) fields
}

var (
	template = kind{"aws:ec2/launchTemplate:LaunchTemplate", "template", func(set int) fields {
		return fields{
			"instanceType": "m6i.large", "userData": userData(set), "tags": tags(),
			"metadataOptions":   fields{"httpTokens": "required", "httpPutResponseHopLimit": 2},
			"tagSpecifications": []fields{{"resourceType": "instance", "tags": tags()}, {"resourceType": "volume", "tags": tags()}},
		}
	}}
	group = kind{"aws:autoscaling/group:Group", "group", func(set int) fields {
		return fields{"minSize": 1, "maxSize": 4, "launchTemplate": templateOf(set), "tags": []fields{
			{"key": "Env", "value": "prod", "propagateAtLaunch": true}, {"key": "Owner", "value": "payments", "propagateAtLaunch": true},
		}}
	}}
	nodeGroup = kind{"aws:eks/nodeGroup:NodeGroup", "nodes", func(set int) fields {
		return fields{
			"clusterName": "main", "nodeRoleArn": "arn:aws:iam::123456789012:role/nodes", "amiType": "AL2023_x86_64_STANDARD",
			"subnetIds": []string{"subnet-1", "subnet-2"}, "launchTemplate": templateOf(set), "tags": tags(),
			"scalingConfig": fields{"minSize": 1, "desiredSize": 2, "maxSize": 4},
		}
	}}

	// fleet loads the stack-wide checks.
	fleet = []kind{template, group, nodeGroup}

	// mixed has ten kinds, so a tenth of its resources are launch templates.
	mixed = []kind{
		template, group, nodeGroup,
		fixed("aws:ec2/subnet:Subnet", "subnet", fields{"vpcId": "vpc-1", "cidrBlock": "10.0.0.0/24", "tags": tags()}),
		fixed("aws:ec2/securityGroup:SecurityGroup", "firewall", fields{"vpcId": "vpc-1", "tags": tags(), "ingress": []fields{
			{"protocol": "tcp", "fromPort": 443, "toPort": 443, "cidrBlocks": []string{"10.0.0.0/8"}},
		}}),
		fixed("aws:ec2/instance:Instance", "instance", fields{"ami": "ami-0123456789abcdef0", "instanceType": "t3.micro", "tags": tags()}),
		fixed("aws:iam/role:Role", "role", fields{"tags": tags(), "assumeRolePolicy": trustPolicy}),
		fixed("aws:iam/rolePolicyAttachment:RolePolicyAttachment", "attachment",
			fields{"role": "nodes", "policyArn": "arn:aws:iam::aws:policy/AmazonEKSWorkerNodePolicy"}),
		fixed("aws:s3/bucketV2:BucketV2", "bucket", fields{"forceDestroy": false, "tags": tags()}),
		fixed("aws:ssm/parameter:Parameter", "parameter", fields{"type": "String", "value": "enabled", "tags": tags()}),
	}
)

const trustPolicy = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"sts:AssumeRole","Principal":{"Service":"ec2.amazonaws.com"}}]}`

func fixed(token tokens.Type, name string, inputs fields) kind {
	return kind{token, name, func(int) fields { return maps.Clone(inputs) }}
}

func tags() fields { return fields{"Env": "prod", "Owner": "payments"} }

func (k kind) nameIn(set int) string { return fmt.Sprintf("%s-%d", k.name, set) }

func templateOf(set int) fields { return fields{"id": "id-" + template.nameIn(set), "version": "1"} }

// userData is a 2 KB script in a MIME part. No two are equal, so a cache cannot help.
func userData(set int) string {
	var script strings.Builder
	script.WriteString("#!/bin/bash\nset -euo pipefail\n")
	for step := 0; script.Len() < 2048; step++ {
		fmt.Fprintf(&script, `if [ ! -d "/srv/app-%d/%d" ]; then
  mkdir -p "/srv/app-%[1]d/%[2]d"
  echo "ready on $(hostname) at ${SECONDS}s" | tee -a /var/log/app-%[1]d.log
fi
`, set, step)
	}
	return base64.StdEncoding.EncodeToString([]byte("MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"PART\"\n\n" +
		"--PART\nContent-Type: text/x-shellscript\n\n" + script.String() + "\n--PART--\n"))
}

func urnOf(token tokens.Type, name string) resource.URN {
	return resource.NewURN("dev", "bench", "", token, name)
}

var (
	root     = apitype.ResourceV3{URN: urnOf(resource.RootStackType, "bench-dev"), Type: resource.RootStackType}
	provider = apitype.ResourceV3{
		URN: urnOf("pulumi:providers:aws", "default"), Type: "pulumi:providers:aws", Custom: true, ID: "1",
		Inputs: fields{"region": "us-east-1", "version": "6.83.4"}, Outputs: fields{"region": "us-east-1", "version": "6.83.4"},
	}
)

func (k kind) deployed(set int) apitype.ResourceV3 {
	name := k.nameIn(set)
	r := apitype.ResourceV3{
		URN: urnOf(k.token, name), Type: k.token, Custom: true, ID: resource.ID("id-" + name),
		Parent: root.URN, Provider: string(provider.URN) + "::1", Inputs: k.inputs(set), Outputs: k.inputs(set),
	}
	r.Outputs["arn"] = "arn:aws:service:us-east-1:123456789012:" + name
	if own, isMap := r.Inputs["tags"].(fields); isMap {
		r.Outputs["tagsAll"] = own
	}
	if k.token == template.token {
		r.Outputs["latestVersion"], r.Outputs["defaultVersion"] = 1, 1
	}
	if _, linked := r.Inputs["launchTemplate"]; linked {
		r.Dependencies = []resource.URN{urnOf(template.token, template.nameIn(set))}
		r.PropertyDependencies = map[resource.PropertyKey][]resource.URN{"launchTemplate": r.Dependencies}
	}
	return r
}

// export writes a stack of so many resources, indented as `pulumi stack export`
// does it. It holds one resource at a time, to keep this process small.
func (b bench) export(kinds []kind, resources int) (path string) {
	return b.exportAs(filepath.Join(b.t.TempDir(), "stack.json"), "dev", kinds, resources)
}

func (b bench) exportAs(path, stack string, kinds []kind, resources int) string {
	file, err := os.Create(path)
	b.check(err)
	out := bufio.NewWriter(file)
	write := func(separator string, r apitype.ResourceV3) {
		text, err := json.MarshalIndent(r, strings.Repeat(" ", 12), "    ")
		b.check(err)
		fmt.Fprintf(out, "%s\n%s", separator, strings.ReplaceAll(string(text), "urn:pulumi:dev::", "urn:pulumi:"+stack+"::"))
	}
	write(`{"version": 3, "deployment": {"manifest": {"time": "2026-01-01T00:00:00Z", "magic": "", "version": ""}, "resources": [`, root)
	write(",", provider)
	for i := range resources {
		write(",", kinds[i%len(kinds)].deployed(i/len(kinds)))
	}
	fmt.Fprintln(out, "]}}")
	b.check(out.Flush())
	b.check(file.Close())
	return path
}
