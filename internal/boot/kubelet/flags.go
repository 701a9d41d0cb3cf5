package kubelet

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// Flags is a command line, read as the kubelet reads it.
type Flags struct {
	Findings []check.Finding
	// Taints is the value of the --register-with-taints that counts, or nil.
	Taints *boot.Value

	// lately are the flags that were removed after longGone.
	lately []boot.Value
}

// longGone is the last minor release whose removals are reported without knowing the node's release.
const longGone = 31

// maxFindings is more than anyone will read of one command line, and bounds the search for what each flag was meant to be.
const maxFindings = 50

// bootstrapFlags are the options of AL2's bootstrap.sh that are most often handed to the kubelet.
var bootstrapFlags = []string{
	"kubelet-extra-args", "use-max-pods", "b64-cluster-ca", "apiserver-endpoint", "dns-cluster-ip", "service-ipv4-cidr", "service-ipv6-cidr",
	"ip-family", "enable-docker-bridge", "docker-config-json", "containerd-config-file", "local-disks", "aws-api-retry-attempts",
}

var currentFlags = sync.OnceValue(func() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(flagTable)), func(name string) bool { return flagTable[name].removed != 0 })
})

// word is an argument.
type word struct {
	boot.Value
	// open is set where a shell or a template has yet to fill in some of it, so that it may become any words.
	open bool
}

// CheckFlags judges the kubelet's flags. A $ in them stands for text that is not known.
func CheckFlags(texts []boot.Value) []check.Finding { return ReadFlags(texts).Findings }

// ReadFlags reads texts that are joined with spaces and split again.
func ReadFlags(texts []boot.Value) *Flags {
	f := &Flags{}
	words := split(texts)
	for afterOpen := false; len(words) > 0; {
		first, used := words[0], 1
		switch {
		case len(f.Findings) >= maxFindings:
			f.report(first.Rule("not-checked").Likely("the flags from here on are not checked", "", "mend the earlier ones"))
			return f
		case first.Text == "--" && len(words) == 1:
		case first.Text != "-" && strings.HasPrefix(first.Text, "-"):
			used = f.read(first, words[1:])
		case !first.open && !afterOpen:
			f.report(first.Rule("kubelet-stray-word").Finding("the word "+first.Quoted()+" belongs to no flag", Exits, "start a flag with --, and keep spaces out of values"))
		}
		afterOpen, words = words[used-1].open, words[used:]
	}
	return f
}

// split makes words as systemd does: at white space outside quotes, which it drops.
func split(texts []boot.Value) []word {
	var words []word
	for _, text := range texts {
		var quote rune
		hasSlot := placeholder.In(text.Text)
		for _, field := range strings.FieldsFunc(strings.ReplaceAll(text.Text, "\\\n", ""), func(r rune) bool {
			if quote == 0 && (r == '"' || r == '\'') {
				quote = r
			} else if r == quote {
				quote = 0
			}
			return quote == 0 && unicode.IsSpace(r)
		}) {
			open := strings.ContainsAny(field, "$\\`") || hasSlot && (placeholder.In(field) || strings.ContainsAny(field, "<>{}[]()"))
			words = append(words, word{Value: boot.Value{Position: text.Position, Text: dropQuotes.Replace(field)}, open: open})
		}
	}
	return words
}

var dropQuotes = strings.NewReplacer(`\"`, "", `"`, "", "'", "")

func (f *Flags) report(findings ...check.Finding) { f.Findings = append(f.Findings, findings...) }

// read judges a flag, and returns how many words it takes up, its own included.
func (f *Flags) read(flag word, rest []word) (used int) {
	value := flag
	var joined bool
	flag.Text, value.Text, joined = strings.Cut(flag.Text, "=")
	if level, short := strings.CutPrefix(flag.Text, "-v"); short && verbosity.takes("0"+level) {
		if flag.Text = "--v"; level != "" && !joined {
			value.Text, joined = level, true
		}
	}
	flag.Text = strings.ReplaceAll(flag.Text, "_", "-")
	spec, known := flagTable[strings.TrimPrefix(flag.Text, "--")]
	switch {
	case !known:
		f.unknown(flag)
	case spec.removed > longGone:
		f.lately = append(f.lately, flag.Value)
	case spec.removed > 0:
		f.report(removal(flag.Value, spec.removed))
	}
	used = 1
	switch nextIsBare := len(rest) > 0 && !strings.HasPrefix(rest[0].Text, "-"); {
	case joined:
	case !known && nextIsBare:
		return 2
	case spec.syntax == onOff && nextIsBare && onOff.takes(rest[0].Text):
		f.report(flag.Rule("kubelet-flag-value", flag.Text).Finding(flag.Text+" takes no separate value", Exits, "join the two with ="))
		return 2
	case !known, spec.syntax == onOff:
		return 1
	case len(rest) == 0:
		f.report(flag.Rule("kubelet-flag-value", flag.Text).Finding(flag.Text+" has no value", Exits, "add = and "+string(spec.syntax)))
		return 1
	default:
		value, used = rest[0], 2
		if strings.HasPrefix(value.Text, "--") && spec.syntax.takes(value.Text) {
			f.report(flag.Rule("kubelet-flag-value", flag.Text).Likely(flag.Text+" has no value", "the kubelet will take the next flag for it", "add = and "+string(spec.syntax)))
			return used
		}
	}
	if known {
		f.checkValue(flag.Text, spec.syntax, value)
	}
	return used
}

