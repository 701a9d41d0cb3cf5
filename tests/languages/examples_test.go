//go:build languages

package languages_test

import (
	"slices"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func TestThePythonExample(t *testing.T) {
	t.Parallel()
	p := pythonProject(t, "examples/python-eks")
	pack := rig.Pack(`{"required-tags": {"keys": ["Owner", "Env"]}}`)
	stack := p.Project(p.dir)
	stack.SetConfig("subnetIds", `["subnet-1", "subnet-2"]`)

	stack.SetConfig("fString", "true")
	contains(t, stack.Preview(pack).MustBeBlockedBy("unresolved-output").Message, "pulumi_plumbline.userdata")

	stack.SetConfig("fString", "false")
	stack.Preview(pack).MustBeClean()
	equal(t, "nodeadm-config on the first update", stack.Up(pack).MustBeClean().Verdict("node-template", "nodeadm-config"), rig.Passed)
	state := stack.Export()
	cluster, template := state.OfType("aws:eks/cluster:Cluster")[0], state.Resource("node-template")
	contains(t, string(rig.Decode[[]byte](t, template.Inputs["userData"])),
		rig.Decode[string](t, cluster.Outputs["endpoint"]), "172.20.0.0/16", "example.com/pool=general")
	if !slices.Contains(template.PropertyDependencies["userData"], cluster.URN) {
		t.Errorf("the user data depends on %v, and not on the cluster", template.PropertyDependencies["userData"])
	}
	equal(t, "the node group's template", rig.Decode[map[string]string](t, state.Resource("nodes").Inputs["launchTemplate"]),
		map[string]string{"id": string(template.ID), "version": "1"})
	stack.Preview(pack).MustBeClean().MustChangeNothing()
}

func TestTheTypeScriptExample(t *testing.T) {
	t.Parallel()
	p := nodeProject(t, "examples/typescript-group-tags")
	stack := p.Project(p.dir)
	stack.Preview(rig.Pack("")).MustBeBlockedBy("tag-shape")

	// With no pack, since the tags must not depend on one.
	stack.SetConfig("autoTags", "true")
	equal(t, "the Group's tags", rig.Decode[[]rig.GroupTag](t, stack.Up().MustSucceed().Outputs["groupTags"].Value), []rig.GroupTag{
		{Key: "Env", Value: "dev", PropagateAtLaunch: true}, {Key: "Owner", Value: "payments", PropagateAtLaunch: true},
	})
	stack.Preview(rig.Pack(`{"required-tags": {"keys": ["Owner", "Env"]}, "tag-propagation": "disabled"}`)).MustBeClean().MustChangeNothing()
}
