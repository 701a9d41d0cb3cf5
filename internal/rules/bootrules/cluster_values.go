package bootrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

// defaultServiceRanges are the two that EKS chooses between, and that AL2's bootstrap.sh guesses between.
var defaultServiceRanges = []string{"10.100.0.0/16", "172.20.0.0/16"}

const noDNS = "nodes will join, but pods will resolve no names"

// compareWithClusters holds what each template's user data says of its cluster against the stack's own cluster.
func compareWithClusters(pass *check.Pass, stack *check.Stack, stated func(userData) []kubelet.Cluster) {
	vpcRanges := map[string]bool{}
	for _, resource := range stack.Resources {
		if resource.Type == "aws:ec2/vpc:Vpc" || resource.Type == "aws-native:ec2:Vpc" {
			vpcRanges[prop.Root(resource.Inputs).Get("cidrBlock").Str()] = true
		}
	}
	linked := groups.Of(stack)
	for _, template := range linked.Templates {
		for _, data := range userDataOf(template.Resource) {
			for _, values := range stated(data) {
				cluster, sameName := clusterOf(pass, linked, template, values)
				switch {
				case !sameName:
				case cluster != nil:
					compareWithCluster(pass, data, values, cluster)
				case values.CIDR != nil && !values.OwnDNS && vpcRanges[values.CIDR.Text] && !slices.Contains(defaultServiceRanges, values.CIDR.Text):
					pass.Report(values.CIDR.Rule("service-range").Likely("the CIDR "+values.CIDR.Quoted()+" is a VPC's range", noDNS, "use the cluster's service range"))
				}
			}
		}
	}
}

// clusterOf finds the cluster through a node group or by name, and reports a name that is not the node group's.
func clusterOf(pass *check.Pass, linked *groups.Fleet, template *groups.Template, values kubelet.Cluster) (cluster *groups.Member, sameName bool) {
	for _, use := range template.Uses {
		if !use.Group.Managed || use.Unusable() != "" {
			continue
		}
		if name := use.Group.Props.Get("clusterName"); values.Name != nil && name.Set() && name.Str() != values.Name.Text {
			pass.Report(values.Name.Rule("other-cluster").Finding(
				fmt.Sprintf("the cluster's name is %s here, but %s on node group %q", values.Name.Quoted(), name.Quoted(), use.Group.Name),
				"the node's token will be refused", "use the cluster's name output, which may have a suffix"))
			return nil, false
		}
		if cluster == nil {
			cluster = use.Group.Cluster
		}
	}
	if cluster == nil && values.Name != nil {
		cluster, _ = linked.ClusterNamed(template.Resource, values.Name.Text)
	}
	if behind := linked.ClusterBehind(template); cluster == nil && behind != nil && (values.Name == nil || !behind.Output("name").Set()) {
		cluster = behind
	}
	return cluster, true
}

func compareWithCluster(pass *check.Pass, data userData, values kubelet.Cluster, cluster *groups.Member) {
	if len(values.Check()) > 0 {
		return // it has a finding already
	}
	// A proxy or a private name may stand in for the endpoint, and a bundle for the CA, so only another cluster's is reported.
	if endpoint := cluster.Output("endpoint"); values.Endpoint != nil && endpoint.Set() && strings.Contains(values.Endpoint.Text, ".eks.amazonaws.com") &&
		!strings.HasPrefix(strings.ToLower(values.Endpoint.Text), strings.ToLower(endpoint.Str())) {
		pass.Report(values.Endpoint.Rule("other-endpoint").Likely(fmt.Sprintf("the endpoint is not that of cluster %q", cluster.Name), kubelet.NoJoin, "use the cluster's endpoint output"))
	}
	serviceRange := cluster.Output("kubernetesNetworkConfig", "serviceIpv6Cidr")
	if !serviceRange.Set() {
		serviceRange = cluster.Output("kubernetesNetworkConfig", "serviceIpv4Cidr")
	}
	want, known := kubelet.DNSAddress(serviceRange.Str())
	switch {
	case values.OwnDNS:
	case values.CIDR != nil && !known:
		pass.Unchecked(data.resource, data.Node.Path(), "the cluster's service range is not known yet")
	case values.CIDR != nil:
		if got, _ := kubelet.DNSAddress(values.CIDR.Text); got != want {
			finding := values.CIDR.Rule("service-range").Finding(fmt.Sprintf("the CIDR is %s, but the service range of cluster %q is %s", values.CIDR.Quoted(), cluster.Name, serviceRange.Quoted()),
				noDNS, "use the service range")
			// An IPv6 cluster's range is not known before it exists.
			finding.Likely = got.Is6() && !want.Is6()
			pass.Report(finding)
		}
	case known && guessesDNS(data, values) && !slices.Contains(defaultServiceRanges, serviceRange.Str()):
		pass.Report(values.Endpoint.Rule("guessed-dns").Finding(fmt.Sprintf("bootstrap.sh will guess the DNS address, but the service range of cluster %q is %s", cluster.Name, serviceRange.Quoted()),
			noDNS, "pass --service-ipv4-cidr or --dns-cluster-ip"))
	}
}

// guessesDNS reports whether bootstrap.sh has both values that keep it from asking EKS for the service range.
func guessesDNS(data userData, values kubelet.Cluster) bool {
	return data.WrittenFor() == boot.AL2 && values.Endpoint != nil && values.CertificateAuthority != nil && !data.Mentions("SERVICE_IPV", "DNS_CLUSTER_IP", "clusterDNS")
}
