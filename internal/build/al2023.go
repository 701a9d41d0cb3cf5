package build

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// AL2023Args describes a node on Amazon Linux 2023.
type AL2023Args struct {
	Node
	KubeletConfig serialize.Node `doc:"Fields of a KubeletConfiguration, such as maxPods."`
	KubeletFlags  []Text         `doc:"Further flags for the kubelet, one to an item, each as --name=value."`
	Parts         []Part         `doc:"Parts that follow the NodeConfig that the other arguments make. Scripts run before the kubelet starts."`
}

// nodeadm joins the flags with spaces into an unquoted variable of a systemd environment file.
var nodeadmFlags = flagRule{
	unsafe: regexp.MustCompile(`[^!-~]|["'\\]`),
	why:    "systemd splits flags at white space and takes out quotes and backslashes; write one --name=value in ASCII to an item, or use KubeletConfig",
}

// AL2023 writes a MIME document for nodeadm, with a NodeConfig and the given parts.
func AL2023(args AL2023Args, options Options) Result {
	j := job{Options: options}
	j.checkCluster(args.Cluster)
	flags := j.kubeletFlags(j.marks(args.Node), args.KubeletFlags, nodeadmFlags)
	if !args.KubeletConfig.Get("registerWithTaints").Empty() && len(args.Taints) > 0 {
		j.refuse(argument("KubeletConfig"), "the kubelet would ignore registerWithTaints in favour of Taints; put every taint in Taints")
	}
	parts := j.parts(args.Parts)
	for _, p := range parts {
		if j.Karpenter && args.Cluster == nil && !serialize.PlainASCII(p.content.String()) {
			j.refuse(p.at, "it is not plain ASCII, so cloud-init needs it in base64, and Karpenter drops the header that says so; use escapes")
		}
	}
	config := args.KubeletConfig.Known()
	text, err := NodeConfig(serialize.Object(
		serialize.Field("cluster", nodeadmCluster(args.Cluster)),
		serialize.Field("kubelet", serialize.Object(serialize.Field("config", config), serialize.Field("flags", serialize.Texts(flags.words)))),
	))
	if err != nil {
		path, cause := serialize.Locate(err)
		j.refuse(nodeadmSource(path, config, flags).Place, "%s", cause)
	}
	if text != "" {
		from := func(line int, _ string) source { return nodeadmSource(yamlPath(text, line), config, flags) }
		parts = slices.Insert(parts, 0, part{contentType: NodeConfigType, content: document{{text, from}}})
	}
	return j.finish(multipart(parts), j.nodeReader(boot.AL2023, args.Cluster))
}

func nodeadmCluster(c *Cluster) serialize.Node {
	if c == nil {
		return serialize.Node{}
	}
	return serialize.Object(
		serialize.Field("name", serialize.Text(c.Name.Value)),
		serialize.Field("apiServerEndpoint", serialize.Text(c.Endpoint.Value)),
		serialize.Field("certificateAuthority", serialize.Text(c.authority())),
		serialize.Field("cidr", serialize.Text(c.cidr())),
	)
}

// nodeadmSource returns the argument behind a path in the builder's own NodeConfig.
func nodeadmSource(path []string, config serialize.Node, flags *flags) source {
	const depth = 3
	switch section := strings.Join(path[:min(len(path), depth)], ""); {
	case section == ".spec.kubelet.config":
		return within("KubeletConfig", config, path[depth:])
	case section == ".spec.kubelet.flags" && len(path) > depth:
		index, _ := strconv.Atoi(strings.Trim(path[depth], "[]"))
		return flags.source(index)
	default:
		return source{Place: map[string]Place{
			".spec.cluster.name": atName, ".spec.cluster.apiServerEndpoint": atEndpoint,
			".spec.cluster.certificateAuthority": atAuthority, ".spec.cluster.cidr": atCIDR,
			".spec.kubelet.flags": argument("KubeletFlags"),
		}[section]}
	}
}
