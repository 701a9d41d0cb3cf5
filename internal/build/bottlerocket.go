package build

import (
	"cmp"
	"encoding/base64"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// BottlerocketArgs describes a Bottlerocket host.
type BottlerocketArgs struct {
	Node
	Settings            serialize.Node       `doc:"What goes under settings, as nested maps. The kubelet's are under kubernetes."`
	ECSCluster          Text                 `doc:"The name of the ECS cluster to join, for a host that is not an EKS node."`
	BootstrapContainers []BootstrapContainer `doc:"Containers that run before the kubelet or the ECS agent starts."`
}

// BootstrapContainer is a container that prepares a Bottlerocket host.
type BootstrapContainer struct {
	Name      Text `required:"true" doc:"Letters, digits and hyphens."`
	Source    Text `doc:"The image. Left out, it is Bottlerocket's own, which runs userData as a script."`
	Mode      Text `doc:"once (the default), always or off."`
	Essential bool `doc:"Stops the boot if the container fails."`
	UserData  Text `doc:"Text for the container, not encoded."`
}

const (
	clusterDNSKey = "cluster-dns-ip"
	containersKey = "bootstrap-containers"
)

// Bottlerocket writes one TOML document.
func Bottlerocket(args BottlerocketArgs, options Options) Result {
	j := job{Options: options}
	j.checkCluster(args.Cluster)
	own, atSettings := args.Settings.Known(), argument("Settings")
	for _, entry := range own.Entries {
		if entry.Key.Text == "settings" || strings.Contains(entry.Key.Text, ".") {
			j.refuseError(atSettings, entry.Under(errors.New(`Bottlerocket has no such group; nest maps from below "settings", as in {"kubernetes": {"max-pods": 110}}`)))
		}
	}
	kubernetes := kubernetesSettings(args.Cluster, j.marks(args.Node))
	if !own.Get("kubernetes").Get(clusterDNSKey).Empty() {
		kubernetes.Entries = slices.DeleteFunc(kubernetes.Entries, func(e serialize.Entry) bool { return e.Key.Text == clusterDNSKey })
	}
	settings, err := mergeSettings(serialize.Object(
		serialize.Field("kubernetes", kubernetes),
		serialize.Field("ecs", serialize.Object(optional("cluster", args.ECSCluster.Value))),
		serialize.Field(containersKey, j.bootstrapContainers(args.BootstrapContainers)),
	), own)
	j.refuseError(atSettings, err)
	r := j.bottlerocketReader(args)
	text, err := serialize.TOML(serialize.Object(serialize.Field("settings", settings)))
	if err != nil {
		path, cause := serialize.Locate(err)
		j.refuse(args.source(path).Place, "%s", cause)
	}
	return j.finish(document{{text, func(line int, _ string) source { return args.source(tomlPath(text, line)) }}}, r)
}

// bottlerocketReader tells an ECS host, into whose settings nothing is merged, from an EKS node.
func (j *job) bottlerocketReader(args BottlerocketArgs) boot.Reader {
	ecs := args.Settings.Get("ecs")
	forEKS := j.Karpenter || args.Cluster != nil || len(args.Labels)+len(args.Taints) > 0 || !args.Settings.Get("kubernetes").Empty()
	switch {
	case forEKS && !args.ECSCluster.missing():
		j.refuse(argument("ECSCluster"), "a host joins either ECS or EKS, and other arguments are for EKS")
	case !forEKS && (!args.ECSCluster.missing() || !ecs.Empty() || ecs.Unknown || args.Settings.Unknown):
		return boot.Reader{Family: boot.Bottlerocket, Merger: boot.Nobody, ECS: !args.Settings.Unknown}
	}
	return j.nodeReader(boot.Bottlerocket, args.Cluster)
}

// source returns the argument behind a path in the document.
func (args BottlerocketArgs) source(path []string) source {
	if len(path) < 2 {
		return source{}
	}
	path = path[1:]
	own := within("Settings", args.Settings.Known(), path)
	if own.Keys == strings.Join(path, "") {
		return own
	}
	section := strings.Join(path[:min(len(path), 2)], "")
	for i, container := range args.BootstrapContainers {
		if section == "."+containersKey+"."+container.Name.Value {
			return source{Place: argument("BootstrapContainers[%d]", i)}
		}
	}
	made, ok := map[string]Place{
		".kubernetes.cluster-name": atName, ".kubernetes.api-server": atEndpoint, ".kubernetes.cluster-certificate": atAuthority,
		".kubernetes." + clusterDNSKey: atCIDR, ".kubernetes.node-labels": argument("Labels"), ".kubernetes.node-taints": argument("Taints"),
		".ecs.cluster": argument("ECSCluster"),
	}[section]
	if !ok {
		return own
	}
	return source{Place: made}
}

// optional returns an entry that serialize.Object leaves out if the text is empty.
func optional(key, text string) serialize.Entry {
	if text == "" {
		return serialize.Field(key, serialize.Node{})
	}
	return serialize.Field(key, serialize.Text(text))
}

func kubernetesSettings(c *Cluster, m marks) serialize.Node {
	var entries []serialize.Entry
	if c != nil {
		entries = []serialize.Entry{
			serialize.Field("cluster-name", serialize.Text(c.Name.Value)),
			serialize.Field("api-server", serialize.Text(c.Endpoint.Value)),
			serialize.Field("cluster-certificate", serialize.Text(c.authority())),
			serialize.Field(clusterDNSKey, serialize.Text(c.dns())),
		}
	}
	var labels, taints []serialize.Entry
	for _, label := range m.labels {
		labels = append(labels, serialize.Field(label.Key.Value, serialize.Text(label.Value.Value)))
	}
	for i, taint := range m.taints {
		if i == 0 || m.taints[i-1].Key != taint.Key {
			taints = append(taints, serialize.Field(taint.Key, serialize.Texts(nil)))
		}
		list := &taints[len(taints)-1].Value
		list.Items = append(list.Items, serialize.Text(taint.Value+":"+taint.Effect))
	}
	return serialize.Object(append(entries,
		serialize.Field("node-labels", serialize.Object(labels...)),
		serialize.Field("node-taints", serialize.Object(taints...)),
	)...)
}

var (
	containerName  = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9-]{0,75}$`)
	containerModes = []string{"once", "always", "off"}
)

func (j *job) bootstrapContainers(containers []BootstrapContainer) serialize.Node {
	var tables []serialize.Entry
	for i, c := range containers {
		at, mode := argument("BootstrapContainers[%d]", i), cmp.Or(c.Mode.Value, containerModes[0])
		text, err := asSaved(c.UserData.Value)
		switch {
		case err != nil:
			j.refuseError(argument("%s.UserData", at.Argument), err)
		case !slices.Contains(containerModes, mode):
			j.refuse(at, "the mode %s is not one that Bottlerocket knows; %s", c.Mode.quoted(), suggest.Hint(mode, containerModes))
		case c.Source.missing() && c.UserData.missing():
			j.refuse(at, "it has nothing to run; give it a Source, or a script as UserData")
		case c.Name.Unknown:
		case !containerName.MatchString(c.Name.Value):
			j.refuse(at, "Bottlerocket cannot take the name %s; use up to 76 letters, digits and hyphens, with no hyphen first", c.Name.quoted())
		case slices.ContainsFunc(tables, func(e serialize.Entry) bool { return e.Key.Text == c.Name.Value }):
			j.refuse(at, "an earlier container has the name %s", c.Name.quoted())
		default:
			tables = append(tables, serialize.Field(c.Name.Value, serialize.Object(
				optional("source", c.Source.Value),
				optional("mode", mode),
				serialize.Field("essential", serialize.Node{Kind: serialize.Bool, Text: strconv.FormatBool(c.Essential)}),
				optional("user-data", base64.StdEncoding.EncodeToString([]byte(text))),
			)))
		}
	}
	// Bottlerocket does not go by their order, so it must not replace nodes.
	slices.SortFunc(tables, func(a, b serialize.Entry) int { return cmp.Compare(a.Key.Text, b.Key.Text) })
	return serialize.Object(tables...)
}

// mergeSettings adds the user's own settings to those that the other fields made. Neither may hide the other.
func mergeSettings(made, own serialize.Node) (serialize.Node, error) {
	if own.Kind == serialize.Null {
		return made, nil
	}
	if made.Kind != serialize.Map || own.Kind != serialize.Map {
		return made, errors.New("this is set already by another argument; set it in one place")
	}
	for _, entry := range own.Entries {
		at := slices.IndexFunc(made.Entries, func(e serialize.Entry) bool { return e.Key.Text == entry.Key.Text })
		if at < 0 {
			made.Entries = append(made.Entries, entry)
			continue
		}
		var err error
		if made.Entries[at].Value, err = mergeSettings(made.Entries[at].Value, entry.Value); err != nil {
			return made, entry.Under(err)
		}
	}
	return made, nil
}
