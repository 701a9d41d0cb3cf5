package examples

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/tests/rig"
	"github.com/plumbline-iac/plumbline/userdata"
)

// nodeTemplate is a new cluster and a launch template for it, whose arguments change alters.
func nodeTemplate(change func(*eks.Cluster, *userdata.AL2023Args)) pulumi.RunFunc {
	return func(ctx *pulumi.Context) error {
		c, err := eks.NewCluster(ctx, "cluster", &eks.ClusterArgs{
			RoleArn:   pulumi.String("arn:aws:iam::123456789012:role/cluster"),
			VpcConfig: eks.ClusterVpcConfigArgs{SubnetIds: pulumi.ToStringArray([]string{"subnet-a", "subnet-b"})},
		})
		if err != nil {
			return err
		}
		ca, cidr := c.CertificateAuthority.Data(), c.KubernetesNetworkConfig.ServiceIpv4Cidr()
		args := userdata.AL2023Args{Cluster: &userdata.Cluster{Name: c.Name, Endpoint: c.Endpoint, CertificateAuthority: ca, ServiceCIDR: cidr}}
		change(c, &args)
		_, err = ec2.NewLaunchTemplate(ctx, "nodes", &ec2.LaunchTemplateArgs{UserData: userdata.AL2023(args)})
		return err
	}
}

func mustFailWith(t *testing.T, result *rig.Result, phrase string) {
	t.Helper()
	if result.Err == nil || !strings.Contains(result.Err.Error()+result.Text, phrase) {
		t.Fatalf("got %v, want a failure with %q", result.Err, phrase)
	}
}

func TestBadAuthorityFailsBeforeTheTemplateExists(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Inline("bad-ca", nodeTemplate(func(c *eks.Cluster, args *userdata.AL2023Args) {
		args.Cluster.CertificateAuthority = c.Arn
	}))
	stack.Preview().MustSucceed()
	mustFailWith(t, stack.Up(), "the certificate authority is not base64")
	equal(t, "templates", len(stack.Export().OfType(templateType)), 0)
}

func TestLargeScriptFailsInTheFirstPreview(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Inline("large", nodeTemplate(func(_ *eks.Cluster, args *userdata.AL2023Args) {
		args.Parts = []userdata.Part{userdata.Script(pulumi.String("#!/bin/sh\n" + strings.Repeat("true\n", 4000)))}
	}))
	mustFailWith(t, stack.Preview(), "user-data-size")
}

func TestSecretStaysSecretInState(t *testing.T) {
	t.Parallel()
	stack := rig.New(t).Inline("secret", nodeTemplate(func(_ *eks.Cluster, args *userdata.AL2023Args) {
		args.Labels = pulumi.StringMap{"tenant": pulumi.ToSecret("acme").(pulumi.StringOutput)}
	}))
	stack.Up().MustSucceed()
	stored := stack.Export().Resource("nodes").Inputs["userData"]
	if wrapper, _ := stored.(map[string]any); wrapper["plaintext"] == nil {
		t.Errorf("got the user data as %v, want a secret", stored)
	}
}
