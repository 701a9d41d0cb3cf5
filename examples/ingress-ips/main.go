// From an Output of mixed Kubernetes resources, the load-balancer IPs of the Service named cilium-ingress.
package main

import (
	_ "embed"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"

	"github.com/plumbline-iac/plumbline/outputs"
)

//go:embed manifest.yaml
var manifest string

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		group, err := newConfigGroup(ctx, "ingress", manifest)
		if err != nil {
			return err
		}
		matching := outputs.FilterOutput(group.Resources, isIngressService)
		ctx.Export("ingressIPs", outputs.FlatMapOutput(matching, loadBalancerIPs))
		return nil
	})
}

func isIngressService(resource any) pulumix.Output[bool] {
	service, ok := resource.(*Service)
	if !ok {
		return pulumix.Val(false)
	}
	return pulumix.Apply(service.Metadata, func(metadata ObjectMeta) bool { return metadata.Name == "cilium-ingress" })
}

func loadBalancerIPs(resource any) pulumix.Output[[]string] {
	return pulumix.Apply(resource.(*Service).Status, func(status ServiceStatus) []string {
		var ips []string
		for _, ingress := range status.LoadBalancer.Ingress {
			// Some load balancers have a host name instead.
			if ingress.IP != "" {
				ips = append(ips, ingress.IP)
			}
		}
		return ips
	})
}
