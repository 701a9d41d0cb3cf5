package bottlerocket

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/tomltext"
)

// checkMerge finds what the EKS user guide, in its page on launch templates, says that the merge cannot handle.
func (s *Settings) checkMerge(document tomltext.Document) {
	for _, offset := range document.QuotedHeaders {
		s.unmergeable(offset, "unmergeable-header", "a table header with a quoted key", "put the quoted key on the left of an = under the parent table")
	}
	// Bottlerocket has no other way to write this setting than as pairs of an address and an array.
	hosts := document.Root.Get("settings", "network", "hosts")
	var visit func(*tomltext.Node)
	visit = func(node *tomltext.Node) {
		switch {
		case node == hosts:
			return
		case strings.ContainsAny(node.Key, `"'`):
			s.unmergeable(node.Offset, "unmergeable-key", "a quote inside a quoted key", "rename the key")
		case strings.HasPrefix(node.Raw, `"`) && strings.Contains(strings.ReplaceAll(node.Raw, `\\`, ""), `\"`):
			s.unmergeable(node.Offset, "unmergeable-value", "an escaped quote in a value", "write it as a 'literal string'")
		case node.Kind == tomltext.Array && slices.ContainsFunc(node.Children, func(item *tomltext.Node) bool { return item.Kind != node.Children[0].Kind }):
			s.unmergeable(node.Offset, "unmergeable-array", "an array of mixed types", "give every item one type")
		}
		for _, child := range node.Children {
			visit(child)
		}
	}
	visit(document.Root)
}

func (s *Settings) unmergeable(offset int, rule, what, fix string) {
	if len(s.Unmergeable) < maxFindings {
		s.Unmergeable = append(s.Unmergeable, s.part.AtOffset(offset).Rule(rule).Finding("EKS cannot merge "+what, "the node group will fail", fix))
	}
}
