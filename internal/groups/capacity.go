package groups

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

var (
	capacityProviders = []string{"aws:ecs/capacityProvider:CapacityProvider", "aws-native:ecs:CapacityProvider"}
	// attachments have the property that names the cluster, for each type that lists capacity providers.
	attachments = map[string]string{
		"aws:ecs/clusterCapacityProviders:ClusterCapacityProviders": "clusterName",
		"aws-native:ecs:ClusterCapacityProviderAssociations":        "cluster",
	}
)

// Capacity is an autoscaling group that a capacity provider shows to be of ECS container instances.
type Capacity struct {
	Group *Group
	// Cluster is the name or the ARN of the cluster that the provider is attached to. It is absent if the stack does not say.
	Cluster prop.Node
}

// ECSCapacity returns the groups of a stack's capacity providers.
func ECSCapacity(stack *check.Stack) []Capacity {
	var providers []Member
	clusters := map[string]prop.Node{}
	for _, resource := range stack.Resources {
		if slices.Contains(capacityProviders, resource.Type) {
			providers = append(providers, NewMember(resource))
		} else if property, attaches := attachments[resource.Type]; attaches {
			attachment := NewMember(resource)
			for _, name := range attachment.Props.Get("capacityProviders").Items() {
				clusters[regionOf(resource)+" "+name.Str()] = attachment.Props.Get(property)
			}
		}
	}
	if len(providers) == 0 {
		return nil
	}
	var autoscaling index[*Group]
	for _, g := range Of(stack).Groups {
		if !g.Managed {
			autoscaling.add(g, g.Resource, "", slices.Insert(g.autoscalingNames(), 0, groupName(g.Output("arn").Str()))...)
		}
	}
	var all []Capacity
	for _, provider := range providers {
		name := groupName(provider.Props.Get("autoScalingGroupProvider", "autoScalingGroupArn").Str())
		if found := autoscaling.find(provider.Resource, "autoScalingGroupProvider", "", name); len(found) == 1 {
			capacity := Capacity{Group: found[0]}
			if own := provider.Output("name"); own.Set() {
				capacity.Cluster = clusters[regionOf(provider.Resource)+" "+own.Str()]
			}
			all = append(all, capacity)
		}
	}
	return all
}

// groupName returns the name in a group's ARN, or any other text as it is.
func groupName(text string) string {
	if _, name, isARN := strings.Cut(text, ":autoScalingGroupName/"); isARN {
		return name
	}
	return text
}
