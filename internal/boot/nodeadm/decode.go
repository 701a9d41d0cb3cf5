package nodeadm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

const (
	rejects = "nodeadm will reject it, and the node will not join"
	ignores = "nodeadm will ignore it"
)

// decoder reads one part.
type decoder struct {
	config *Config
	part   *boot.Part
}

func (d decoder) report(finding check.Finding) {
	d.config.Findings = append(d.config.Findings, finding)
}

// decode returns the part's root, or nil if nothing more can be learnt from the part.
func (d decoder) decode() *yamltree.Node {
	part := d.part
	if part.Spoilt {
		return nil
	}
	switch tree := part.YAML(); {
	case tree.Err != nil:
		d.config.Findings = append(d.config.Findings, placeholder.YAMLFault(part, "the NodeConfig", rejects)...)
	case tree.Root == nil:
		d.report(part.At(1, 0).Rule("not-a-mapping").Finding("the NodeConfig is empty, or its first YAML document is", rejects, "remove the part, or the extra ---"))
	case yamltree.TypeOf(tree.Root) != yamltree.Map:
		d.report(part.Start().Rule("not-a-mapping").Finding("the NodeConfig is "+string(yamltree.TypeOf(tree.Root))+", not a mapping", rejects, "start it with apiVersion and kind"))
	default:
		if tree.Second > 0 && !tree.SecondIsEmpty {
			d.config.Incomplete = true
			d.report(part.At(tree.Second, 0).Rule("second-document").Finding("a second YAML document starts here", "nodeadm reads only the first", "give each NodeConfig a MIME part of its own"))
		}
		d.identify(tree.Root, "apiVersion", "node.eks.aws/v1alpha1")
		d.identify(tree.Root, "kind", "NodeConfig")
		d.walk(tree.Root, schema, "")
		return tree.Root
	}
	return nil
}

// identify checks apiVersion or kind, whose names alone are read in any case.
func (d decoder) identify(root *yamltree.Node, name, want string) {
	var found *yamltree.Node
	for _, entry := range yamltree.Entries(root) {
		if strings.EqualFold(entry.Key.Value, name) {
			found = entry.Value
		}
	}
	fix := fmt.Sprintf("write `%s: %s`", name, want)
	if found == nil {
		d.report(d.part.AtNode(root).Rule("wrong-identity", name).Finding("the NodeConfig has no "+name, rejects, fix))
	} else if found.Value != want && !placeholder.In(found.Value) {
		d.report(d.part.AtNode(found).Rule("wrong-identity", name).Finding(name+" is "+d.part.Document.Quote(found.Value), rejects, fix))
	}
}

func (d decoder) walk(node *yamltree.Node, want field, path string) {
	got := yamltree.TypeOf(node)
	if got == yamltree.Null || want.is == "" {
		return
	}
	if got != want.is {
		d.wrongType(node, got, want.is, path)
		return
	}
	for _, lost := range yamltree.Repeats(node) {
		d.config.Incomplete = true
		finding := d.part.AtNode(lost.Key).Rule("repeated-key", join(path, lost.Key.Value)).Finding("key "+d.part.Document.Quote(lost.Key.Value)+" is repeated",
			"nodeadm keeps only the last", "merge the two")
		// Overriding a single value may be meant.
		finding.Likely = len(lost.Value.Content) == 0
		d.report(finding)
	}
	for _, item := range yamltree.Items(node) {
		d.walk(item, *want.each, path+"[]")
	}
	for _, entry := range yamltree.Entries(node) {
		name := entry.Key.Value
		switch child, known := want.fields[name]; {
		case want.each != nil:
			d.walk(entry.Value, *want.each, path+".*")
		case known:
			d.walk(entry.Value, child, join(path, name))
		case want.fields != nil && (path != "" || !strings.EqualFold(name, "apiVersion") && !strings.EqualFold(name, "kind")):
			d.unknownField(entry, want, path)
		}
	}
}

func (d decoder) wrongType(node *yamltree.Node, got, want yamltree.Type, path string) {
	d.config.excuse(path)
	// Unquoted, {{ name }} is a mapping.
	if placeholder.OnLine(d.part, node.Line) {
		return
	}
	fix := "write " + string(want)
	switch {
	case want == yamltree.String && (got == yamltree.Number || got == yamltree.Boolean):
		fix = "put it in quotes"
	case want == yamltree.Boolean:
		fix = "write true or false, without quotes"
	case path == "spec.containerd.config":
		fix = "write the TOML as a string, after `config: |`"
	}
	d.report(d.part.AtNode(node).Rule("field-type", path).Finding(fmt.Sprintf("%s is %s, not %s", path, got, want), rejects, fix))
}

func (d decoder) unknownField(entry yamltree.Entry, parent field, path string) {
	name := entry.Key.Value
	if entry.Value.Anchor != "" || slices.Contains(hybridFields, join(path, name)) {
		d.config.Incomplete = d.config.Incomplete || entry.Value.Anchor == ""
		return
	}
	finding := d.part.AtNode(entry.Key).Rule("unknown-field", join(path, name)).Finding("unknown field "+d.part.Document.Quote(name), ignores, "")
	homes := schema.homes(name, "")
	if kubelet.IsSetting(name) && (path == "spec.kubelet" || path == "spec" && len(homes) == 0) {
		homes = []string{"spec.kubelet.config." + name}
	}
	if home, renamed := otherNames[join(path, name)]; renamed {
		homes = []string{home}
	}
	// Any future object may have a name, an id or a config.
	generic := slices.Contains([]string{"name", "id", "config"}, name) && path != "spec" && path != ""
	closest, misspelt := suggest.Closest(name, slices.Sorted(maps.Keys(parent.fields)))
	switch {
	case len(homes) > 0 && !generic:
		finding.Fix = "move it to " + strings.Join(homes, " or ")
		d.config.excuse(homes[0])
	case misspelt:
		finding.Fix = fmt.Sprintf("did you mean %q?", closest)
		d.config.excuse(join(path, closest))
	case path == "spec.kubelet" && (strings.HasSuffix(strings.ToLower(name), "labels") || strings.HasSuffix(strings.ToLower(name), "taints")):
		finding.Fix, finding.Likely = "use --node-labels or --register-with-taints in spec.kubelet.flags", true
	default:
		finding.Effect, finding.Likely = ignores+", unless the field is newer than this check", true
	}
	d.report(finding)
}
