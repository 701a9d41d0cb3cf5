package compute_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/aws/compute"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

// In an example's inputs, TEXT, BASE64 and VERBATIM stand where user data of that form goes, IMAGE for a Windows AMI,
// REF for a reference to a template, and 7 for the size.
const (
	asg      = `{"desiredCapacity":7,"launchTemplate":REF,"mixedInstancesPolicy":{"launchTemplate":{"launchTemplateSpecification":REF,"overrides":[{"launchTemplateSpecification":REF}]}}}`
	instance = `{"userData":TEXT,"userDataBase64":BASE64,"ami":IMAGE,"launchTemplate":REF}`
	nodes    = `{"scalingConfig":{"desiredSize":7},"launchTemplate":REF}`
	fleet    = `"launchTemplateConfigs":[{"launchTemplateSpecification":REF},{"launchTemplateSpecification":REF}]`
)

var examples = map[string]struct {
	role   compute.Role
	inputs string
}{
	"aws:ec2/launchTemplate:LaunchTemplate":             {compute.LaunchTemplate, `{"userData":BASE64,"imageId":IMAGE}`},
	"aws-native:ec2:LaunchTemplate":                     {compute.LaunchTemplate, `{"launchTemplateData":{"userData":BASE64,"imageId":IMAGE}}`},
	"aws:ec2/launchConfiguration:LaunchConfiguration":   {compute.LaunchConfiguration, `{"userData":TEXT,"userDataBase64":BASE64,"imageId":IMAGE}`},
	"aws-native:autoscaling:LaunchConfiguration":        {compute.LaunchConfiguration, `{"userData":BASE64,"imageId":IMAGE}`},
	"aws:ec2/instance:Instance":                         {compute.Instance, instance},
	"aws:ec2/spotInstanceRequest:SpotInstanceRequest":   {compute.Instance, instance},
	"aws-native:ec2:Instance":                           {compute.Instance, `{"userData":BASE64,"imageId":IMAGE,"launchTemplate":REF}`},
	"aws:autoscaling/group:Group":                       {compute.AutoscalingGroup, asg},
	"aws-native:autoscaling:AutoScalingGroup":           {compute.AutoscalingGroup, asg},
	"aws:autoscaling/tag:Tag":                           {compute.GroupTag, `{}`},
	"aws:eks/nodeGroup:NodeGroup":                       {compute.NodeGroup, nodes},
	"aws-native:eks:Nodegroup":                          {compute.NodeGroup, nodes},
	"aws:eks/cluster:Cluster":                           {compute.Cluster, `{}`},
	"aws-native:eks:Cluster":                            {compute.Cluster, `{}`},
	"aws:ec2/fleet:Fleet":                               {compute.Fleet, `{` + fleet + `}`},
	"aws-native:ec2:Ec2Fleet":                           {compute.Fleet, `{` + fleet + `}`},
	"aws:ec2/spotFleetRequest:SpotFleetRequest":         {compute.Fleet, `{"launchSpecifications":[{"userData":TEXT,"ami":IMAGE}],` + fleet + `}`},
	"aws-native:ec2:SpotFleet":                          {compute.Fleet, `{"spotFleetRequestConfigData":{"launchSpecifications":[{"userData":BASE64,"imageId":IMAGE}],` + fleet + `}}`},
	"aws:batch/computeEnvironment:ComputeEnvironment":   {compute.Batch, `{"computeResources":{"launchTemplate":REF}}`},
	"aws-native:batch:ComputeEnvironment":               {compute.Batch, `{"computeResources":{"launchTemplate":{"launchTemplateId":"lt-1","overrides":[REF]}}}`},
	"aws:ecs/service:Service":                           {0, `{"desiredCount":7}`},
	"aws-native:ecs:Service":                            {0, `{"desiredCount":7}`},
	"aws:imagebuilder/imageRecipe:ImageRecipe":          {0, `{"userDataBase64":BASE64,"parentImage":IMAGE}`},
	"aws-native:imagebuilder:ImageRecipe":               {0, `{"additionalInstanceConfiguration":{"userDataOverride":BASE64}}`},
	"kubernetes:karpenter.k8s.aws/v1:EC2NodeClass":      {compute.NodeClass, `{"spec":{"userData":VERBATIM}}`},
	"kubernetes:karpenter.k8s.aws/v1beta1:EC2NodeClass": {compute.NodeClass, `{"spec":{"userData":VERBATIM}}`},
	"aws:lightsail/instance:Instance":                   {compute.Lightsail, `{"userData":VERBATIM}`},
	"aws-native:lightsail:Instance":                     {compute.Lightsail, `{"userData":VERBATIM}`},
	"cloudinit:index/config:Config":                     {compute.CloudInitConfig, `{"parts":[{"content":VERBATIM},{"content":VERBATIM}]}`},
}

func inputsOf(t *testing.T, example string) property.Map {
	t.Helper()
	text := strings.NewReplacer("TEXT", `"#!text"`, "BASE64", `"IyFiYXNlNjQ="`, "VERBATIM", `"#!verbatim"`,
		"IMAGE", `"resolve:ssm:/aws/service/ami-windows-latest/a"`, "REF", `{"launchTemplateId":"lt-1"}`).Replace(example)
	var inputs map[string]any
	if err := json.Unmarshal([]byte(text), &inputs); err != nil {
		t.Fatal(err)
	}
	return resource.FromResourcePropertyMap(resource.NewPropertyMapFromMap(inputs))
}

func TestEachRowHasAnExample(t *testing.T) {
	for _, token := range compute.Tokens() {
		if _, found := examples[token]; !found {
			t.Errorf("%s has none", token)
		}
	}
}

func TestEachExampleIsRead(t *testing.T) {
	forms := map[compute.Takes]string{compute.Text: "#!text", compute.Base64: "#!base64", compute.ProbablyBase64: "#!base64", compute.Verbatim: "#!verbatim"}
	for token, example := range examples {
		t.Run(token, func(t *testing.T) {
			count := func(word string) int { return strings.Count(example.inputs, word) }
			row, subject := compute.Of(token), &check.Resource{URN: "subject", Type: token, Inputs: inputsOf(t, example.inputs)}
			if row.Role != example.role {
				t.Errorf("its role is %d", row.Role)
			}
			documents := boot.Of(subject)
			if len(documents) != count("TEXT")+count("BASE64")+count("VERBATIM") {
				t.Errorf("it has %d documents", len(documents))
			}
			for _, d := range documents {
				if d.Text != forms[d.Takes] || (d.Reader.Family == boot.Windows) != (count("IMAGE") > 0) {
					t.Errorf("%s holds %q for %v", d.Node.Path(), d.Text, d.Reader)
				}
			}
			if sized := prop.Root(subject.Inputs).Select(row.Size)[0].Str() == "7"; sized != (count(":7") > 0) {
				t.Errorf("its size is at %q", row.Size)
			}
			// With no template in the stack, each reference is a use of its own.
			linked, uses := groups.Link([]*check.Resource{subject}), 0
			for _, group := range slices.Concat(linked.Groups, linked.Others) {
				uses += len(group.Uses)
			}
			if uses != count("REF")+count("lt-1") {
				t.Errorf("it has %d references", uses)
			}
		})
	}
}
