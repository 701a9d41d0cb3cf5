package examples

import (
	"encoding/base64"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"go.yaml.in/yaml/v3"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func equal[V any](t *testing.T, what string, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func only(t *testing.T, state rig.State, token string) apitype.ResourceV3 {
	t.Helper()
	found := state.OfType(token)
	if len(found) != 1 {
		t.Fatalf("got %d resources of type %s, want 1", len(found), token)
	}
	return found[0]
}

const templateType = "aws:ec2/launchTemplate:LaunchTemplate"

func checkUserData(t *testing.T, template apitype.ResourceV3, source apitype.ResourceV3, lines ...string) {
	t.Helper()
	data, err := base64.StdEncoding.DecodeString(rig.Decode[string](t, template.Inputs["userData"]))
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range lines {
		if !strings.Contains(string(data), line) {
			t.Errorf("the user data lacks %q:\n%s", line, data)
		}
	}
	if dependencies := template.PropertyDependencies["userData"]; !slices.Contains(dependencies, source.URN) {
		t.Errorf("the user data depends on %v, want %s among them", dependencies, source.URN)
	}
}

func TestEKS(t *testing.T) {
	t.Parallel()
	pack := rig.Pack(`{"required-tags": {"keys": ["Owner", "Env"]}}`)
	stack := rig.New(t).Project("examples/eks-al2023")
	preview := stack.Preview(pack).MustBeClean()
	first := stack.Up(pack).MustBeClean()
	for _, policy := range []string{"user-data-encoding", "user-data-size", "user-data-syntax", "nodeadm-config"} {
		equal(t, policy+" on the first preview", preview.Verdict("node-template", policy), rig.NotApplicable)
		equal(t, policy+" on the first update", first.Verdict("node-template", policy), rig.Passed)
	}
	stack.Up(pack).MustBeClean().MustChangeNothing()

	state := stack.Export()
	cluster, template, nodes := only(t, state, "aws:eks/cluster:Cluster"), only(t, state, templateType), only(t, state, "aws:eks/nodeGroup:NodeGroup")
	checkUserData(t, template, cluster,
		fmt.Sprint(cluster.Outputs["name"]),
		fmt.Sprintf("apiServerEndpoint: %q", cluster.Outputs["endpoint"]),
		rig.Decode[struct{ Data string }](t, cluster.Outputs["certificateAuthority"]).Data,
		`cidr: "172.20.0.0/16"`)
	equal(t, "template version", rig.Decode[struct{ Version string }](t, nodes.Inputs["launchTemplate"]).Version, "1")
	equal(t, "ignored", nodes.IgnoreChanges, []string{"scalingConfig.desiredSize"})

	tags := map[string]string{"Owner": "payments", "Env": "dev"}
	launched := map[string]map[string]string{}
	for _, specification := range rig.Decode[[]struct {
		ResourceType string
		Tags         map[string]string
	}](t, template.Inputs["tagSpecifications"]) {
		launched[specification.ResourceType] = specification.Tags
	}
	equal(t, "tags at launch", launched, map[string]map[string]string{"instance": tags, "volume": tags, "network-interface": tags})
	profile := only(t, state, "aws:eks/fargateProfile:FargateProfile")
	equal(t, "Fargate profile's tags", rig.Decode[map[string]string](t, profile.Inputs["tags"]), tags)

	group := rig.Decode[[]struct{ AutoscalingGroups []struct{ Name string } }](t, nodes.Outputs["resources"])[0].AutoscalingGroups[0].Name
	onGroup := map[string]string{}
	for _, resource := range state.OfType("aws:autoscaling/tag:Tag") {
		equal(t, "tagged group", resource.Inputs["autoscalingGroupName"], any(group))
		tag := rig.Decode[rig.GroupTag](t, resource.Inputs["tag"])
		onGroup[tag.Key] = tag.Value
	}
	equal(t, "tags on EKS's group", onGroup, tags)
}

func TestSelfManagedGroup(t *testing.T) {
	t.Parallel()
	const key = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5 it's: #mine"
	pack := rig.Pack(`{"required-tags": {"keys": ["Owner"]}}`)
	stack := rig.New(t).Project("examples/self-managed-group")
	stack.SetConfig("sshPublicKey", key)
	stack.SetConfig("allowedCidr", "203.0.113.7/32")
	stack.Preview(pack).MustBeClean()
	stack.Up(pack).MustBeClean()
	stack.Preview(pack).MustBeClean().MustChangeNothing()

	state := stack.Export()
	vpc := state.Resource("vpc")
	checkUserData(t, only(t, state, templateType), vpc,
		"#cloud-config\n", `- "`+key+`"`, fmt.Sprintf("echo 'Bastion for %s (10.0.0.0/16)'", vpc.ID))
	equal(t, "group's tags", rig.Decode[[]rig.GroupTag](t, state.Resource("bastions").Inputs["tags"]),
		[]rig.GroupTag{{Key: "Owner", Value: "platform", PropagateAtLaunch: true}})
}

func TestMachineList(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Project("examples/machine-list")
	stack.Preview(rig.Pack("")).MustBeClean()
	document := rig.Decode[string](t, stack.Up(rig.Pack("")).MustBeClean().Outputs["machines"].Value)

	var list struct {
		Kind  string
		Items []struct {
			Kind     string
			Metadata struct {
				Name   string
				Labels struct{ Set string }
			}
			Spec map[string]struct {
				Value struct{ Public, Private struct{ Address string } }
			}
		}
	}
	if err := yaml.Unmarshal([]byte(document), &list); err != nil {
		t.Fatal(err)
	}
	equal(t, "kind", list.Kind, "List")
	var got, want [][]any
	for _, item := range list.Items {
		host := item.Spec["providerSpec"].Value
		got = append(got, []any{item.Kind, item.Metadata.Labels.Set, item.Metadata.Name, host.Public.Address, host.Private.Address})
	}
	state := stack.Export()
	for i, role := range []string{"master", "worker", "worker"} {
		instance := state.Resource(fmt.Sprintf("%s-%d", role, i))
		want = append(want, []any{"Machine", role, string(instance.ID), instance.Outputs["publicIp"], instance.Outputs["privateIp"]})
	}
	equal(t, "machines", got, want)
}

func TestIngressIPs(t *testing.T) {
	t.Parallel()
	env := rig.New(t)
	env.UsePlugin(rig.Build(t, "tests/examples/pulumi-resource-kubernetes"))
	stack := env.Project("examples/ingress-ips")
	stack.Preview().MustSucceed()
	for range 2 {
		equal(t, "IPs", rig.Decode[[]string](t, stack.Up().MustSucceed().Outputs["ingressIPs"].Value), []string{"192.0.2.2", "192.0.2.1"})
	}
}
