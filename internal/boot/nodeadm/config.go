package nodeadm

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// Config is a document's NodeConfig parts, merged.
type Config struct {
	// Findings hold whoever reads the document. Missing fields are not among them, since EKS may supply those.
	Findings []check.Finding
	Cluster  kubelet.Cluster
	Flags    *kubelet.Flags
	// Incomplete is set where a part could not be read, so that nothing can be called missing.
	Incomplete bool

	roots []root
	// excused are the paths that have a finding already, under a wrong name or type.
	excused []string
}

type root struct {
	part *boot.Part
	node *yamltree.Node
}

// Read returns a document's NodeConfig, or nil if it has none.
func Read(document *boot.Document) *Config {
	if !document.Has(boot.NodeConfig) {
		return nil
	}
	c := &Config{Incomplete: !document.MIME.Whole()}
	for _, part := range document.Parts {
		switch {
		case part.Kind != boot.NodeConfig:
			c.Incomplete = c.Incomplete || boot.LooksLikeNodeConfig(part.Body)
		case part.Nested || document.MIME != nil && !document.MIME.Multipart && !document.IsOneYAMLMap():
			c.Incomplete = true
			c.Findings = append(c.Findings, part.Start().Rule("not-top-level").Finding("the NodeConfig is not a top-level part of a multipart document", "nodeadm will not find it", "move it there"))
		default:
			if node := (decoder{config: c, part: part}).decode(); node != nil {
				c.roots = append(c.roots, root{part: part, node: node})
			} else {
				c.Incomplete = true
			}
		}
	}
	c.validate()
	return c
}

func (c *Config) excuse(path string) { c.excused = append(c.excused, path) }

// last returns the value under spec that wins the merge: that of the last part in which it is not empty.
func (c *Config) last(keys ...string) (*boot.Part, *yamltree.Node) {
	for _, r := range slices.Backward(c.roots) {
		node := yamltree.Get(yamltree.Get(r.node, "spec"), keys...)
		if !yamltree.IsEmpty(node) {
			return r.part, node
		}
	}
	return nil, nil
}

func (c *Config) text(keys ...string) *boot.Value {
	if part, node := c.last(keys...); yamltree.TypeOf(node) == yamltree.String {
		return kubelet.Stated(part.AtNode(node), node.Value)
	}
	return nil
}

// Missing returns the required fields of spec.cluster that no part sets, and whether any part sets some.
func (c *Config) Missing() (missing []string, some bool) {
	required := []string{"name", "apiServerEndpoint", "certificateAuthority", "cidr"}
	if _, outpost := c.last("cluster", "enableOutpost"); yamltree.IsTrue(outpost) {
		required = append(required, "id")
	}
	for _, name := range required {
		_, node := c.last("cluster", name)
		excused := slices.ContainsFunc(c.excused, func(path string) bool { return strings.HasPrefix("spec.cluster."+name+".", path+".") })
		if some = some || node != nil; node == nil && !excused && !c.Incomplete {
			missing = append(missing, name)
		}
	}
	return missing, some
}

// ClusterPosition returns where the cluster's fields are, or would go. The config must not be Incomplete.
func (c *Config) ClusterPosition() boot.Position {
	if part, node := c.last("cluster"); node != nil {
		return part.AtNode(node)
	}
	return c.roots[0].part.AtNode(c.roots[0].node)
}

