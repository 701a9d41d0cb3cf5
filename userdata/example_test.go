package userdata_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/internals"

	"github.com/plumbline-iac/plumbline/userdata"
)

// show prints what an instance would read. A program would give userData to a launch template.
func show(userData pulumi.StringOutput) {
	result, err := internals.UnsafeAwaitOutput(context.Background(), userData)
	if err != nil {
		// An error starts with the file and line of the call.
		_, message, _ := strings.Cut(err.Error(), ": ")
		fmt.Println(message)
		return
	}
	data, _ := base64.StdEncoding.DecodeString(result.Value.(string))
	fmt.Print(strings.ReplaceAll(string(data), authority, "LS0t..."))
}

func ExampleAL2023() {
	show(userdata.AL2023(userdata.AL2023Args{
		// In a program, these four are outputs of an eks.Cluster.
		Cluster: &userdata.Cluster{
			Name:                 pulumi.String("shop"),
			Endpoint:             pulumi.String("https://0123.gr7.us-west-2.eks.amazonaws.com"),
			CertificateAuthority: pulumi.String(authority),
			ServiceCIDR:          pulumi.String("172.20.0.0/16"),
		},
		Taints:        []userdata.Taint{{Key: pulumi.String("gpu"), Effect: userdata.NoSchedule}},
		KubeletConfig: pulumi.Map{"maxPods": pulumi.Int(58)},
	}))
	// Output:
	// MIME-Version: 1.0
	// Content-Type: multipart/mixed; boundary="PLUMBLINE"
	//
	// --PLUMBLINE
	// Content-Type: application/node.eks.aws
	//
	// apiVersion: node.eks.aws/v1alpha1
	// kind: NodeConfig
	// spec:
	//   cluster:
	//     name: shop
	//     apiServerEndpoint: "https://0123.gr7.us-west-2.eks.amazonaws.com"
	//     certificateAuthority: LS0t...
	//     cidr: "172.20.0.0/16"
	//   kubelet:
	//     config:
	//       maxPods: 58
	//     flags:
	//       - "--register-with-taints=gpu:NoSchedule"
	//
	// --PLUMBLINE--
}

// With no Cluster, a builder gives the form that EKS merges with its own.
func ExampleBottlerocket() {
	show(userdata.Bottlerocket(userdata.BottlerocketArgs{
		Labels:   pulumi.StringMap{"example.com/pool": pulumi.String("batch")},
		Settings: pulumi.Map{"kubernetes": pulumi.Map{"max-pods": pulumi.Int(58)}},
	}))
	// Output:
	// [settings.kubernetes]
	// max-pods = 58
	//
	// [settings.kubernetes.node-labels]
	// "example.com/pool" = "batch"
}

func ExampleMIME() {
	show(userdata.MIME(
		userdata.CloudConfig(pulumi.Map{"hostname": pulumi.String("no")}),
		userdata.Script(pulumi.String("#!/bin/bash\necho ready\n")),
	))
	// Output:
	// MIME-Version: 1.0
	// Content-Type: multipart/mixed; boundary="PLUMBLINE"
	//
	// --PLUMBLINE
	// Content-Type: text/cloud-config
	//
	// #cloud-config
	// hostname: "no"
	//
	// --PLUMBLINE
	// Content-Type: text/x-shellscript
	//
	// #!/bin/bash
	// echo ready
	//
	// --PLUMBLINE--
}

func ExampleFromTemplate() {
	template := []byte("#!/bin/bash\necho <CLUSTER> <MOTTO>\n")
	show(userdata.FromTemplate(template, pulumi.Map{"CLUSTER": pulumi.String("shop"), "MOTTO": pulumi.String("$(no) way")}))
	show(userdata.FromTemplate(template, pulumi.Map{"CLUSTER": pulumi.String("shop")}))
	// Output:
	// #!/bin/bash
	// echo shop '$(no) way'
	// userdata.FromTemplate: template, line 2: the slot <MOTTO> has no value; give it one, or "<MOTTO>" if it is not a slot
}

func ExampleECS() {
	show(userdata.ECS(userdata.ECSArgs{
		ClusterName: pulumi.String("shop"),
		Config:      pulumi.Map{"ECS_INSTANCE_ATTRIBUTES": pulumi.StringMap{"pool": pulumi.String("web")}},
	}))
	// Output:
	// MIME-Version: 1.0
	// Content-Type: multipart/mixed; boundary="PLUMBLINE"
	//
	// --PLUMBLINE
	// Content-Type: text/x-shellscript
	//
	// #!/bin/bash
	// set -o errexit
	// mkdir -p /etc/ecs
	// cat >>/etc/ecs/ecs.config <<'EOF'
	// ECS_CLUSTER=shop
	// ECS_INSTANCE_ATTRIBUTES={"pool":"web"}
	// EOF
	//
	// --PLUMBLINE--
}

// For Karpenter the result is plain text.
func ExampleBuilder() {
	text := userdata.Builder{Karpenter: true}.Bottlerocket(userdata.BottlerocketArgs{
		Settings: pulumi.Map{"kubernetes": pulumi.Map{"registry-qps": pulumi.Int(20)}},
	})
	result, _ := internals.UnsafeAwaitOutput(context.Background(), text)
	fmt.Print(result.Value)
	// Output:
	// [settings.kubernetes]
	// registry-qps = 20
}
