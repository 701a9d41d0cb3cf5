package kubelet

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

const quotes = `"'\`

// CheckFlags judges the kubelet's flags, which are joined with spaces and split again.
func CheckFlags(flags []boot.Value) []check.Finding {
	var findings []check.Finding
	// wanting is the flag whose value the next word is.
	wanting := ""
	for _, flag := range flags {
		// A quoted value or a variable may hold spaces.
		splits := !strings.ContainsAny(flag.Text, quotes+"$") && !placeholder.In(flag.Text)
		for text := range strings.FieldsSeq(flag.Text) {
			word := boot.Value{Position: flag.Position, Text: strings.Trim(text, quotes)}
			name, value, joined := strings.Cut(word.Text, "=")
			switch {
			case name == "--kubelet-extra-args":
				findings = append(findings, word.Finding(name+" is a flag of AL2's bootstrap.sh, not of the kubelet", Exits, "list the kubelet's flags themselves"))
				return findings
			case strings.HasPrefix(name, "-") && !joined:
				wanting = name
				continue
			case strings.HasPrefix(name, "-"):
				word.Text = value
				findings = append(findings, checkValue(name, word)...)
			case wanting != "":
				findings = append(findings, checkValue(wanting, word)...)
			case splits:
				findings = append(findings, word.Finding("the word "+word.Quoted()+" belongs to no flag", Exits, "start a flag with --, and keep spaces out of values"))
			}
			wanting = ""
		}
	}
	return findings
}

func checkValue(flag string, value boot.Value) []check.Finding {
	var findings []check.Finding
	for item := range strings.SplitSeq(value.Text, ",") {
		value.Text = strings.Trim(item, quotes)
		switch {
		case value.Text == "" || strings.ContainsAny(item, "<{"):
		case flag == "--node-labels":
			key, text, _ := strings.Cut(value.Text, "=")
			findings = append(findings, CheckLabel(boot.Value{Position: value.Position, Text: strings.Trim(key, quotes)}, strings.Trim(text, quotes))...)
		case flag == "--register-with-taints" && !strings.Contains(item, "$") && !placeholder.In(item):
			effects := []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}
			if _, effect, stated := strings.Cut(value.Text, ":"); stated && !slices.Contains(effects, effect) {
				findings = append(findings, value.Finding("taint "+value.Quoted()+" has an effect that the kubelet does not know", Exits, suggest.Hint(effect, effects)))
			}
		}
	}
	return findings
}
