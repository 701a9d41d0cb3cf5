package bottlerocket

import (
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/base/tomltext"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

const refuses = "Bottlerocket will refuse the settings, and not finish booting"

// maxFindings is more than anyone will read, and bounds the search for what each name was meant to be.
const maxFindings = 50

func (s *Settings) report(finding check.Finding) { s.Findings = append(s.Findings, finding) }

func (s *Settings) checkRoot() {
	if at := slices.IndexFunc(s.root.Children, func(node *tomltext.Node) bool { return node.Key != "settings" }); at >= 0 {
		outside := s.root.Children[at]
		s.SelfConfiguring = true
		s.report(s.at(outside).Rule("outside-settings").Likely("key "+s.part.Document.Quote(outside.Key)+" is not under `settings`",
			"Bottlerocket will not apply it", "move it under a [settings...] table"))
	}
	if settings := s.root.Get("settings"); settings != nil {
		s.check(settings, model(), "settings", false)
	}
}

// check judges the value at a path. ownKey is set where the user chose its key.
func (s *Settings) check(node *tomltext.Node, want setting, path string, ownKey bool) {
	if want.is == "" || placeholder.In(node.Text) {
		return
	}
	if len(s.Findings) >= maxFindings {
		if len(s.Findings) == maxFindings {
			s.report(s.at(node).Rule("not-checked").Likely("the settings from here on are not checked", "", "mend the earlier ones"))
		}
		return
	}
	if node.Kind != want.is && node.Kind != want.or {
		s.wrongKind(node, want, path, ownKey)
		return
	}
	s.checkValue(node, want, path)
	for _, child := range node.Children {
		switch field, known := want.fields[child.Key]; {
		case node.Kind == tomltext.Array:
			s.check(child, *want.each, path+"[]", false)
		case want.each != nil:
			s.check(child, *want.each, path+"."+s.part.Document.Quote(child.Key), true)
			if child.Kind == want.each.is {
				s.checkWord(child, child.Key, want.keys, path)
			}
		case known:
			s.check(child, field, path+"."+child.Key, false)
		case want.fields != nil && s.unknowns < maxFindings:
			s.unknowns++
			s.unknown(child, want, path)
		}
	}
}

func (s *Settings) wrongKind(node *tomltext.Node, want setting, path string, ownKey bool) {
	fault, fix := fmt.Sprintf("%s is %s, not %s", path, node.Kind, want.is), "write "+string(want.is)
	switch {
	case node.Kind == tomltext.Table && ownKey:
		fault, fix = "the dots in the key that starts "+path+" make tables", "put the whole key in quotes"
	case node.Kind == tomltext.String && (want.is == tomltext.Integer || want.is == tomltext.Boolean):
		fix = "remove the quotes"
	case want.is == tomltext.String && len(node.Children) == 0 && node.Kind != tomltext.Array && node.Kind != tomltext.Table:
		fix = "put it in quotes"
	}
	finding := s.at(node).Rule("setting-type", path).Finding(fault, refuses, fix)
	if strings.HasPrefix(path, "settings.kubernetes.node-labels.") {
		s.Labels = append(s.Labels, finding)
	} else {
		s.report(finding)
	}
}

func (s *Settings) checkValue(node *tomltext.Node, want setting, path string) {
	switch {
	case node.Kind == tomltext.Integer && want.most != 0:
		if number, _ := strconv.ParseInt(node.Raw, 0, 64); number < want.least || number > want.most {
			s.report(s.at(node).Rule("setting-value", path).Finding(path+" is out of range", refuses, fmt.Sprintf("use %d to %d", want.least, want.most)))
		}
	case want.base64:
		if _, err := base64.StdEncoding.DecodeString(node.Text); err != nil {
			s.report(s.at(node).Rule("setting-value", path).Finding(path+" is not base64", refuses, "encode it"))
		}
	case node.Kind == tomltext.String:
		s.checkWord(node, node.Text, want.words, path)
	}
}

func (s *Settings) checkWord(node *tomltext.Node, word string, known []string, path string) {
	if known != nil && !slices.Contains(known, word) {
		s.report(s.at(node).Rule("setting-value", path).Likely(path+" does not know "+s.part.Document.Quote(word), refuses, suggest.Hint(word, known)))
	}
}

func (s *Settings) unknown(node *tomltext.Node, parent setting, path string) {
	finding := s.at(node).Rule("unknown-setting", path+"."+node.Key).Likely(path+" has no setting "+s.part.Document.Quote(node.Key), refuses, "")
	if path == "settings.kubernetes" && s.part.Document.Reader.Merger == boot.Karpenter {
		finding.Effect = "Karpenter will drop it"
	}
	closest, misspelt := suggest.Closest(node.Key, slices.Sorted(maps.Keys(parent.fields)))
	switch home := homeOf(node.Key); {
	case misspelt && slices.Contains(clusterKeys, closest) && s.lacksOnly(closest):
		return // Missing has it
	case strings.Contains(node.Key, "."):
		finding.Fix = "take the quotes off the key, so that its dots make tables"
	case home != "":
		finding.Fix = "move it under [" + home + "]"
	case misspelt:
		finding.Fix = fmt.Sprintf("did you mean %q?", closest)
	case path == "settings":
		return
	default:
		finding.Effect += ", unless the setting is newer than this check"
	}
	s.report(finding)
}

// lacksOnly reports whether the document states its cluster, but for one key.
func (s *Settings) lacksOnly(key string) bool {
	missing, _ := s.Missing()
	return slices.Equal(missing, []string{key})
}

// homeOf returns the table that has a setting of a name, or "".
func homeOf(name string) string {
	if _, found := model().fields[name]; found {
		return "settings"
	}
	for _, group := range []string{"kubernetes", "ecs"} {
		if _, found := model().fields[group].fields[name]; found {
			return "settings." + group
		}
	}
	return ""
}
