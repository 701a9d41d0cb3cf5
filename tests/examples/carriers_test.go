package examples

import (
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func TestKarpenter(t *testing.T) {
	t.Parallel()
	pack := rig.Pack(`{"required-tags": {"keys": ["Owner"]}}`)
	env := rig.New(t)
	env.UsePlugin(rig.Build(t, "tests/examples/pulumi-resource-kubernetes"))
	stack := env.Project("examples/karpenter")
	stack.SetConfig("clusterName", "shop")
	stack.SetConfig("nodeRole", "KarpenterNodeRole-shop")
	stack.Preview(pack).MustBeClean()
	first := stack.Up(pack).MustBeClean()
	for _, policy := range []string{"user-data-encoding", "nodeadm-config", "required-tags"} {
		equal(t, policy, first.Verdict("nodes", policy), rig.Passed)
	}
	stack.Preview(pack).MustBeClean().MustChangeNothing()

	state := stack.Export()
	spec := rig.Decode[struct {
		UserData            string
		Tags                map[string]string
		SubnetSelectorTerms []struct{ Tags map[string]string }
	}](t, only(t, state, "kubernetes:karpenter.k8s.aws/v1:EC2NodeClass").Inputs["spec"])
	note := fmt.Sprintf("echo '%s' >", state.Resource("cache").Outputs["bucket"])
	if !strings.HasPrefix(spec.UserData, "MIME-Version:") || !strings.Contains(spec.UserData, note) {
		t.Errorf("want plain MIME with %q, got:\n%s", note, spec.UserData)
	}
	equal(t, "instance tags", spec.Tags, map[string]string{"Owner": "platform"})
	equal(t, "subnet filter", spec.SubnetSelectorTerms[0].Tags, map[string]string{"karpenter.sh/discovery": "shop"})
}

func TestECSCapacity(t *testing.T) {
	t.Parallel()
	pack := rig.Pack(`{"required-tags": {"keys": ["Owner"]}}`)
	stack := rig.New(t).Project("examples/ecs-capacity")
	stack.Preview(pack).MustBeClean()
	stack.Up(pack).MustBeClean()
	stack.Preview(pack).MustBeClean().MustChangeNothing()

	state := stack.Export()
	cluster := only(t, state, "aws:ecs/cluster:Cluster")
	checkUserData(t, only(t, state, templateType), cluster,
		fmt.Sprintf("\nECS_CLUSTER=%s\n", cluster.Outputs["name"]), `ECS_INSTANCE_ATTRIBUTES={"pool":"web"}`)
	scaled := rig.Decode[struct{ AutoScalingGroupArn string }](t, state.Resource("capacity").Inputs["autoScalingGroupProvider"])
	equal(t, "scaled group", any(scaled.AutoScalingGroupArn), state.Resource("hosts").Outputs["arn"])
}
