package userdata_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/userdata"
)

// warnings is a log of nothing else.
type warnings struct {
	pulumi.Log
	text strings.Builder
}

func (w *warnings) Warn(message string, _ *pulumi.LogArgs) error {
	w.text.WriteString(message + "\n")
	return nil
}

var (
	karpenter = userdata.Builder{Karpenter: true}
	zipped    = userdata.Builder{Gzip: true}
	oneTaint  = []userdata.Taint{{Key: str("gpu"), Effect: userdata.NoSchedule}}
)

func parts(given ...userdata.Part) []userdata.Part { return given }

func kubeletPart(settings pulumi.Map) []userdata.Part {
	return parts(userdata.NodeConfig(pulumi.Map{"kubelet": settings}))
}

func kubernetes(settings pulumi.Map) userdata.BottlerocketArgs {
	return userdata.BottlerocketArgs{Settings: pulumi.Map{"kubernetes": settings}}
}

func containers(given ...userdata.BootstrapContainer) pulumi.StringOutput {
	return userdata.Bottlerocket(userdata.BottlerocketArgs{BootstrapContainers: given})
}

func ecs(config pulumi.Map) pulumi.StringOutput {
	return userdata.ECS(userdata.ECSArgs{ClusterName: str("shop"), Config: config})
}

func TestErrorsNameTheCall(t *testing.T) {
	_, _, line, _ := runtime.Caller(0)
	outputs := []pulumi.StringOutput{userdata.ECS(userdata.ECSArgs{}), zipped.Windows(userdata.WindowsArgs{}), userdata.MIME(userdata.CloudConfig(pulumi.Map{"a": str("\xff")}))}
	for _, output := range outputs {
		out.MustFail(t, output, fmt.Sprintf("error: userdata/options_test.go:%d: userdata.", line+1))
	}
}

func TestErrorsNameTheArgument(t *testing.T) {
	broken := userdata.Script(str("\n\n" + bash + "true\nfi\n"))
	setup := userdata.BootstrapContainer{Name: str("setup"), UserData: str(bash)}
	for want, output := range map[string]pulumi.StringOutput{
		"args.KubeletConfig.maxPods: ":                    userdata.AL2023(userdata.AL2023Args{Cluster: newCluster(), KubeletConfig: pulumi.Map{"maxPods": str("110")}}),
		"args.KubeletConfig.clusterDNS[1]: ":              userdata.AL2023(userdata.AL2023Args{KubeletConfig: pulumi.Map{"clusterDNS": pulumi.Array{str("10.0.0.10"), pulumi.Int(1)}}}),
		"args.KubeletConfig.a[0]: the text is not valid":  userdata.AL2023(userdata.AL2023Args{KubeletConfig: pulumi.Map{"a": words("\xff")}}),
		"AL2023: args.KubeletFlags[2]: ":                  userdata.AL2023(userdata.AL2023Args{Taints: oneTaint, KubeletFlags: words("", "--v=2", "--max-pods=many")}),
		"AL2: args.KubeletFlags[1]: ":                     userdata.AL2(userdata.AL2Args{Cluster: cluster(), KubeletFlags: words("--v=2", "--max-pods=many")}),
		"args.Parts[1], line 5: ":                         userdata.AL2023(userdata.AL2023Args{Cluster: cluster(), Parts: parts(userdata.Part{}, broken)}),
		"args.Parts[0]: ":                                 userdata.AL2(userdata.AL2Args{Parts: parts(userdata.Script(str(bash + "fi # caf\u00e9\n")))}),
		"args.Parts[0].spec.kubelet.flags: ":              userdata.AL2023(userdata.AL2023Args{Parts: kubeletPart(pulumi.Map{"flags": str("--v=2")})}),
		"args.Parts[0].spec.kubelet.flags[0]: a second":   userdata.AL2023(userdata.AL2023Args{Cluster: newCluster(), Taints: oneTaint, Parts: kubeletPart(pulumi.Map{"flags": words("--register-with-taints=a:NoExecute")})}),
		"args.Cluster.Name: the cluster's name is an ARN": userdata.Bottlerocket(userdata.BottlerocketArgs{Cluster: cluster(named(str("arn:aws:eks:us-west-2:1:cluster/a")))}),
		"args.Settings.kubernetes.max-pods: ":             userdata.Bottlerocket(kubernetes(pulumi.Map{"max-pods": str("110")})),
		"args.Settings.bootstrap-containers.x.user-data: ": userdata.Bottlerocket(userdata.BottlerocketArgs{Settings: pulumi.Map{
			"bootstrap-containers": pulumi.Map{"x": pulumi.Map{"user-data": str(bash + "echo not base64")}},
		}}),
		"args.ECSCluster: a host joins either":             userdata.Bottlerocket(userdata.BottlerocketArgs{ECSCluster: str("a"), Taints: oneTaint}),
		"args.BootstrapContainers[1]: an earlier":          containers(setup, setup),
		"args.BootstrapContainers[0]: it has nothing":      containers(userdata.BootstrapContainer{Name: str("a")}),
		`BootstrapContainers[0]: the mode "Once"`:          containers(userdata.BootstrapContainer{Name: str("a"), Source: str("a"), Mode: str("Once")}),
		`Bottlerocket cannot take the name "a.b"`:          containers(userdata.BootstrapContainer{Name: str("a.b"), Source: str("a")}),
		"args.Script, line 2: a persist tag":               userdata.Windows(userdata.WindowsArgs{Script: str("Write-Host hi\n<persist>true</persist>")}),
		"args.ClusterName: it is not set":                  userdata.ECS(userdata.ECSArgs{}),
		"args.Config.ECS_CLUSTER: this is set already":     ecs(pulumi.Map{"ECS_CLUSTER": str("b")}),
		"args.Config.A: a value in ecs.config is one line": ecs(pulumi.Map{"A": str("b\nEOF")}),
		"args.Config.A B: a variable's name":               ecs(pulumi.Map{"A B": str("c")}),
		"args.Config.ECS_INSTANCE_ATTRIBUTES: ":            ecs(pulumi.Map{"ECS_INSTANCE_ATTRIBUTES": str("{a: b}")}),
		"Builder.Waive[0]: no rule is named":               userdata.Builder{Waive: []string{"secrets"}}.MIME(),
		"Builder.Gzip: EKS cannot merge gzip":              zipped.AL2023(userdata.AL2023Args{}),
		"Builder.Gzip: Windows does not undo":              zipped.Windows(userdata.WindowsArgs{Cluster: cluster()}),
		"Builder.Gzip: Karpenter takes only":               userdata.Builder{Gzip: true, Karpenter: true}.MIME(),
		"Builder.Karpenter: Karpenter starts only":         karpenter.ECS(userdata.ECSArgs{ClusterName: str("a")}),
		"args.Taints: Karpenter would replace":             karpenter.Bottlerocket(userdata.BottlerocketArgs{Taints: oneTaint}),
		"args.KubeletFlags: Karpenter runs its own":        karpenter.AL2(userdata.AL2Args{KubeletFlags: words("--v=2")}),
		"args.Persist: Karpenter":                          karpenter.Windows(userdata.WindowsArgs{Persist: true}),
		"args.Parts[0]: it is not plain ASCII":             karpenter.AL2023(userdata.AL2023Args{Parts: parts(userdata.Script(str(bash + "echo \u00e9")))}),
		"gzip":                                             zipped.FromTemplate([]byte("<powershell>\nWrite-Host hi\n</powershell>\n"), nil),
	} {
		t.Run(want, func(t *testing.T) { out.MustFail(t, output, want) })
	}
}

