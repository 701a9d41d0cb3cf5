package userdata_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"golang.org/x/text/encoding/unicode"

	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/userdata"
)

// node holds the arguments that every family takes.
type node struct {
	cluster *userdata.Cluster
	labels  pulumi.StringMapInput
	taints  []userdata.Taint
}

var families = map[string]func(node) pulumi.StringOutput{
	"AL2023": func(n node) pulumi.StringOutput {
		return userdata.AL2023(userdata.AL2023Args{Cluster: n.cluster, Labels: n.labels, Taints: n.taints})
	},
	"AL2": func(n node) pulumi.StringOutput {
		return userdata.AL2(userdata.AL2Args{Cluster: n.cluster, Labels: n.labels, Taints: n.taints})
	},
	"Bottlerocket": func(n node) pulumi.StringOutput {
		return userdata.Bottlerocket(userdata.BottlerocketArgs{Cluster: n.cluster, Labels: n.labels, Taints: n.taints})
	},
	"Windows": func(n node) pulumi.StringOutput {
		return userdata.Windows(userdata.WindowsArgs{Cluster: n.cluster, Labels: n.labels, Taints: n.taints})
	},
}

func eachFamily(t *testing.T, test func(t *testing.T, build func(node) pulumi.StringOutput)) {
	for name, build := range families {
		t.Run(name, func(t *testing.T) { test(t, build) })
	}
}

func unknown(from string) pulumi.StringOutput { return pulumi.StringOutput(out.Unknown[string](from)) }

func secret(text string) pulumi.StringOutput {
	return pulumi.StringOutput(out.Secret(out.From("vault", text)))
}

func newCluster() *userdata.Cluster {
	return &userdata.Cluster{Name: unknown("eks"), Endpoint: unknown("eks"), CertificateAuthority: unknown("eks"), ServiceCIDR: unknown("eks")}
}

func TestOutputsCarryThrough(t *testing.T) {
	eachFamily(t, func(t *testing.T, build func(node) pulumi.StringOutput) {
		taints := []userdata.Taint{{Key: secret("k"), Effect: userdata.NoSchedule}, {Key: unknown("key"), Effect: unknown("key")}}
		labels := pulumi.StringMapOutput(out.Unknown[map[string]string]("labels"))
		if got := out.Describe(build(node{newCluster(), labels, taints})); got != "secret unknown from eks, key, labels, vault" {
			t.Errorf("got %s", got)
		}
		plain := out.Describe(build(node{cluster: cluster()}))
		if got := out.Describe(build(node{cluster: cluster(named(secret("shop")))})); got != "secret "+plain+" from vault" {
			t.Errorf("got %s", got)
		}
		out.MustFail(t, build(node{cluster: cluster(named(pulumi.StringOutput(out.Failed[string](errors.New("boom")))))}), "boom")
	})
}

func TestEveryFormOfNil(t *testing.T) {
	eachFamily(t, func(t *testing.T, build func(node) pulumi.StringOutput) {
		want := decode(t, build(node{cluster: cluster()}))
		for _, labels := range []pulumi.StringMapInput{pulumi.StringMap(nil), (*pulumi.StringMap)(nil), pulumi.StringMapOutput{}, pulumi.StringMap{}.ToStringMapOutput()} {
			if got := decode(t, build(node{cluster: cluster(named(pulumi.StringPtr("shop"))), labels: labels})); got != want {
				t.Errorf("%T: got %s", labels, got)
			}
		}
		for _, name := range []pulumi.StringPtrInput{nil, str(""), (*pulumi.StringOutput)(nil), pulumi.StringPtrOutput{}, pulumi.StringPtrOutput(out.From[*string]("eks", nil))} {
			out.MustFail(t, build(node{cluster: cluster(named(name))}), "args.Cluster.Name: it is not set")
		}
		if got := out.Describe(build(node{})); got != "" {
			t.Errorf("with no arguments, got %s", got)
		}
	})
	if got := out.Describe(userdata.MIME(userdata.Part{}, userdata.Script(nil), userdata.CloudConfig(nil), userdata.NodeConfig(pulumi.Map{}))); got != "" {
		t.Errorf("with empty parts, got %s", got)
	}
}

