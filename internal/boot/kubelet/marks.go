// Package kubelet checks what every AMI family hands to the kubelet: flags, settings, labels, taints, and the cluster's
// endpoint and CA.
package kubelet

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// Exits is the effect of anything that the kubelet refuses.
const Exits = "the kubelet will exit, and the node will not join"

// ownLabels are the reserved labels that a kubelet may set on itself.
var ownLabels = []string{
	"kubernetes.io/hostname", "kubernetes.io/os", "kubernetes.io/arch",
	"beta.kubernetes.io/os", "beta.kubernetes.io/arch", "beta.kubernetes.io/instance-type",
	"topology.kubernetes.io/zone", "topology.kubernetes.io/region",
	"failure-domain.beta.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/region",
}

var (
	labelName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$`) })
	subdomain = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*$`)
	})
)

const nameRule = "use at most 63 letters, digits and - _ . that start and end with a letter or a digit"

// Malformed says why a key and a value have the syntax of neither a label nor a taint, in words that follow the key,
// and how to mend that.
func Malformed(key, value string) (why, fix string) {
	prefix, name, prefixed := strings.Cut(key, "/")
	if !prefixed {
		name = key
	}
	switch {
	case prefixed && (len(prefix) > 253 || !subdomain().MatchString(prefix)):
		return "has a prefix that is not a DNS name", "use a lower-case domain before the slash"
	case !labelName().MatchString(name):
		return "has an invalid name", nameRule
	case value != "" && !labelName().MatchString(value):
		return "has an invalid value", nameRule
	}
	return "", ""
}

// RefusedLabel says why the kubelet refuses a node label, in words that follow the label's name, and how to mend it.
func RefusedLabel(key, value string) (why, fix string) {
	prefix, _, prefixed := strings.Cut(key, "/")
	within := func(domain string) bool {
		return prefixed && (prefix == domain || strings.HasSuffix(prefix, "."+domain))
	}
	if (within("kubernetes.io") || within("k8s.io")) && !within("node.kubernetes.io") && !within("kubelet.kubernetes.io") && !slices.Contains(ownLabels, key) {
		return "is under a prefix that a node may not give itself", "use your own domain or node.kubernetes.io/, or set it through the Kubernetes API"
	}
	return Malformed(key, value)
}

// Taint is a taint that a node registers with.
type Taint struct{ Key, Value, Effect string }

// Effects are a taint's effects, as Kubernetes spells them.
var Effects = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}

// RefusedTaint says why a node cannot register with a taint after the earlier ones, in words that follow the taint's
// name, and how to mend it. Neither quotes the taint.
func RefusedTaint(taint Taint, earlier []Taint) (why, fix string) {
	switch {
	case taint.Effect == "":
		return "has no effect", "give it one of " + strings.Join(Effects, ", ")
	case !slices.Contains(Effects, taint.Effect):
		return "has an effect that the kubelet does not know", suggest.Hint(taint.Effect, Effects)
	case slices.ContainsFunc(earlier, func(other Taint) bool { return other.Key == taint.Key && other.Effect == taint.Effect }):
		return "has the key and the effect of an earlier one", "keep one of the two"
	}
	return Malformed(taint.Key, taint.Value)
}

// filledLater reports whether a shell or a template has yet to fill in some of a text.
func filledLater(text string) bool { return strings.Contains(text, "$") || placeholder.In(text) }

// CheckLabel judges one label in user data.
func CheckLabel(key boot.Value, value string) []check.Finding {
	if filledLater(value) {
		value = ""
	}
	if why, fix := RefusedLabel(key.Text, value); why != "" && !filledLater(key.Text) {
		return []check.Finding{key.Rule("node-label", key.Text).Finding("node label "+key.Quoted()+" "+why, Exits, fix)}
	}
	return nil
}

// maxTaints bounds the search for repeats. It is more than 16 KB can hold.
const maxTaints = 1500

// Taints judges the taints of one list in user data.
type Taints struct{ seen []Taint }

// Check judges the next taint. Messages name it by at's text.
func (t *Taints) Check(at boot.Value, taint Taint) []check.Finding {
	if filledLater(taint.Key + "=" + taint.Value + ":" + taint.Effect) {
		return nil
	}
	if why, fix := RefusedTaint(taint, t.seen); why != "" {
		return []check.Finding{at.Rule("node-taint", taint.Key).Finding("taint "+at.Quoted()+" "+why, NoJoin, fix)}
	}
	if len(t.seen) < maxTaints {
		t.seen = append(t.seen, taint)
	}
	return nil
}
