package userdata

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot/kubelet"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
)

// Taint is a taint that a node has from the moment it registers.
type Taint struct {
	// Key is required.
	Key pulumi.StringPtrInput
	// Value may be nil.
	Value pulumi.StringPtrInput
	// Effect is NoSchedule, PreferNoSchedule or NoExecute.
	Effect pulumi.StringPtrInput
}

// The effects of a Taint, as Kubernetes spells them.
const (
	NoSchedule       pulumi.String = "NoSchedule"
	PreferNoSchedule pulumi.String = "PreferNoSchedule"
	NoExecute        pulumi.String = "NoExecute"
)

var effects = []string{string(NoSchedule), string(PreferNoSchedule), string(NoExecute)}

const taintsFlag = "--register-with-taints"

// marks are a node's labels and taints, sorted. Those that are still unknown are left out.
type marks struct{ labels, taints []mark }

type mark struct{ key, value, effect string }

func readMarks(args resolve.Value) (marks, error) {
	var m marks
	var errs []error
	for _, label := range args.Field("Labels").Entries {
		if err := checkMark(label.Key, label.Value, label.Key.Text()); err != nil {
			errs = append(errs, fmt.Errorf("args.Labels: %w", err))
		} else if label.Value.Known() {
			m.labels = append(m.labels, mark{key: label.Key.Text(), value: label.Value.Text()})
		}
	}
	for i, given := range args.Field("Taints").Items {
		key, value, effect := given.Field("Key"), given.Field("Value"), given.Field("Effect")
		taint := mark{key.Text(), value.Text(), effect.Text()}
		err := checkMark(key, value, unreserved.Replace(taint.key))
		switch {
		case err != nil || !given.Known():
		case !slices.Contains(effects, taint.effect):
			err = fmt.Errorf("the effect %s is not one that the kubelet knows; %s", show(effect), suggest.Hint(taint.effect, effects))
		case slices.ContainsFunc(m.taints, func(other mark) bool { return other.key == taint.key && other.effect == taint.effect }):
			err = fmt.Errorf("an earlier taint has the key %s and the same effect, which the kubelet refuses", show(key))
		default:
			m.taints = append(m.taints, taint)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("args.Taints[%d]: %w", i, err))
		}
	}
	// Their order means nothing to Kubernetes, so it must not replace nodes.
	slices.SortFunc(m.taints, func(a, b mark) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.effect, b.effect)) })
	return m, errors.Join(errs...)
}

// A taint has the syntax of a label, but may be in the domains that Kubernetes reserves.
var unreserved = strings.NewReplacer("kubernetes.io/", "kubernetes.xx/", "k8s.io/", "k8s.xx/")

// checkMark applies Kubernetes's syntax, which also keeps out the separators of the kubelet's flags.
func checkMark(key, value resolve.Value, judgedKey string) error {
	if why, fix := kubelet.RefusedLabel(judgedKey, value.Text()); why != "" && key.Known() {
		return fmt.Errorf("%s=%s %s; %s; %s", show(key), show(value), why, kubelet.Exits, fix)
	}
	return nil
}

// flagRule is what a family's way from user data to the kubelet's command line would change.
type flagRule struct {
	unsafe *regexp.Regexp
	why    string
}

// kubeletFlags returns the flags for Labels and Taints, and then KubeletFlags.
func kubeletFlags(args resolve.Value, rule flagRule) ([]string, error) {
	m, err := readMarks(args)
	errs := []error{err}
	var flags, labels, taints []string
	for _, label := range m.labels {
		labels = append(labels, label.key+"="+label.value)
	}
	for _, taint := range m.taints {
		taints = append(taints, strings.TrimSuffix(taint.key+"="+taint.value, "=")+":"+taint.effect)
	}
	if len(labels) > 0 {
		flags = append(flags, "--node-labels="+strings.Join(labels, ","))
	}
	if len(taints) > 0 {
		flags = append(flags, taintsFlag+"="+strings.Join(taints, ","))
	}
	takesValue := false
	for i, flag := range args.Field("KubeletFlags").Items {
		text := flag.Text()
		switch {
		case !flag.Known() || text == "":
			takesValue = takesValue || !flag.Known()
			continue
		case rule.unsafe.MatchString(text):
			errs = append(errs, fmt.Errorf("args.KubeletFlags[%d]: %s would not reach the kubelet as it is: %s", i, show(flag), rule.why))
		case !strings.HasPrefix(text, "-") && !takesValue:
			errs = append(errs, fmt.Errorf("args.KubeletFlags[%d]: %s is not a flag; write --name=value", i, show(flag)))
		case isFlag(text, taintsFlag) && slices.ContainsFunc(flags, func(earlier string) bool { return isFlag(earlier, taintsFlag) }):
			errs = append(errs, fmt.Errorf("args.KubeletFlags[%d]: a second %s replaces the first; put every taint in Taints", i, taintsFlag))
		}
		flags, takesValue = append(flags, text), strings.HasPrefix(text, "-") && !strings.Contains(text, "=")
	}
	return flags, errors.Join(errs...)
}

func isFlag(word, name string) bool { return word == name || strings.HasPrefix(word, name+"=") }

// requireCluster refuses the named fields where EKS calls the bootstrap script itself, and so would drop them.
func requireCluster(args resolve.Value, fields ...string) error {
	var errs []error
	for _, name := range fields {
		if field := args.Field(name); len(field.Items)+len(field.Entries) > 0 {
			errs = append(errs, fmt.Errorf("args.%s needs a Cluster: without one EKS runs its own bootstrap, which takes nothing from "+
				"user data; set labels and taints on the node group, or give the launch template an image id and set Cluster", name))
		}
	}
	return errors.Join(errs...)
}