func TestSecretKeysAreNotNamed(t *testing.T) {
	hidden := func(data pulumi.Map) pulumi.MapOutput { return pulumi.ToSecret(data).(pulumi.MapOutput) }
	inner := pulumi.Map{"MARKER": pulumi.Array{pulumi.Int(1)}}
	for _, output := range []pulumi.StringOutput{
		userdata.AL2023(userdata.AL2023Args{KubeletConfig: hidden(pulumi.Map{"featureGates": inner})}),
		userdata.AL2023(userdata.AL2023Args{Parts: parts(userdata.NodeConfig(hidden(pulumi.Map{"featureGates": inner})))}),
		userdata.Bottlerocket(kubernetes(pulumi.Map{"node-labels": hidden(inner)})),
		userdata.ECS(userdata.ECSArgs{ClusterName: str("a"), Config: hidden(pulumi.Map{"MARKER!": str("")})}),
	} {
		if got := out.MustFail(t, output); strings.Contains(got, "MARKER") {
			t.Errorf("got %s", got)
		}
	}
}

// hostKey has the form of a private key, and is none.
var hostKey = "-----BEGIN OPENSSH " + "PRIVATE KEY-----\n" + strings.Repeat("b3BlbnNzaC1rZXktdjEAAAAABG5vbmUAAAAEbm9uZQAAAAAAAAABAAAAMwAAAAtzc2gtZW\n", 4) + "-----END OPENSSH PRIVATE KEY-----\n"

func withHostKey(key pulumi.StringInput) userdata.Part {
	return userdata.CloudConfig(pulumi.Map{"ssh_keys": pulumi.Map{"ed25519_private": key}})
}

