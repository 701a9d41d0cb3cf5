package placeholder

import (
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/tomltext"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// zone is what becomes of a line of a NodeConfig or of Bottlerocket's settings.
type zone int

const (
	// free text is only passed on, and may mean something to whatever gets it.
	free zone = iota
	// flag is an argument of the kubelet, which nothing expands.
	flag
	// checked is a cluster's value, a label or a taint, or anything in a part that does not parse: no slot is valid there.
	checked
)

func (f *finder) zoneOf(line int) zone {
	if !f.literal {
		return free
	}
	if f.zones == nil {
		f.zones = zonesOf(f.part)
	}
	return f.zones[line-1]
}

func zonesOf(part *boot.Part) []zone {
	var sections []yamltree.Entry
	var broken bool
	if part.Kind == boot.TOML {
		broken = tomltext.Parse(part.Body).Err != nil
	} else {
		sections, broken = yamltree.Entries(yamltree.Get(part.YAML().Root, "spec")), part.YAML().Err != nil
	}
	var zones []zone
	section := ""
	for line := range strings.Lines(part.Body) {
		for ; len(sections) > 0 && sections[0].Key.Line <= len(zones)+1; sections = sections[1:] {
			section = sections[0].Key.Value
		}
		key, _, _ := strings.Cut(line, "=")
		if part.Kind == boot.TOML && strings.HasPrefix(strings.TrimSpace(line), "[") {
			section = line
		}
		switch {
		case broken, section == "cluster", containsAny(section, "node-labels", "node-taints"), containsAny(line, "--node-labels", "--register-with-taints"),
			part.Kind == boot.TOML && containsAny(key, "cluster-", "api-server", "node-labels", "node-taints"):
			zones = append(zones, checked)
		case section == "kubelet" && strings.Contains(line, "--"):
			zones = append(zones, flag)
		default:
			zones = append(zones, free)
		}
	}
	return zones
}

func containsAny(text string, words ...string) bool {
	for _, word := range words {
		if strings.Contains(text, word) {
			return true
		}
	}
	return false
}

// isQuotedName reports whether a mark stands in a cluster's name that was quoted to keep it as it is, and does not ask
// for the name.
func isQuotedName(line, text string) bool {
	key, value, _ := strings.Cut(strings.Replace(line, "=", ":", 1), ":")
	return strings.HasSuffix(strings.Trim(key, `" `), "name") && strings.HasPrefix(strings.TrimSpace(value), `"`) &&
		!containsAny(strings.ReplaceAll(strings.ToLower(text), "hostname", ""), "cluster", "name", "eks")
}