func (c *Config) validate() {
	_, ownDNS := c.last("kubelet", "config", "clusterDNS")
	c.Cluster = kubelet.Cluster{
		Name: c.text("cluster", "name"), Endpoint: c.text("cluster", "apiServerEndpoint"),
		CertificateAuthority: c.text("cluster", "certificateAuthority"), CIDR: c.text("cluster", "cidr"), OwnDNS: ownDNS != nil,
	}
	var flags []boot.Value
	for _, r := range c.roots {
		spec := yamltree.Get(r.node, "spec")
		for _, flag := range yamltree.Items(yamltree.Get(spec, "kubelet", "flags")) {
			text := flag.Value
			if yamltree.TypeOf(flag) != yamltree.String {
				text = "$" // it has a finding already
			}
			flags = append(flags, boot.Value{Position: r.part.AtNode(flag), Text: text})
			c.Cluster.OwnDNS = c.Cluster.OwnDNS || strings.Contains(flag.Value, "--cluster-dns")
		}
		c.checkSettings(r)
		for _, gate := range yamltree.Entries(yamltree.Get(spec, "featureGates")) {
			c.checkName(r.part, gate.Key, "feature gate", "InstanceIdNodeName", "FastImagePull")
		}
	}
	c.Flags = kubelet.ReadFlags(flags)
	c.Findings = slices.Concat(c.Findings, c.Cluster.Check(), c.Flags.Findings, c.checkContainerd())
	if _, taints := c.last("kubelet", "config", "registerWithTaints"); c.Flags.Taints != nil &&
		slices.ContainsFunc(yamltree.Items(taints), func(taint *yamltree.Node) bool {
			return !strings.Contains(c.Flags.Taints.Text, yamltree.Text(yamltree.Get(taint, "key")))
		}) {
		c.Findings = append(c.Findings, c.Flags.Taints.Rule("taints-replaced").Likely("--register-with-taints replaces spec.kubelet.config.registerWithTaints",
			"the node will lack the taints that are set there", "put all the taints in one of the two"))
	}

	strategy := c.text("instance", "localStorage", "strategy")
	if strategy != nil && !slices.Contains([]string{"raid0", "raid10", "mount", "none"}, strings.ToLower(strategy.Text)) {
		hint := suggest.Hint(strategy.Text, []string{"RAID0", "RAID10", "Mount"})
		finding := strategy.Rule("storage-strategy").Finding("unknown storage strategy "+strategy.Quoted(), "nodeadm will fail when it sets up the disks", hint)
		c.Findings = append(c.Findings, finding)
	}
	part, mounts := c.last("instance", "localStorage", "disabledMounts")
	for _, mount := range yamltree.Items(mounts) {
		c.checkName(part, mount, "mount", "Containerd", "PodLogs", "SOCI")
	}
}

// checkSettings judges a part's KubeletConfiguration. nodeadm merges those unread, so a later part may mend a fault.
func (c *Config) checkSettings(r root) {
	config := yamltree.Get(r.node, "spec", "kubelet", "config")
	findings := kubelet.CheckSettings(r.part, config, "spec.kubelet.config")
	if len(findings) == 0 {
		return
	}
	later := map[string]bool{}
	for _, other := range c.roots[slices.Index(c.roots, r)+1:] {
		for _, entry := range yamltree.Entries(yamltree.Get(other.node, "spec", "kubelet", "config")) {
			later[entry.Key.Value] = true
		}
	}
	overridden := slices.ContainsFunc(yamltree.Entries(config), func(entry yamltree.Entry) bool { return later[entry.Key.Value] })
	for _, finding := range findings {
		finding.Likely = finding.Likely || overridden
		c.Findings = append(c.Findings, finding)
	}
}

// checkName reports a name that nodeadm would pass over: certainly if it is a slip, and otherwise it may just be new.
func (c *Config) checkName(part *boot.Part, node *yamltree.Node, what string, known ...string) {
	if yamltree.TypeOf(node) != yamltree.String || slices.Contains(known, node.Value) || placeholder.In(node.Value) {
		return
	}
	finding := part.AtNode(node).Rule("unknown-name", node.Value).Finding("unknown "+what+" "+part.Document.Quote(node.Value), ignores, suggest.Hint(node.Value, known))
	_, misspelt := suggest.Closest(node.Value, known)
	finding.Likely = !misspelt
	c.Findings = append(c.Findings, finding)
}
