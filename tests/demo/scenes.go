package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// scene is one run of an example. Its outcome is read from the engine, and an unexpected one stops the demo.
type scene struct {
	title   string
	example string
	command string
	run     func(rig.T, *rig.Stack) (lines []string)
}

var scenes = []scene{
	{
		"A home-made tagger gives every resource a map of tags. An autoscaling Group takes a list.",
		"examples/group-tags", "preview", blockedBy("tag-shape"),
	},
	{
		"The same program, with transforms.RegisterAutoTags in its place.",
		"examples/group-tags", "up --config autoTags=true", deployGroup,
	},
	{
		"User data for EKS nodes is built from Outputs with fmt.Sprintf. AWS would accept it, and no node would join.",
		"examples/stringified-output", "preview", blockedBy("unresolved-output"),
	},
	{
		"The same kind of cluster, with user data from userdata.AL2023.",
		"examples/eks-al2023", "up", deployCluster,
	},
}

func (s scene) play(t rig.T, out io.Writer, number int) {
	fmt.Fprintf(out, "\n%d. %s\n   %s$ pulumi %s --policy-pack plumbline\n\n", number, s.title, s.example, s.command)
	for _, text := range s.run(t, rig.New(t).Project(s.example)) {
		for line := range strings.SplitSeq(text, "\n") {
			fmt.Fprintln(out, strings.TrimRight("   "+line, " "))
		}
	}
}

func blockedBy(policy string) func(rig.T, *rig.Stack) []string {
	return func(_ rig.T, stack *rig.Stack) []string {
		finding := stack.Preview(rig.Pack("")).MustBeBlockedBy(policy)
		return []string{
			fmt.Sprintf("BLOCKED by %s, at the %s %q:", finding.Policy, urn.URN(finding.URN).Type().Name(), finding.Resource),
			finding.Message,
		}
	}
}

func deployGroup(t rig.T, stack *rig.Stack) []string {
	stack.SetConfig("autoTags", "true")
	result := stack.Up(rig.Pack("")).MustBeClean()
	lines := []string{"DEPLOYED. The Group's tags, which its instances inherit:"}
	for _, tag := range rig.Decode[[]rig.GroupTag](t, result.Outputs["groupTags"].Value) {
		lines = append(lines, fmt.Sprintf("  {key: %s, value: %s, propagateAtLaunch: %t}", tag.Key, tag.Value, tag.PropagateAtLaunch))
	}
	return lines
}

func deployCluster(t rig.T, stack *rig.Stack) []string {
	stack.Up(rig.Pack("")).MustBeClean()
	state := stack.Export()
	lines := []string{"DEPLOYED on the first up, with no finding. The nodes get the new cluster's real values:"}
	for _, template := range state.OfType("aws:ec2/launchTemplate:LaunchTemplate") {
		lines = append(lines, clusterLines(string(rig.Decode[[]byte](t, template.Inputs["userData"])))...)
	}
	return lines
}

// clusterLines picks the lines of a NodeConfig that come from the cluster's Outputs, and shortens the long ones.
func clusterLines(userData string) []string {
	const width = 100
	var lines []string
	for line := range strings.Lines(userData) {
		line = strings.TrimSpace(line)
		if key, _, _ := strings.Cut(line, ":"); slices.Contains([]string{"apiServerEndpoint", "certificateAuthority", "cidr"}, key) {
			if len(line) > width {
				line = line[:width] + "..."
			}
			lines = append(lines, "  "+line)
		}
	}
	return lines
}
