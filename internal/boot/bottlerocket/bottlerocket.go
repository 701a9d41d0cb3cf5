// Package bottlerocket reads user data as Bottlerocket does, and knows what EKS's merge of it cannot handle.
package bottlerocket

import (
	"bytes"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/base/tomltext"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
)

// Settings is a TOML document. When Syntax is set, the rest is empty.
type Settings struct {
	Syntax *check.Finding
	// Outside are the findings for keys that are not under `settings`.
	Outside []check.Finding
	// Labels are the findings for node labels, and Unmergeable those that hold only where EKS merges.
	Labels, Unmergeable []check.Finding
	Cluster             kubelet.Cluster
	// Kubernetes is where settings.kubernetes starts, or nil.
	Kubernetes *boot.Position
	// SelfConfiguring is set where something other than user data may supply the cluster.
	SelfConfiguring bool

	part *boot.Part
	keys []string // those of settings.kubernetes
}

// Read parses a part.
func Read(part *boot.Part) *Settings {
	s := &Settings{part: part}
	if err := tomltext.Check(part.Body); err != nil {
		finding := part.At(err.Line, err.Column).Finding("the settings are not valid TOML"+part.Document.Detail(err.Text),
			"Bottlerocket will not finish booting", "write each table and key once, and quote each string")
		if err.Limit {
			finding = part.At(1, 0).Likely("the TOML is not checked: "+err.Text, "", "")
		}
		s.Syntax = &finding
		return s
	}
	var parser unstable.Parser
	parser.Reset([]byte(part.Body))
	var table []string
	for parser.NextExpression() {
		switch node := parser.Expression(); node.Kind {
		case unstable.Table, unstable.ArrayTable:
			var at boot.Position
			table, at = s.key(node, nil)
			s.note(table, at, nil)
		case unstable.KeyValue:
			s.keyValue(node, table)
		}
	}
	return s
}

func (s *Settings) raw(node *unstable.Node) string {
	return s.part.Body[node.Raw.Offset : node.Raw.Offset+node.Raw.Length]
}

func (s *Settings) unmergeable(at boot.Position, what, fix string) {
	s.Unmergeable = append(s.Unmergeable, at.Finding("EKS cannot merge "+what, "the node group will fail", fix))
}

func (s *Settings) key(node *unstable.Node, table []string) (path []string, at boot.Position) {
	path = slices.Clone(table)
	for keys := node.Key(); keys.Next(); {
		key := keys.Node()
		if len(path) == len(table) {
			at = s.part.AtOffset(int(key.Raw.Offset))
		}
		path = append(path, string(key.Data))
		switch raw := s.raw(key); {
		case bytes.ContainsAny(key.Data, `"'`):
			s.unmergeable(at, "a quote inside a quoted key", "rename the key")
		case node.Kind != unstable.KeyValue && (strings.HasPrefix(raw, `"`) || strings.HasPrefix(raw, "'")):
			s.unmergeable(at, "a table header with a quoted key", "put the quoted key on the left of an = under the parent table")
		}
	}
	return path, at
}

func (s *Settings) keyValue(node *unstable.Node, table []string) {
	path, at := s.key(node, table)
	s.note(path, at, node.Value())
	s.value(node.Value(), path, at)
}

func (s *Settings) value(node *unstable.Node, path []string, at boot.Position) {
	if node.Kind == unstable.String && strings.HasPrefix(s.raw(node), `"`) && strings.Contains(strings.ReplaceAll(s.raw(node), `\\`, ""), `\"`) {
		s.unmergeable(at, "an escaped quote in a value", "write it as a 'literal string'")
	}
	first := unstable.Invalid
	for children := node.Children(); children.Next(); {
		child := children.Node()
		switch {
		case child.Kind == unstable.KeyValue:
			s.keyValue(child, path)
			continue
		case first == unstable.Invalid:
			first = child.Kind
		case child.Kind != first:
			s.unmergeable(at, "an array of mixed types", "give every item one type")
		}
		s.value(child, path, at)
	}
}

// note takes what policies need from one table header or key.
func (s *Settings) note(path []string, at boot.Position, value *unstable.Node) {
	if path[0] != "settings" {
		if len(s.Outside) == 0 {
			s.SelfConfiguring = true
			s.Outside = append(s.Outside, at.Likely("key "+s.part.Document.Quote(path[0])+" is not under `settings`", "Bottlerocket will not apply it", "move it under a [settings...] table"))
		}
		return
	}
	if len(path) > 1 && strings.HasPrefix(path[1], "bootstrap-") {
		s.SelfConfiguring = true
	}
	if len(path) < 2 || path[1] != "kubernetes" {
		return
	}
	if s.Kubernetes == nil {
		s.Kubernetes = &at
	}
	if len(path) < 3 || value == nil {
		return
	}
	s.keys = append(s.keys, path[2])
	text := ""
	if value.Kind == unstable.String {
		text = string(value.Data)
	}
	switch path[2] {
	case "cluster-name":
		s.Cluster.Name = kubelet.Stated(at, text)
	case "api-server":
		s.Cluster.Endpoint = kubelet.Stated(at, text)
	case "cluster-certificate":
		s.Cluster.CertificateAuthority = kubelet.Stated(at, text)
	case "standalone-mode":
		s.SelfConfiguring = true
	case "node-labels":
		if len(path) == 4 {
			s.Labels = append(s.Labels, kubelet.CheckLabel(boot.Value{Position: at, Text: path[3]}, text)...)
		} else if len(path) > 4 {
			s.Labels = append(s.Labels, at.Finding("the dots in this label's key make tables", "Bottlerocket will refuse the settings", "put the key in quotes"))
		}
	}
}

// Missing returns the keys of settings.kubernetes that a node needs and the document lacks, and a key that may be a slip
// of the first.
func (s *Settings) Missing() (missing []string, slip string) {
	for _, key := range []string{"cluster-name", "api-server", "cluster-certificate"} {
		if !slices.Contains(s.keys, key) {
			missing = append(missing, key)
		}
	}
	if len(missing) > 0 {
		slip, _ = suggest.Closest(missing[0], s.keys)
	}
	return missing, slip
}
