//go:build aws

package aws_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/autoscaling"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/eks"
)

type tags = map[string]string

func (a account) check(err error) {
	a.t.Helper()
	if err != nil {
		a.t.Fatal(err)
	}
}

// ec2Tags reads the tags of any EC2 resource.
func (a account) ec2Tags(id string) tags {
	a.t.Helper()
	out, err := a.ec2.DescribeTags(a.t.Context(), &ec2.DescribeTagsInput{
		Filters: []ec2types.Filter{{Name: new("resource-id"), Values: []string{id}}},
	})
	a.check(err)
	found := tags{}
	for _, tag := range out.Tags {
		found[*tag.Key] = *tag.Value
	}
	return found
}

// group reads an autoscaling group's tags, and those of each of its instances.
func (a account) group(name string) (own tags, instances []tags) {
	a.t.Helper()
	out, err := a.autoscaling.DescribeAutoScalingGroups(a.t.Context(),
		&autoscaling.DescribeAutoScalingGroupsInput{AutoScalingGroupNames: []string{name}})
	a.check(err)
	if len(out.AutoScalingGroups) != 1 || len(out.AutoScalingGroups[0].Instances) == 0 {
		a.t.Fatalf("want one group named %q, with instances; got %+v", name, out.AutoScalingGroups)
	}
	own = tags{}
	for _, tag := range out.AutoScalingGroups[0].Tags {
		own[*tag.Key] = *tag.Value
	}
	for _, instance := range out.AutoScalingGroups[0].Instances {
		instances = append(instances, a.ec2Tags(*instance.InstanceId))
	}
	return own, instances
}

func (a account) eksTags(cluster, nodeGroup string) (ofCluster, ofNodeGroup tags) {
	a.t.Helper()
	c, err := a.eks.DescribeCluster(a.t.Context(), &eks.DescribeClusterInput{Name: &cluster})
	a.check(err)
	n, err := a.eks.DescribeNodegroup(a.t.Context(), &eks.DescribeNodegroupInput{ClusterName: &cluster, NodegroupName: &nodeGroup})
	a.check(err)
	return c.Cluster.Tags, n.Nodegroup.Tags
}

// wantTags fails unless got has every wanted tag. A wanted value of "" means that the key must be absent.
func wantTags(t *testing.T, what string, got, want tags) {
	t.Helper()
	for key, value := range want {
		if got[key] != value {
			t.Errorf("%s: got the tags %v, want %s=%q", what, got, key, value)
		}
	}
}
