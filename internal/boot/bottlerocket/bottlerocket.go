// Package bottlerocket reads user data as Bottlerocket does, and knows what EKS's merge of it cannot handle.
package bottlerocket

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/base/tomltext"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
)

const stopsBoot = "Bottlerocket will not finish booting"

// Settings is a TOML document. When Syntax is set, the rest is empty.
type Settings struct {
	Syntax *check.Finding
	// Findings are about the names and types of settings.
	Findings []check.Finding
	// Labels are the findings for node labels and taints, and Unmergeable those that hold only where EKS merges.
	Labels, Unmergeable []check.Finding
	Cluster             kubelet.Cluster
	// Kubernetes is where settings.kubernetes starts, or nil.
	Kubernetes *boot.Position
	// SelfConfiguring is set where something other than user data may supply the cluster.
	SelfConfiguring bool

	part *boot.Part
	root *tomltext.Node
	// unknowns counts the names that were searched for, reported or not.
	unknowns int
}

// Read parses a part.
func Read(part *boot.Part) *Settings {
	document := tomltext.Parse(part.Body)
	s := &Settings{part: part, root: document.Root}
	if err := document.Err; err != nil {
		s.Syntax = new(part.AtOffset(err.Offset).Rule("invalid-toml").Finding("the settings are not valid TOML"+part.Document.Detail(err.Text),
			stopsBoot, "write each table and key once, and quote each string"))
		return s
	}
	if newer := document.Newer; newer != nil {
		finding := part.AtOffset(newer.Offset).Rule("toml-1.1").Finding(newer.Text+", which needs TOML 1.1", "Bottlerocket reads 1.0, and will not finish booting",
			`give a table a [header] of its own, and write escapes as \u001b`)
		// Karpenter writes the settings anew.
		finding.Likely = part.Document.Reader.Merger == boot.Karpenter
		s.Findings = append(s.Findings, finding)
	}
	s.readKubernetes()
	s.checkRoot()
	s.checkMerge(document)
	return s
}

func (s *Settings) at(node *tomltext.Node) boot.Position { return s.part.AtOffset(node.Offset) }

// Has reports whether the document sets something under `settings`.
func (s *Settings) Has(keys ...string) bool { return s.root.Get("settings").Get(keys...) != nil }

func (s *Settings) readKubernetes() {
	s.SelfConfiguring = s.Has("bootstrap-containers") || s.Has("bootstrap-commands") || s.Has("kubernetes", "standalone-mode")
	table := s.root.Get("settings", "kubernetes")
	if table == nil {
		return
	}
	s.Kubernetes = new(s.at(table))
	stated := func(key string) *boot.Value {
		if node := table.Get(key); node != nil && node.Kind == tomltext.String {
			return kubelet.Stated(s.at(node), node.Text)
		}
		return nil
	}
	s.Cluster = kubelet.Cluster{Name: stated("cluster-name"), Endpoint: stated("api-server"), CertificateAuthority: stated("cluster-certificate")}
	for _, label := range s.marks(table.Get("node-labels")) {
		if label.Kind == tomltext.String {
			s.Labels = append(s.Labels, kubelet.CheckLabel(boot.Value{Position: s.at(label), Text: label.Key}, label.Text)...)
		}
	}
	for _, taint := range s.marks(table.Get("node-taints")) {
		s.checkTaints(taint)
	}
}

// marks returns a table's labels or taints, up to more than 16 KB can hold without gzip.
func (s *Settings) marks(table *tomltext.Node) []*tomltext.Node {
	const most = 2500
	all := entries(table)
	if len(all) > most {
		s.report(s.at(all[most]).Rule("not-checked").Likely("the labels or taints from here on are not checked", "", "set fewer"))
	}
	return all[:min(len(all), most)]
}

func entries(table *tomltext.Node) []*tomltext.Node {
	if table == nil || table.Kind != tomltext.Table {
		return nil
	}
	return table.Children
}

// checkTaints judges the "value:Effect" of one key, or its array of them.
func (s *Settings) checkTaints(key *tomltext.Node) {
	values := []*tomltext.Node{key}
	if key.Kind == tomltext.Array {
		values = key.Children[:min(len(key.Children), len(kubelet.Effects)+1)] // any more would repeat an effect
	}
	var taints kubelet.Taints
	for _, node := range values {
		if node.Kind != tomltext.String {
			continue
		}
		value, effect, _ := strings.Cut(node.Text, ":")
		findings := taints.Check(boot.Value{Position: s.at(node), Text: key.Key}, kubelet.Taint{Key: key.Key, Value: value, Effect: effect})
		if len(findings) > 0 && effect == "" {
			findings[0].Fix = `write "value:NoSchedule", or ":NoSchedule" for a taint without a value`
		}
		// Karpenter writes its own taints over these.
		if len(findings) > 0 && s.part.Document.Reader.Merger == boot.Karpenter {
			findings[0].Likely = true
		}
		s.Labels = append(s.Labels, findings...)
	}
}

// clusterKeys are the keys of settings.kubernetes that a node needs.
var clusterKeys = []string{"cluster-name", "api-server", "cluster-certificate"}

// Missing returns those of clusterKeys that the document lacks, and a key that may be a slip of the first.
func (s *Settings) Missing() (missing []string, slip string) {
	missing = slices.DeleteFunc(slices.Clone(clusterKeys), func(key string) bool { return s.Has("kubernetes", key) })
	var keys []string
	for _, node := range entries(s.root.Get("settings", "kubernetes")) {
		keys = append(keys, node.Key)
	}
	if len(missing) > 0 {
		slip, _ = suggest.Closest(missing[0], keys)
	}
	return missing, slip
}
