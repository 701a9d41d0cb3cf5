package userdata_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/userdata"
)

func goldenCases() map[string]pulumi.StringOutput {
	labels := pulumi.StringMap{"example.com/gpu": str("on"), "generation": str("123"), "spare": str("")}
	taints := []userdata.Taint{
		{Key: str("spot"), Effect: userdata.PreferNoSchedule},
		{Key: str("example.com/team"), Value: str("ml"), Effect: userdata.NoSchedule},
		{Key: str("example.com/team"), Value: str("ml"), Effect: userdata.NoExecute},
	}
	flags := words("--eviction-hard=memory.available<5%,nodefs.available<10%", "--v", "4")
	script := userdata.Script(str("#!/bin/bash\necho ready\n"))
	config := userdata.CloudConfig(pulumi.Map{
		"package_update": pulumi.Bool(true),
		"runcmd":         pulumi.Array{str("echo a: b"), words("touch", "/tmp/no")},
		"write_files": pulumi.Array{pulumi.Map{
			"path": str("/etc/motd"), "permissions": str("0644"), "content": str("Welcome.\n\n  Be careful.\n"),
		}},
	})
	settings := pulumi.Map{
		"motd":       str(`say "hi"`),
		"kubernetes": pulumi.Map{"max-pods": pulumi.Int(58), "node-labels": pulumi.StringMap{"own": str("yes")}},
		"kernel":     pulumi.Map{"sysctl": pulumi.StringMap{"vm.max_map_count": str("262144")}},
		"container-registry": pulumi.Map{"mirrors": pulumi.Array{
			pulumi.Map{"registry": str("docker.io"), "endpoint": words("https://mirror.example.com")},
		}},
		"pki": pulumi.Map{"example.com": pulumi.Map{"trusted": pulumi.Bool(false)}},
	}
	ipv6 := cluster(inRange("fd12:3456:789a::/108"))
	return map[string]pulumi.StringOutput{
		"al2023-minimal": userdata.AL2023(userdata.AL2023Args{Cluster: cluster()}),
		"al2023-full": userdata.AL2023(userdata.AL2023Args{
			Cluster: cluster(named(str("on"))), Labels: labels, Taints: taints, KubeletFlags: flags,
			KubeletConfig: pulumi.Map{"maxPods": pulumi.Int(58), "memoryThrottlingFactor": pulumi.Float64(0.8), "clusterDNS": words("169.254.20.10")},
			Parts: []userdata.Part{script, config, userdata.NodeConfig(pulumi.Map{
				"instance": pulumi.Map{"localStorage": pulumi.StringMap{"strategy": str("RAID0")}},
			})},
		}),
		"al2023-merged": userdata.AL2023(userdata.AL2023Args{Labels: labels, Parts: []userdata.Part{script}}),
		"al2-full": userdata.AL2(userdata.AL2Args{
			Cluster: cluster(), Labels: labels, Taints: taints, KubeletFlags: flags, Parts: []userdata.Part{script},
			BootstrapArgs: words("--use-max-pods", "false", "--docker-config-json", `{"motto": "it's $(fine)"}`),
		}),
		"al2-ipv6":            userdata.AL2(userdata.AL2Args{Cluster: ipv6}),
		"al2-merged":          userdata.AL2(userdata.AL2Args{Parts: []userdata.Part{script}}),
		"bottlerocket-full":   userdata.Bottlerocket(userdata.BottlerocketArgs{Cluster: cluster(), Labels: labels, Taints: taints, Settings: settings}),
		"bottlerocket-ipv6":   userdata.Bottlerocket(userdata.BottlerocketArgs{Cluster: ipv6}),
		"bottlerocket-merged": userdata.Bottlerocket(userdata.BottlerocketArgs{Taints: taints, Settings: settings}),
		"windows-full": userdata.Windows(userdata.WindowsArgs{
			Cluster: cluster(), Labels: labels, Taints: taints, KubeletFlags: flags, Script: str("Write-Host 'ready'\n"),
		}),
		"windows-quoting": userdata.Windows(userdata.WindowsArgs{Cluster: cluster(named(str("it's \u2019$(x)\n</powershell>\U0001F600")))}),
		"windows-merged":  userdata.Windows(userdata.WindowsArgs{Script: str("Write-Host 'ready'")}),
		"mime": userdata.MIME(
			userdata.Part{ContentType: "text/cloud-boothook", Content: str("#!/bin/sh\ncat <<EOF\n--PLUMBLINE\nEOF")},
			config,
			userdata.Script(str("#!/bin/bash\necho 'This line is long enough to wrap in base64 \u2014 caf\u00e9'\n")),
		),
		"windows-persist": userdata.Windows(userdata.WindowsArgs{Script: str("Write-Host 'ready'"), Persist: true}),
		"ecs": userdata.ECS(userdata.ECSArgs{ClusterName: str("shop"), Parts: []userdata.Part{script}, Config: pulumi.Map{
			"ECS_ENABLE_SPOT_INSTANCE_DRAINING": pulumi.Bool(true), "ECS_RESERVED_MEMORY": pulumi.Int(256),
			"ECS_INSTANCE_ATTRIBUTES": pulumi.StringMap{"team": str(`it's "$(ml)"`)}, "ECS_AVAILABLE_LOGGING_DRIVERS": words("json-file", "awslogs"),
		}}),
		"bottlerocket-ecs": userdata.Bottlerocket(userdata.BottlerocketArgs{
			ECSCluster: str("shop"), Settings: pulumi.Map{"ecs": pulumi.Map{"enable-spot-instance-draining": pulumi.Bool(true)}},
			BootstrapContainers: []userdata.BootstrapContainer{
				{Name: str("setup"), UserData: str("#!/bin/bash\r\necho ready\r\n"), Essential: true},
				{Name: str("disks"), Source: str("example.com/disks:1"), Mode: str("always")},
			},
		}),
		"karpenter-al2023":       karpenter.AL2023(userdata.AL2023Args{KubeletConfig: pulumi.Map{"registryPullQPS": pulumi.Int(20)}, Parts: []userdata.Part{script, config}}),
		"karpenter-al2":          karpenter.AL2(userdata.AL2Args{Parts: []userdata.Part{script}}),
		"karpenter-bottlerocket": karpenter.Bottlerocket(userdata.BottlerocketArgs{Settings: pulumi.Map{"motd": str(`it's "ours"`)}}),
		"karpenter-windows":      karpenter.Windows(userdata.WindowsArgs{Script: str("Write-Host 'ready'")}),
		"karpenter-custom":       karpenter.AL2023(userdata.AL2023Args{Cluster: cluster(), Taints: taints}),
		"template": userdata.FromTemplate([]byte(nodeTemplate), pulumi.Map{
			"CLUSTER": str("123"), "KUBE_API": str(endpoint), "CA": str(authority), "MAX_PODS": pulumi.Int(58), "MOTTO": str("it's $(fine)"),
		}),
	}
}

const nodeTemplate = `MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="//"

--//
Content-Type: application/node.eks.aws

apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  cluster:
    name: <CLUSTER>
    apiServerEndpoint: <KUBE_API>
    certificateAuthority: "<CA>"
    cidr: 172.20.0.0/16
  kubelet:
    config:
      maxPods: <MAX_PODS>
--//
Content-Type: text/x-shellscript

#!/bin/bash
# Joins <CLUSTER>.
echo <MOTTO> "<MOTTO>" '<MOTTO>'
--//--
`

// The golden files are a promise: other bytes for the same arguments replace users' nodes. So there is no flag to
// rewrite them. The file of a new case is written once, and the test fails so that it gets read.
func TestGolden(t *testing.T) {
	for name, output := range goldenCases() {
		t.Run(name, func(t *testing.T) {
			file := "testdata/" + name + ".golden"
			got, err := out.Text(output)
			must(t, err)
			if !strings.HasPrefix(name, "karpenter-") {
				got = decode(t, output)
			}
			want, err := os.ReadFile(file)
			if errors.Is(err, fs.ErrNotExist) {
				must(t, os.WriteFile(file, []byte(got), 0o644))
			}
			must(t, err)
			if got != string(want) {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}
