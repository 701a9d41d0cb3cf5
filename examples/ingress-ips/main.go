// From an Output of mixed Kubernetes resources, the load-balancer IPs of the Service named cilium-ingress.
package main

import (
	_ "embed"

	corev1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/core/v1"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	yamlv2 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/yaml/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"

	"github.com/plumbline-iac/plumbline/outputs"
)

//go:embed manifest.yaml
var manifest string

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		group, err := yamlv2.NewConfigGroup(ctx, "ingress", &yamlv2.ConfigGroupArgs{Yaml: pulumi.String(manifest)})
		if err != nil {
			return err
		}
		matching := outputs.FilterOutput(group.Resources, isIngressService)
		ctx.Export("ingressIPs", outputs.FlatMapOutput(matching, loadBalancerIPs))
		return nil
	})
}

func isIngressService(resource any) pulumix.Output[bool] {
	service, ok := resource.(*corev1.Service)
	if !ok {
		return pulumix.Val(false)
	}
	return outputs.Apply(service.Metadata, func(metadata metav1.ObjectMeta) bool {
		return metadata.Name != nil && *metadata.Name == "cilium-ingress"
	})
}

func loadBalancerIPs(resource any) pulumix.Output[[]string] {
	return outputs.Apply(resource.(*corev1.Service).Status, func(status *corev1.ServiceStatus) []string {
		if status == nil || status.LoadBalancer == nil {
			return nil
		}
		var ips []string
		for _, ingress := range status.LoadBalancer.Ingress {
			// Some load balancers have a host name instead.
			if ingress.Ip != nil {
				ips = append(ips, *ingress.Ip)
			}
		}
		return ips
	})
}
