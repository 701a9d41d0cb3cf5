// This program is broken on purpose: it formats Outputs with fmt.Sprintf. AWS accepts the launch template, and no
// node joins the cluster. The example eks-al2023 is the working form.
package main

import (
	"encoding/base64"
	"fmt"

	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/ec2"
	"github.com/pulumi/pulumi-aws/sdk/v6/go/aws/eks"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/examples/internal/scaffold"
)

const userDataFormat = `MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="BOUNDARY"

--BOUNDARY
Content-Type: application/node.eks.aws

apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  cluster:
    name: "%v"
    apiServerEndpoint: "%v"
    certificateAuthority: "%v"
    cidr: 172.20.0.0/16

--BOUNDARY--
`

func main() { pulumi.Run(run) }

func run(ctx *pulumi.Context) error {
	network, err := scaffold.NewNetwork(ctx)
	if err != nil {
		return err
	}
	cluster, err := scaffold.NewCluster(ctx, network.PublicSubnets)
	if err != nil {
		return err
	}
	image, err := scaffold.Image(ctx, scaffold.EKSNode)
	if err != nil {
		return err
	}

	// The mistake: these three are Outputs, so fmt prints their addresses, and base64 then hides that.
	userData := fmt.Sprintf(userDataFormat, cluster.Name, cluster.Endpoint, cluster.CertificateAuthority.Data())

	template, err := ec2.NewLaunchTemplate(ctx, "nodes", &ec2.LaunchTemplateArgs{
		ImageId:  image,
		UserData: pulumi.String(base64.StdEncoding.EncodeToString([]byte(userData))),
	})
	if err != nil {
		return err
	}
	role, err := scaffold.NewNodeRole(ctx)
	if err != nil {
		return err
	}
	_, err = eks.NewNodeGroup(ctx, "nodes", &eks.NodeGroupArgs{
		ClusterName: cluster.Name,
		NodeRoleArn: role,
		SubnetIds:   network.PublicSubnets,
		LaunchTemplate: eks.NodeGroupLaunchTemplateArgs{
			Id:      template.ID(),
			Version: pulumi.Sprintf("%d", template.LatestVersion),
		},
		ScalingConfig: eks.NodeGroupScalingConfigArgs{MinSize: pulumi.Int(1), DesiredSize: pulumi.Int(1), MaxSize: pulumi.Int(2)},
	})
	return err
}