func (f *Flags) unknown(flag word) {
	name := strings.TrimLeft(flag.Text, "-")
	if flag.open && (filledLater(name) || strings.ContainsAny(name, "\\`{<")) {
		return
	}
	at := flag.Rule("kubelet-unknown-flag", flag.Text)
	finding := at.Likely("the kubelet has no flag "+flag.Quoted(), Exits, "remove it, unless the flag is newer than this check")
	closest, misspelt := suggest.Closest(name, currentFlags())
	switch {
	case slices.Contains(bootstrapFlags, name):
		finding = at.Finding("--"+name+" is a flag of AL2's bootstrap.sh, not of the kubelet", Exits, "list only the kubelet's own flags here")
	case misspelt && len(name) > 1:
		finding.Fix = "did you mean --" + closest + "?"
		// No release will add a flag that differs from another only in its dashes.
		finding.Likely = closest != name
	}
	f.report(finding)
}

func removal(flag boot.Value, minor int) check.Finding {
	return flag.Rule("kubelet-removed-flag", flag.Text).Likely(fmt.Sprintf("%s was removed from the kubelet in 1.%d", flag.Text, minor), "from that release on "+Exits, "remove the flag")
}

// RemovedBy returns findings for the flags that a minor release no longer has, and that Findings leaves out.
func (f *Flags) RemovedBy(minor int) []check.Finding {
	var findings []check.Finding
	for _, flag := range f.lately {
		if removed := flagTable[strings.TrimPrefix(flag.Text, "--")].removed; removed <= minor {
			findings = append(findings, removal(flag, removed))
		}
	}
	return findings
}

func (f *Flags) checkValue(flag string, want syntax, value word) {
	if !value.open && !want.takes(value.Text) {
		f.report(value.Rule("kubelet-flag-value", flag).Finding(flag+" cannot take "+value.Quoted(), Exits, "write "+string(want)))
		return
	}
	if want == taintList {
		f.replaceTaints(value.Value)
	}
	var taints Taints
	for text := range strings.SplitSeq(value.Text, ",") {
		item := boot.Value{Position: value.Position, Text: text}
		switch {
		case len(f.Findings) >= maxFindings:
			return
		case value.Text == "", value.open && strings.ContainsAny(text, "\\`<>{}[]()"):
		case want == taintList:
			f.report(checkTaintText(&taints, item)...)
		case text == "":
		case want == labelList:
			f.report(CheckLabel(cutPair(item, "="))...)
		case want == pairs && strings.Contains(text, "="):
			name, amount := cutPair(item, "=")
			f.report(checkAmount(flag, name, amount)...)
		case want == thresholds && strings.Contains(text, "<"):
			name, amount := cutPair(item, "<")
			f.report(checkAmount(flag, name, amount)...)
		}
	}
}

func cutPair(pair boot.Value, separator string) (boot.Value, string) {
	key, value, _ := strings.Cut(pair.Text, separator)
	return boot.Value{Position: pair.Position, Text: strings.TrimSpace(key)}, strings.TrimSpace(value)
}

func checkTaintText(taints *Taints, item boot.Value) []check.Finding {
	if strings.HasSuffix(item.Text, "-") && !filledLater(item.Text) {
		return []check.Finding{item.Rule("node-taint").Likely("taint "+item.Quoted()+" ends in a dash, which asks kubectl to remove one", "the node will not get it", "remove the dash")}
	}
	pair, effect, _ := strings.Cut(item.Text, ":")
	key, value, _ := strings.Cut(pair, "=")
	return taints.Check(item, Taint{Key: key, Value: value, Effect: effect})
}

// replaceTaints notes the flag's value. Unlike --node-labels, it does not add to an earlier one.
func (f *Flags) replaceTaints(value boot.Value) {
	if f.Taints != nil && f.Taints.Text != "" && !strings.Contains(value.Text, f.Taints.Text) {
		f.report(value.Rule("taints-replaced").Likely("a second --register-with-taints replaces the first", "the node will lack the first one's taints", "put all the taints in one flag, with commas between them"))
	}
	f.Taints = &value
}