func TestFaultsOfEveryFamily(t *testing.T) {
	taint := userdata.Taint{Key: str("k"), Effect: userdata.NoSchedule}
	eachFamily(t, func(t *testing.T, build func(node) pulumi.StringOutput) {
		for want, n := range map[string]node{
			`"172.20.0.10" is not an address range`:   {cluster: cluster(inRange("172.20.0.10"))},
			`"172.20.0.1/16" is not an address range`: {cluster: cluster(inRange("172.20.0.1/16"))},
			// These show in a first preview, while the cluster is unknown.
			`"k"="a,b=c" has an invalid value`:       {cluster: newCluster(), labels: pulumi.StringMap{"k": str("a,b=c")}},
			`"Example.com/k"=[unknown] has a prefix`: {cluster: newCluster(), labels: pulumi.StringMap{"Example.com/k": unknown("a")}},
			`"k"=[secret] has an invalid value`:      {cluster: newCluster(), labels: pulumi.StringMap{"k": secret("MARKER!")}},
			`[secret]=[secret] has an invalid name`:  {cluster: newCluster(), labels: pulumi.ToSecret(pulumi.StringMap{"MARKER!": str("")}).(pulumi.StringMapOutput)},
			`did you mean "NoSchedule"?`:             {cluster: newCluster(), taints: []userdata.Taint{{Key: str("k"), Effect: str("NO_SCHEDULE")}}},
			`the effect of an earlier one`:           {cluster: newCluster(), taints: []userdata.Taint{taint, taint}},
		} {
			if got := out.MustFail(t, build(n), want); strings.Contains(got, "MARKER") {
				t.Errorf("got %s", got)
			}
		}
	})
}

func TestWhatANodeCouldNotRead(t *testing.T) {
	labels, taints := pulumi.StringMap{"k": str("v")}, []userdata.Taint{{Key: str("k"), Effect: userdata.NoSchedule}}
	rocket := func(c *userdata.Cluster, settings pulumi.Map) pulumi.StringOutput {
		return userdata.Bottlerocket(userdata.BottlerocketArgs{Cluster: c, Settings: settings})
	}
	al2 := func(args userdata.AL2Args) pulumi.StringOutput {
		args.Cluster = cluster()
		return userdata.AL2(args)
	}
	runs := func(command string) userdata.Part { return userdata.CloudConfig(pulumi.Map{"runcmd": words(command)}) }
	for want, output := range map[string]pulumi.StringOutput{
		`KubeletFlags[0]: "--v 2" would not reach`:              userdata.AL2023(userdata.AL2023Args{KubeletFlags: words("--v 2")}),
		`KubeletFlags[1]: "v=2" is not a flag`:                  userdata.AL2023(userdata.AL2023Args{KubeletFlags: words("--a=b", "v=2")}),
		"a second --register-with-taints":                       userdata.AL2023(userdata.AL2023Args{Taints: taints, KubeletFlags: words("--register-with-taints=a:NoExecute")}),
		"would ignore registerWithTaints":                       userdata.AL2023(userdata.AL2023Args{Taints: taints, KubeletConfig: pulumi.Map{"registerWithTaints": words("a")}}),
		"expands % before a letter":                             al2(userdata.AL2Args{KubeletFlags: words("--root-dir=/%h")}),
		"would replace Labels and Taints":                       al2(userdata.AL2Args{BootstrapArgs: words("--kubelet-extra-args", "--v=2")}),
		"the option and its value as two items":                 al2(userdata.AL2Args{BootstrapArgs: words("--use-max-pods=false")}),
		`bootstrap.sh cannot take "a,b"`:                        userdata.AL2(userdata.AL2Args{Cluster: cluster(named(str("a,b")))}),
		"userdata.AL2: args.Labels: it needs a Cluster":         userdata.AL2(userdata.AL2Args{Labels: labels}),
		"userdata.Windows: args.Taints: it needs a Cluster":     userdata.Windows(userdata.WindowsArgs{Taints: taints}),
		"only in IPv4 clusters":                                 userdata.Windows(userdata.WindowsArgs{Cluster: cluster(inRange("fd00::/108"))}),
		"holds a powershell tag":                                userdata.Windows(userdata.WindowsArgs{Script: str("echo '</powershell>'")}),
		"Settings.kubernetes.cluster-name: this is set already": rocket(cluster(), pulumi.Map{"kubernetes": pulumi.Map{"cluster-name": str("b")}}),
		"settings: Bottlerocket has no such group":              rocket(nil, pulumi.Map{"settings": pulumi.Map{}}),
		"Settings.motd: EKS cannot merge":                       rocket(nil, pulumi.Map{"motd": str(`it's "x"`)}),
		"EKS cannot merge a quote":                              rocket(nil, pulumi.Map{"a": pulumi.Map{`"`: str("")}}),
		"mixed types":                                           rocket(nil, pulumi.Map{"a": pulumi.Array{str(""), pulumi.Int(1)}}),
		"cannot hold null":                                      rocket(cluster(), pulumi.Map{"a": pulumi.Array{nil}}),
		"parts[0]: a script must start with":                    userdata.MIME(userdata.Script(str("echo hi"))),
		"is not the type of a single part":                      userdata.MIME(userdata.Part{ContentType: "text/plain\nX: y", Content: str("x")}),
		"the content is not text":                               userdata.MIME(userdata.Script(str("#!/bin/sh\necho caf\xe9"))),
		"parts[1].runcmd: ":                                     userdata.MIME(runs("true"), runs("sync")),
	} {
		out.MustFail(t, output, want)
	}
}

