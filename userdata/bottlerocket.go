package userdata

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
	"github.com/plumbline-iac/plumbline/internal/rules/probe"
)

// BottlerocketArgs describes a Bottlerocket node. Every field is optional.
type BottlerocketArgs struct {
	// Cluster is nil for the form that EKS merges.
	Cluster *Cluster
	// Labels are the node's labels.
	Labels pulumi.StringMapInput
	// Taints are the node's taints.
	Taints []Taint
	// Settings is what goes under `settings`, as nested maps. The kubelet's are under "kubernetes":
	// {"kubernetes": {"max-pods": 110}}. A cluster-dns-ip there replaces the one worked out from the Cluster.
	Settings pulumi.MapInput
}

const clusterDNSKey = "cluster-dns-ip"

// Bottlerocket returns base64 user data for Bottlerocket: one TOML document.
func Bottlerocket(args BottlerocketArgs) pulumi.StringOutput {
	return build("Bottlerocket", probe.Bottlerocket, args, func(args resolve.Value) (string, error) {
		c, clusterErr := readCluster(args)
		m, marksErr := readMarks(args)
		own, ownErr := readSettings(args.Field("Settings"))
		if err := errors.Join(clusterErr, marksErr, ownErr); err != nil {
			return "", err
		}
		kubernetes := kubernetesSettings(c, m)
		if !own.Get("kubernetes").Get(clusterDNSKey).Empty() {
			kubernetes.Entries = slices.DeleteFunc(kubernetes.Entries, func(e serialize.Entry) bool { return e.Key.Text == clusterDNSKey })
		}
		settings, err := mergeSettings(serialize.Object(serialize.Field("kubernetes", kubernetes)), own)
		if err == nil && c == nil {
			err = serialize.MergeableTOML(settings)
		}
		if err != nil {
			return "", fmt.Errorf("args.Settings: %w", err)
		}
		return serialize.TOML(serialize.Object(serialize.Field("settings", settings)))
	})
}

func readSettings(given resolve.Value) (serialize.Node, error) {
	settings, err := given.Document()
	for _, entry := range settings.Entries {
		if entry.Key.Text == "settings" || strings.Contains(entry.Key.Text, ".") {
			err = entry.Under(errors.New(`Bottlerocket has no such group; nest maps from below "settings", as in {"kubernetes": {"max-pods": 110}}`))
		}
	}
	if err != nil {
		return settings, fmt.Errorf("args.Settings: %w", err)
	}
	return settings, nil
}

func kubernetesSettings(c *cluster, m marks) serialize.Node {
	var entries []serialize.Entry
	if c != nil {
		entries = []serialize.Entry{
			serialize.Field("cluster-name", serialize.Text(c.name.Text())),
			serialize.Field("api-server", serialize.Text(c.endpoint.Text())),
			serialize.Field("cluster-certificate", serialize.Text(c.authority)),
			serialize.Field(clusterDNSKey, serialize.Text(c.dns())),
		}
	}
	var labels, taints []serialize.Entry
	for _, label := range m.labels {
		labels = append(labels, serialize.Field(label.key, serialize.Text(label.value)))
	}
	for i, taint := range m.taints {
		if i == 0 || m.taints[i-1].key != taint.key {
			taints = append(taints, serialize.Field(taint.key, serialize.Texts(nil)))
		}
		list := &taints[len(taints)-1].Value
		list.Items = append(list.Items, serialize.Text(taint.value+":"+taint.effect))
	}
	return serialize.Object(append(entries,
		serialize.Field("node-labels", serialize.Object(labels...)),
		serialize.Field("node-taints", serialize.Object(taints...)),
	)...)
}

// mergeSettings adds the user's own settings to those that the other fields made. Neither may hide the other.
func mergeSettings(made, own serialize.Node) (serialize.Node, error) {
	if own.Kind == serialize.Null {
		return made, nil
	}
	if made.Kind != serialize.Map || own.Kind != serialize.Map {
		return made, errors.New("this is set already by Cluster, Labels or Taints; set it in one place")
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