func TestLikelyFaultsAreWarnings(t *testing.T) {
	runs := parts(userdata.CloudConfig(pulumi.Map{"runcmd": words("true")}))
	type builder = userdata.Builder
	for want, build := range map[string]func(builder) pulumi.StringOutput{
		"args.KubeletConfig.max-pods: ": func(b builder) pulumi.StringOutput {
			return b.AL2023(userdata.AL2023Args{KubeletConfig: pulumi.Map{"max-pods": pulumi.Int(110)}})
		},
		"args.KubeletFlags[0]: ": func(b builder) pulumi.StringOutput {
			return b.AL2023(userdata.AL2023Args{KubeletFlags: words("--max-pod=110")})
		},
		"args.Settings.kubernetes.maxPods: ": func(b builder) pulumi.StringOutput {
			return b.Bottlerocket(kubernetes(pulumi.Map{"maxPods": pulumi.Int(110)}))
		},
		"args.Parts[0].runcmd: these commands run after bootstrap.sh": func(b builder) pulumi.StringOutput {
			return b.AL2(userdata.AL2Args{Cluster: cluster(), Parts: runs})
		},
		"args.Taints: --register-with-taints replaces": func(b builder) pulumi.StringOutput {
			taints := pulumi.Array{pulumi.StringMap{"key": str("other"), "effect": userdata.NoSchedule}}
			return b.AL2023(userdata.AL2023Args{Taints: oneTaint, Parts: kubeletPart(pulumi.Map{"config": pulumi.Map{"registerWithTaints": taints}})})
		},
		"private key": func(b builder) pulumi.StringOutput { return b.MIME(withHostKey(secret(hostKey))) },
	} {
		t.Run(want, func(t *testing.T) {
			var log, waived warnings
			data := decode(t, build(builder{Log: &log}))
			got := strings.TrimSuffix(log.text.String(), ")\n")
			if !strings.Contains(got, want) || strings.Contains(got, "\n") {
				t.Fatalf("got %q", got)
			}
			equal(t, decode(t, build(builder{Log: &waived, Waive: []string{got[strings.LastIndexByte(got, '(')+1:]}})), data)
			equal(t, waived.text.String(), "")
		})
	}
}

func TestWaivers(t *testing.T) {
	out.MustFail(t, userdata.MIME(withHostKey(str(hostKey))), "parts[0].ssh_keys.ed25519_private: ", "user-data-secrets")
	out.MustFail(t, userdata.MIME(userdata.Script(secret(bash+"cat >/root/.ssh/id_ed25519 <<EOF\n"+hostKey+"EOF\n"))), "user-data-secrets")
	waiving := userdata.Builder{Waive: []string{"user-data-secrets"}}
	equal(t, yamlAt(t, partsOf(t, decode(t, waiving.MIME(withHostKey(str(hostKey)))))[0], "ssh_keys", "ed25519_private"), any(hostKey))
	out.MustFail(t, waiving.MIME(userdata.Script(str(bash+"fi\n"))), "user-data-syntax")
}

func TestWhatBuildsWithoutAWord(t *testing.T) {
	var log warnings
	b := userdata.Builder{Log: &log}
	equal(t, decode(t, b.MIME(userdata.Part{ContentType: `text/x-shellscript; charset="us-ascii"`, Content: str(bash)})), decode(t, b.MIME(userdata.Script(str(bash)))))
	// A part's flag that repeats the builder's taints loses none.
	decode(t, b.AL2023(userdata.AL2023Args{Taints: oneTaint, Parts: kubeletPart(pulumi.Map{"flags": words("--register-with-taints=a:NoExecute,gpu:NoSchedule")})}))
	// Nothing is merged into an ECS host's settings.
	motd := str("it's \"prod\"\nkeep out")
	equal(t, decode(t, b.Bottlerocket(userdata.BottlerocketArgs{Settings: pulumi.Map{"ecs": pulumi.Map{"cluster": str("prod")}, "motd": motd}})),
		decode(t, b.Bottlerocket(userdata.BottlerocketArgs{ECSCluster: str("prod"), Settings: pulumi.Map{"motd": motd}})))
	for _, output := range []pulumi.StringOutput{
		b.Bottlerocket(userdata.BottlerocketArgs{ECSCluster: unknown("a"), Settings: pulumi.Map{"motd": motd}}),
		b.Bottlerocket(kubernetes(pulumi.Map{"cluster-dns-ip": pulumi.StringArray{unknown("a")}})),
		b.AL2023(userdata.AL2023Args{KubeletFlags: pulumi.StringArray{str("--max-pods"), unknown("a")}, KubeletConfig: pulumi.Map{"maxPods": unknown("a")}}),
		b.ECS(userdata.ECSArgs{ClusterName: unknown("a")}),
	} {
		equal(t, out.Describe(output), "unknown from a")
	}
	equal(t, log.text.String(), "")
}

func TestGzipMakesRoom(t *testing.T) {
	var files pulumi.Array
	for i := range 400 {
		files = append(files, pulumi.StringMap{"path": pulumi.Sprintf("/etc/app/%d.conf", i), "content": pulumi.Sprintf("listen = %d\nworkers = %d\nname = app-%x\n", 8000+i, i%7, i*i)})
	}
	config := userdata.CloudConfig(pulumi.Map{"write_files": files})
	out.MustFail(t, userdata.MIME(config), "user-data-size")
	reader, err := gzip.NewReader(strings.NewReader(decode(t, zipped.MIME(config))))
	must(t, err)
	text, err := io.ReadAll(reader)
	must(t, err)
	equal(t, string(text), decode(t, userdata.Builder{Waive: []string{"user-data-size"}}.MIME(config)))
	equal(t, len(text) > 35_000, true)
	equal(t, decode(t, zipped.MIME()), "")
	out.MustFail(t, zipped.MIME(config, userdata.Script(str(bash+"fi\n"))), "parts[1], line 2")
}