func TestTaintsMayUseReservedDomains(t *testing.T) {
	eachFamily(t, func(t *testing.T, build func(node) pulumi.StringOutput) {
		const key = "node-role.kubernetes.io/infra"
		got := decode(t, build(node{cluster: cluster(), taints: []userdata.Taint{{Key: str(key), Effect: userdata.NoSchedule}}}))
		equal(t, strings.Contains(got, key), true)
	})
}

func TestOwnDNSAddressWins(t *testing.T) {
	got := decode(t, userdata.Bottlerocket(userdata.BottlerocketArgs{
		Cluster: cluster(), Settings: pulumi.Map{"kubernetes": pulumi.Map{"cluster-dns-ip": words("169.254.20.10")}},
	}))
	if !strings.Contains(got, `cluster-dns-ip = ["169.254.20.10"]`) || strings.Contains(got, "172.20.0.10") {
		t.Errorf("got %s", got)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for name, build := range map[string]func(string) pulumi.StringOutput{
		"Script": func(file string) pulumi.StringOutput { return userdata.MIME(userdata.Script(str(file))) },
		"Windows": func(file string) pulumi.StringOutput {
			return userdata.Windows(userdata.WindowsArgs{Script: str(file)})
		},
		"FromTemplate": func(file string) pulumi.StringOutput { return userdata.FromTemplate([]byte(file), nil) },
	} {
		const clean = "#!/bin/sh\necho caf\u00e9\n"
		crlf := strings.ReplaceAll(clean, "\n", "\r\n")
		little, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		must(t, err)
		big, err := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
		must(t, err)
		for _, saved := range []string{"\ufeff" + clean, crlf, "\ufeff" + crlf, little, big} {
			if got, want := decode(t, build(saved)), decode(t, build(clean)); got != want {
				t.Errorf("%s of %q: got %q, want %q", name, saved, got, want)
			}
		}
	}
	if got := partsOf(t, decode(t, userdata.MIME(userdata.Script(str("\n\t#!/bin/sh\ntrue\n")))))[0]; got != "#!/bin/sh\ntrue\n" {
		t.Errorf("got %q", got)
	}
}
