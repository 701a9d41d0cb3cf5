package main

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/pf/proto"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge"
	shim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// types gives each Terraform type its pulumi-aws token, and the attribute that is auto-named.
var types = map[string]struct {
	token    tokens.Type
	autoName string
}{
	"aws_autoscaling_group": {"aws:autoscaling/group:Group", "name"},
	"aws_eks_cluster":       {"aws:eks/cluster:Cluster", "name"},
	"aws_eks_node_group":    {"aws:eks/nodeGroup:NodeGroup", "node_group_name"},
	"aws_iam_role":          {"aws:iam/role:Role", "name"},
	"aws_instance":          {"aws:ec2/instance:Instance", ""},
	"aws_launch_template":   {"aws:ec2/launchTemplate:LaunchTemplate", "name"},
	"aws_route":             {"aws:ec2/route:Route", ""},
	"aws_subnet":            {"aws:ec2/subnet:Subnet", ""},
	"aws_vpc":               {"aws:ec2/vpc:Vpc", ""},
}

func providerInfo(ctx context.Context, server tfprotov6.ProviderServer) tfbridge.ProviderInfo {
	single := &tfbridge.SchemaInfo{MaxItemsOne: new(true)}
	info := tfbridge.ProviderInfo{
		P:            proto.New(ctx, server),
		Name:         "aws",
		Version:      "6.83.4",
		MetadataInfo: tfbridge.NewProviderMetadata(nil),
		Config: map[string]*tfbridge.SchemaInfo{
			"default_tags": single, "ignore_tags": single, "assume_role": single, "assume_role_with_web_identity": single,
		},
		Resources: map[string]*tfbridge.ResourceInfo{},
	}
	for name, row := range types {
		fields := map[string]*tfbridge.SchemaInfo{}
		if row.autoName != "" {
			fields[row.autoName] = tfbridge.AutoName(tfbridge.TerraformToPulumiNameV2(row.autoName, nil, nil), 63, "-")
		}
		info.Resources[name] = &tfbridge.ResourceInfo{
			Tok:              row.token,
			Fields:           fields,
			PreCheckCallback: refuseUnknownInputs(info.P.ResourcesMap().Get(name).Schema()),
		}
	}
	info.Resources["aws_eks_cluster"].TransformOutputs = addCertificateAuthority
	return info
}

// refuseUnknownInputs makes up for the bridge, which would drop tags on an untaggable type without a word.
func refuseUnknownInputs(schema shim.SchemaMap) tfbridge.PreCheckCallback {
	known := map[resource.PropertyKey]bool{"__defaults": true}
	for name := range schema.Range {
		known[resource.PropertyKey(tfbridge.TerraformToPulumiNameV2(name, schema, nil))] = true
	}
	return func(_ context.Context, inputs, _ resource.PropertyMap) (resource.PropertyMap, error) {
		for key := range inputs {
			if !known[key] {
				return nil, fmt.Errorf("unknown input %q", key)
			}
		}
		return inputs, nil
	}
}

// addCertificateAuthority adds the singular output that pulumi-aws has.
func addCertificateAuthority(_ context.Context, outputs resource.PropertyMap) (resource.PropertyMap, error) {
	if all := outputs["certificateAuthorities"]; all.IsArray() && len(all.ArrayValue()) > 0 {
		outputs["certificateAuthority"] = all.ArrayValue()[0]
	}
	return outputs, nil
}
