// Package kubelet checks the values that every AMI family hands to the kubelet: labels, and the cluster's endpoint and CA.
package kubelet

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// Exits is the effect of a label that the kubelet refuses.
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

// RefusedLabel says why the kubelet refuses a node label, in words that follow the label's name, and how to mend it.
func RefusedLabel(key, value string) (why, fix string) {
	prefix, name, prefixed := strings.Cut(key, "/")
	if !prefixed {
		prefix, name = "", key
	}
	within := func(domain string) bool { return prefix == domain || strings.HasSuffix(prefix, "."+domain) }
	switch {
	case (within("kubernetes.io") || within("k8s.io")) && !within("node.kubernetes.io") && !within("kubelet.kubernetes.io") && !slices.Contains(ownLabels, key):
		return "is under a prefix that a node may not give itself", "use your own domain or node.kubernetes.io/, or set it through the Kubernetes API"
	case prefixed && (len(prefix) > 253 || !subdomain().MatchString(prefix)):
		return "has a prefix that is not a DNS name", "use a lower-case domain before the slash"
	case !labelName().MatchString(name):
		return "has an invalid name", nameRule
	case value != "" && !labelName().MatchString(value):
		return "has an invalid value", nameRule
	}
	return "", ""
}

// CheckLabel judges one label in user data.
func CheckLabel(key boot.Value, value string) []check.Finding {
	// What a shell or a template fills in is not known.
	if strings.Contains(key.Text, "$") || placeholder.In(key.Text) {
		return nil
	}
	if strings.Contains(value, "$") || placeholder.In(value) {
		value = ""
	}
	if why, fix := RefusedLabel(key.Text, value); why != "" {
		return []check.Finding{key.Finding("node label "+key.Quoted()+" "+why, Exits, fix)}
	}
	return nil
}
