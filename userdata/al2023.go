package userdata

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
	"github.com/plumbline-iac/plumbline/internal/rules/probe"
)

// AL2023Args describes a node on Amazon Linux 2023. Every field is optional.
type AL2023Args struct {
	// Cluster is nil for the form that EKS merges.
	Cluster *Cluster
	// Labels are added to those of the node group.
	Labels pulumi.StringMapInput
	// Taints go into --register-with-taints. The kubelet keeps only the last such flag, so where EKS merges, set
	// taints either here or on the node group.
	Taints []Taint
	// KubeletConfig holds fields of a KubeletConfiguration, such as maxPods.
	KubeletConfig pulumi.MapInput
	// KubeletFlags are further flags, one to an item, each as --name=value.
	KubeletFlags pulumi.StringArrayInput
	// Parts follow the NodeConfig that the other fields make. Scripts run before the kubelet starts.
	Parts []Part
}

// nodeadm joins the flags with spaces into an unquoted variable of a systemd environment file.
var nodeadmFlags = flagRule{
	unsafe: regexp.MustCompile(`[^!-~]|["'\\]`),
	why:    "systemd splits flags at white space and takes out quotes and backslashes; write one --name=value in ASCII to an item, or use KubeletConfig",
}

// AL2023 returns base64 user data for nodeadm: a MIME document with a NodeConfig and the given parts.
func AL2023(args AL2023Args) pulumi.StringOutput {
	return build("AL2023", probe.AL2023, args, func(args resolve.Value) (string, error) {
		c, clusterErr := readCluster(args)
		settings, kubeletErr := nodeadmKubelet(args)
		parts, partsErr := readParts(args.Field("Parts"))
		if err := errors.Join(clusterErr, kubeletErr, partsErr); err != nil {
			return "", err
		}
		spec := serialize.Object(serialize.Field("cluster", nodeadmCluster(c)), serialize.Field("kubelet", settings))
		if spec.Empty() {
			return multipart(parts), nil
		}
		config, err := nodeConfig(spec)
		return multipart(append([]part{{nodeConfigType, config}}, parts...)), err
	})
}

// NodeConfig returns a part for AL2023 that holds the spec of a further NodeConfig, for such settings as containerd,
// instance and featureGates. nodeadm merges it over the earlier ones.
func NodeConfig(spec pulumi.MapInput) Part {
	return documentPart("NodeConfig", nodeConfigType, spec, nodeConfig)
}

func nodeConfig(spec serialize.Node) (string, error) {
	return serialize.YAML(serialize.Object(
		serialize.Field("apiVersion", serialize.Text("node.eks.aws/v1alpha1")),
		serialize.Field("kind", serialize.Text("NodeConfig")),
		serialize.Field("spec", spec),
	))
}

func nodeadmCluster(c *cluster) serialize.Node {
	if c == nil {
		return serialize.Node{}
	}
	return serialize.Object(
		serialize.Field("name", serialize.Text(c.name.Text())),
		serialize.Field("apiServerEndpoint", serialize.Text(c.endpoint.Text())),
		serialize.Field("certificateAuthority", serialize.Text(c.authority)),
		serialize.Field("cidr", serialize.Text(c.cidr())),
	)
}

func nodeadmKubelet(args resolve.Value) (serialize.Node, error) {
	flags, flagsErr := kubeletFlags(args, nodeadmFlags)
	config, err := args.Field("KubeletConfig").Document()
	if err == nil && !config.Get("registerWithTaints").Empty() && len(args.Field("Taints").Items) > 0 {
		err = errors.New("the kubelet would ignore registerWithTaints in favour of Taints; put every taint in Taints")
	}
	if err != nil {
		err = fmt.Errorf("args.KubeletConfig: %w", err)
	}
	settings := serialize.Object(serialize.Field("config", config), serialize.Field("flags", serialize.Texts(flags)))
	return settings, errors.Join(flagsErr, err)
}
