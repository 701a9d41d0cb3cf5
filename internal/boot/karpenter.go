package boot

import (
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
)

// NodeClassReader returns who reads an EC2NodeClass's user data. Its family is spec.amiFamily, or else that of an alias.
func NodeClassReader(spec prop.Node) Reader {
	reader, stated := Reader{Merger: Karpenter}, spec.Get("amiFamily")
	for _, alias := range spec.Select("amiSelectorTerms[].alias") {
		if name, _, _ := strings.Cut(alias.Str(), "@"); name != "" {
			reader.Family = karpenterFamily(name)
		}
	}
	switch {
	case stated.Str() == "Custom":
		reader.Merger = Nobody
	case stated.Set():
		reader.Family = karpenterFamily(stated.Str())
	// It may turn out to be Custom, and a patch may leave it out.
	case stated.Unknown(), reader.Family == AnyFamily:
		reader.Merger = UnknownMerger
	}
	return reader
}

func karpenterFamily(name string) Family {
	if hasPrefixFold(name, "windows") {
		return Windows
	}
	return map[string]Family{"al2023": AL2023, "al2": AL2, "bottlerocket": Bottlerocket}[strings.ToLower(name)]
}

// IsMIMEToKarpenter is Karpenter's own test, which minds the case of the first header.
func IsMIMEToKarpenter(text string) bool {
	text = strings.TrimSpace(text)
	return strings.HasPrefix(text, "MIME-Version:") || strings.HasPrefix(text, "Content-Type:")
}

// IsYAMLMap reports whether the part parses as a mapping, which Karpenter takes for a NodeConfig on AL2023.
func (p *Part) IsYAMLMap() bool {
	return p.YAML().Err == nil && yamltree.TypeOf(p.YAML().Root) == yamltree.Map
}

// bareKind returns the kind of a text that is not MIME. Karpenter and Lightsail need no marker to run a script.
func (r Reader) bareKind(text string) Kind {
	kind := Sniff(text)
	switch wraps := r.Merger == Karpenter && r.Family != AnyFamily || r.Merger == Lightsail; {
	case kind != Unrecognised || !wraps || r.Family == Bottlerocket:
		return kind
	case r.Family != Windows:
		return Script
	case r.Merger == Karpenter:
		return PowerShell
	}
	return kind
}
