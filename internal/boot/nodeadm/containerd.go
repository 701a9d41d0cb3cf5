package nodeadm

import (
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/tomltext"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// The plugins that hold the settings for Kubernetes: one in version 2 of containerd's config, and two in version 3.
const (
	criPlugin     = "io.containerd.grpc.v1.cri"
	imagesPlugin  = "io.containerd.cri.v1.images"
	runtimePlugin = "io.containerd.cri.v1.runtime"
)

const criFails = "containerd will not serve the kubelet, and " + kubelet.NoJoin

// containerdConfig is one part's spec.containerd.config, which nodeadm merges over a template of its own.
type containerdConfig struct {
	part   *boot.Part
	scalar *yamltree.Node
	root   *tomltext.Node
}

func (c containerdConfig) at(offset int, rule string) boot.Position {
	return c.part.At(yamltree.LineOf(c.scalar, 1+strings.Count(c.scalar.Value[:offset], "\n")), 0).Rule(rule)
}

// checkContainerd is certain only of the syntax. The rest depends on the AMI's release of containerd.
func (c *Config) checkContainerd() []check.Finding {
	var findings []check.Finding
	var configs []containerdConfig
	for _, r := range c.roots {
		config := containerdConfig{part: r.part, scalar: yamltree.Get(r.node, "spec", "containerd", "config")}
		if yamltree.TypeOf(config.scalar) != yamltree.String || placeholder.In(config.scalar.Value) {
			continue
		}
		document := tomltext.Parse(config.scalar.Value)
		if err := document.Err; err != nil {
			findings = append(findings, config.at(err.Offset, "invalid-toml").Finding("spec.containerd.config is not valid TOML"+r.part.Document.Detail(err.Text),
				"containerd will not be configured, and "+kubelet.NoJoin, "write it after `config: |`, with each table and key once"))
			continue
		}
		config.root = document.Root
		configs = append(configs, config)
	}
	// last returns the value under [plugins] that wins the merge.
	last := func(keys ...string) (found *tomltext.Node, in containerdConfig) {
		for _, config := range configs {
			if node := config.root.Get("plugins").Get(keys...); node != nil {
				found, in = node, config
			}
		}
		return found, in
	}
	for _, plugin := range []string{criPlugin, imagesPlugin} {
		path, _ := last(plugin, "registry", "config_path")
		if mirrors, in := last(plugin, "registry", "mirrors"); mirrors != nil && len(mirrors.Children) > 0 && (path == nil || path.Text != "") {
			findings = append(findings, in.at(mirrors.Offset, "containerd-mirrors").Likely("registry.mirrors stands beside a config_path, which nodeadm sets", criFails,
				"write each mirror to /etc/containerd/certs.d/HOST/hosts.toml"))
		}
	}
	images, _ := last(imagesPlugin)
	runtime, _ := last(runtimePlugin)
	for _, table := range []string{"containerd", "cni", "registry"} {
		if old, in := last(criPlugin, table); old != nil && (images != nil || runtime != nil) {
			findings = append(findings, in.at(old.Offset, "containerd-versions").Likely("the config has tables of both version 2 and version 3",
				"nodeadm takes it for version 3, in which containerd ignores this one", "move it under "+runtimePlugin+" or "+imagesPlugin))
		}
	}
	// Without its quotes, a plugin's name is read as the table io.
	for _, name := range []string{"io", "cri"} {
		if plugin, in := last(name); plugin != nil && in.root.Get("version") == nil {
			findings = append(findings, in.at(plugin.Offset, "containerd-plugin").Likely("containerd has no plugin named "+name, "it will refuse or ignore the table",
				`write the whole name in quotes, as in [plugins."`+criPlugin+`"]`))
		}
	}
	return findings
}
