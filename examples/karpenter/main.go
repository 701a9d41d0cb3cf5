// A Karpenter node class whose nodes learn the name of a new bucket at boot, and a pool that uses it.
package main

import (
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/s3"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes"
	"github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/apiextensions"
	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/config"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/outputs"
	"github.com/plumbline-iac/plumbline/transforms"
	"github.com/plumbline-iac/plumbline/userdata"
)

const noteCache = `#!/bin/bash
echo {{shellQuote .}} >/etc/cache-bucket
`

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	// Karpenter replaces a class's nodes when its tags change, so classes are tagged only on request.
	if err := transforms.RegisterAutoTags(ctx, pulumi.StringMap{"Owner": pulumi.String("platform")}, autotag.NodeClasses()); err != nil {
		return err
	}
	cache, err := s3.NewBucketV2(ctx, "cache", nil)
	if err != nil {
		return err
	}
	userData := userdata.Builder{Karpenter: true, Log: ctx.Log}.AL2023(userdata.AL2023Args{
		KubeletConfig: pulumi.Map{"registryPullQPS": pulumi.Int(20)},
		Parts:         []userdata.Part{userdata.Script(outputs.Template(noteCache, cache.Bucket))},
	})
	discovered := []any{map[string]any{"tags": map[string]string{"karpenter.sh/discovery": config.Require(ctx, "clusterName")}}}
	class, err := newObject(ctx, "karpenter.k8s.aws/v1", "EC2NodeClass", "nodes", map[string]any{
		"role":                       config.Require(ctx, "nodeRole"),
		"amiSelectorTerms":           []any{map[string]any{"alias": "al2023@latest"}},
		"subnetSelectorTerms":        discovered,
		"securityGroupSelectorTerms": discovered,
		"userData":                   userData,
	})
	if err != nil {
		return err
	}
	_, err = newObject(ctx, "karpenter.sh/v1", "NodePool", "general", map[string]any{
		"limits": map[string]any{"cpu": "16"},
		"template": map[string]any{"spec": map[string]any{
			"nodeClassRef": map[string]any{"group": "karpenter.k8s.aws", "kind": "EC2NodeClass", "name": class.Metadata.Name()},
			"requirements": []any{map[string]any{"key": "kubernetes.io/arch", "operator": "In", "values": []string{"amd64"}}},
		}},
	})
	return err
}

func newObject(ctx *pulumi.Context, apiVersion, kind, name string, spec map[string]any) (*apiextensions.CustomResource, error) {
	return apiextensions.NewCustomResource(ctx, name, &apiextensions.CustomResourceArgs{
		ApiVersion:  pulumi.String(apiVersion),
		Kind:        pulumi.String(kind),
		Metadata:    metav1.ObjectMetaArgs{Name: pulumi.String(name)},
		OtherFields: kubernetes.UntypedArgs{"spec": spec},
	})
}
