package cloudinit

import (
	"fmt"
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// CheckMerge reports each list or mapping that takes the place of an earlier part's, as it does unless the later part
// says how to merge. Its findings are likely, since that may be meant.
func CheckMerge(document *boot.Document) []check.Finding {
	if len(document.Parts) < 2 {
		return nil
	}
	type setting struct {
		part  int
		value *yamltree.Node
	}
	var findings []check.Finding
	merged := map[string]setting{}
	for _, part := range document.Parts {
		if part.Kind != boot.CloudConfig || part.Jinja || part.Spoilt {
			continue
		}
		root := part.YAML().Root
		saysHow := yamltree.Get(root, "merge_how") != nil || yamltree.Get(root, "merge_type") != nil ||
			part.Header.Get("Merge-Type") != "" || part.Header.Get("X-Merge-Type") != ""
		for _, entry := range yamltree.Entries(root) {
			name := entry.Key.Value
			if earlier := merged[name]; !saysHow && earlier.part != part.Number && loses(earlier.value, entry.Value) {
				findings = append(findings, part.AtNode(entry.Key).Rule("replaced-key", name).Likely(fmt.Sprintf("part %d also sets %s", earlier.part, document.Quote(name)),
					"cloud-init keeps only the last", "join the parts, or add `merge_how: list(append)+dict(no_replace,recurse_list)` to this one"))
			}
			if name != "merge_how" && name != "merge_type" {
				merged[name] = setting{part: part.Number, value: entry.Value}
			}
		}
	}
	return findings
}

// loses reports whether a later value lacks the items or the keys of an earlier one.
func loses(earlier, later *yamltree.Node) bool {
	kept, items := yamltree.Items(earlier), yamltree.Items(later)
	if len(kept) > len(items) || !slices.EqualFunc(kept, items[:len(kept)], yamltree.Equal) {
		return true
	}
	keys := map[string]bool{}
	for _, entry := range yamltree.Entries(later) {
		keys[entry.Key.Value] = true
	}
	return slices.ContainsFunc(yamltree.Entries(earlier), func(entry yamltree.Entry) bool { return !keys[entry.Key.Value] })
}
