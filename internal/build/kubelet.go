package build

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
)

// Node holds what the builder of every family of EKS node takes.
type Node struct {
	Cluster *Cluster `doc:"The EKS cluster to join. Leave it out where EKS or Karpenter merges its own bootstrap into the result."`
	Labels  Labels   `doc:"The node's labels."`
	Taints  []Taint  `doc:"The taints that the node has from the moment it registers."`
}

// Labels is a map of strings, in the order of its keys.
type Labels []Label

// Label is an entry of Labels.
type Label struct{ Key, Value Text }

// Taint is a taint that a node has from the moment it registers.
type Taint struct {
	Key    Text `required:"true" doc:"The taint's key."`
	Value  Text `doc:"The taint's value."`
	Effect Text `required:"true" doc:"NoSchedule, PreferNoSchedule or NoExecute."`
}

const taintsFlag = "--register-with-taints"

// marks are a node's labels and taints, sorted. Those that are still unknown are left out.
type marks struct {
	labels Labels
	taints []kubelet.Taint
}

// unregistered keeps pods off a node until Karpenter has given it the NodePool's labels and taints.
var unregistered = kubelet.Taint{Key: "karpenter.sh/unregistered", Effect: "NoExecute"}

func taintWord(t kubelet.Taint) string {
	return strings.TrimSuffix(t.Key+"="+t.Value, "=") + ":" + t.Effect
}

// marks applies Kubernetes's syntax, which also keeps out the separators of the kubelet's flags.
func (j *job) marks(n Node) marks {
	var m marks
	for _, label := range n.Labels {
		if why, fix := kubelet.RefusedLabel(label.Key.Value, label.Value.Value); why != "" {
			j.refuse(argument("Labels"), "%s=%s %s; %s; %s", label.Key.quoted(), label.Value.quoted(), why, kubelet.Exits, fix)
		} else if !label.Value.Unknown {
			m.labels = append(m.labels, label)
		}
	}
	for i, given := range n.Taints {
		taint := kubelet.Taint{Key: given.Key.Value, Value: given.Value.Value, Effect: given.Effect.Value}
		why, fix := kubelet.RefusedTaint(taint, m.taints)
		if given.Effect.Unknown {
			why, fix = kubelet.Malformed(taint.Key, taint.Value)
		}
		switch {
		case given.Key.Unknown:
		case why != "":
			j.refuse(argument("Taints[%d]", i), "%s=%s:%s %s; %s; %s", given.Key.quoted(), given.Value.quoted(), given.Effect.quoted(), why, kubelet.Exits, fix)
		case !given.Value.Unknown && !given.Effect.Unknown:
			m.taints = append(m.taints, taint)
		}
	}
	switch {
	case !j.Karpenter:
	case n.Cluster == nil && len(n.Taints) > 0:
		j.refuse(argument("Taints"), "Karpenter would replace them with its own; set taints on the NodePool")
	case n.Cluster != nil && !slices.Contains(m.taints, unregistered):
		m.taints = append(m.taints, unregistered)
	}
	// Their order means nothing to Kubernetes, so it must not replace nodes.
	slices.SortFunc(m.taints, func(a, b kubelet.Taint) int {
		return cmp.Or(cmp.Compare(a.Key, b.Key), cmp.Compare(a.Effect, b.Effect))
	})
	return m
}

// flagRule is what a family's way from user data to the kubelet's command line would change.
type flagRule struct {
	unsafe *regexp.Regexp
	why    string
}

// flags is the kubelet's command line, and the argument that each word came from.
type flags struct {
	words []string
	from  []Place
}

func (f *flags) add(word string, from Place) {
	f.words, f.from = append(f.words, word), append(f.from, from)
}

// source is settled only for a flag with its value: the word after any other may be unknown.
func (f *flags) source(index int) source {
	return source{Place: f.from[index], settled: strings.HasPrefix(f.words[index], "-") && strings.Contains(f.words[index], "=")}
}

// trace is the origin of a line that holds all the flags. A fault names the one that it is about.
func (f *flags) trace(_ int, fault string) source {
	named := strings.FieldsFunc(fault, func(r rune) bool { return strings.ContainsRune(` "=,;:`, r) })
	for i, word := range f.words {
		if name, _, _ := strings.Cut(word, "="); strings.HasPrefix(name, "-") && slices.Contains(named, name) {
			return f.source(i)
		}
	}
	return source{Place: argument("KubeletFlags")}
}

// kubeletFlags returns the flags for labels and taints, and then the caller's own.
func (j *job) kubeletFlags(m marks, own []Text, rule flagRule) *flags {
	var labels, taints []string
	for _, label := range m.labels {
		labels = append(labels, label.Key.Value+"="+label.Value.Value)
	}
	for _, taint := range m.taints {
		taints = append(taints, taintWord(taint))
	}
	all := new(flags)
	if len(labels) > 0 {
		all.add("--node-labels="+strings.Join(labels, ","), argument("Labels"))
	}
	if j.tainted = len(taints) > 0; j.tainted {
		all.add(taintsFlag+"="+strings.Join(taints, ","), argument("Taints"))
	}
	takesValue := false
	for i, flag := range own {
		at, text := argument("KubeletFlags[%d]", i), flag.Value
		switch {
		case text == "":
			takesValue = takesValue || flag.Unknown
			continue
		case rule.unsafe.MatchString(text):
			j.refuse(at, "%s would not reach the kubelet as it is: %s", flag.quoted(), rule.why)
		case !strings.HasPrefix(text, "-") && !takesValue:
			j.refuse(at, "%s is not a flag; write --name=value", flag.quoted())
		case isTaintsFlag(text) && slices.ContainsFunc(all.words, isTaintsFlag):
			j.refuse(at, "a second %s replaces the first; put every taint in Taints", taintsFlag)
		}
		all.add(text, at)
		takesValue = strings.HasPrefix(text, "-") && !strings.Contains(text, "=")
	}
	return all
}

func isTaintsFlag(word string) bool {
	return word == taintsFlag || strings.HasPrefix(word, taintsFlag+"=")
}
