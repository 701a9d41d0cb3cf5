// Package build writes user data from plain typed values. The Go package userdata and the provider are its two faces.
//
// Its bytes for given arguments never change, since a change replaces nodes. In a preview a builder sees what is known so
// far and leaves the rest out, so that a fault in the known values does not wait for the update.
//
// The provider's schema is made from the argument types: their doc tags are its text.
package build

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// Text is a string argument. Its Value is empty while it is unknown.
type Text struct {
	Value           string
	Secret, Unknown bool
}

// quoted words the text for a fault.
func (t Text) quoted() string {
	if t.Unknown && !t.Secret {
		return "[unknown]"
	}
	return prop.Quote(t.Value, t.Secret)
}

// missing reports whether the text is known to be empty.
func (t Text) missing() bool { return t.Value == "" && !t.Unknown }

// Options are what every builder takes.
type Options struct {
	Karpenter bool     `doc:"Writes for the userData of a Karpenter EC2NodeClass, which takes the text result. Give a cluster only for the Custom family."`
	Gzip      bool     `doc:"Compresses the base64 result. It is refused where the reader would not undo it: on Windows, and where EKS or Karpenter merges."`
	Waive     []string `doc:"Names what to pass over: a policy, such as user-data-secrets, or one rule of it, as an error or a warning names it."`

	// Unknown and Secret say whether any argument is, at any depth.
	Unknown, Secret bool
}

// Result is what a builder wrote, or why it could not.
type Result struct {
	// Text is the user data, and Data what EC2 stores of it. Both are empty if there are faults, or nothing to write.
	Text string
	Data []byte
	// Faults stop the deployment, and Warnings do not.
	Faults, Warnings []Fault
}

// job is one call of a builder.
type job struct {
	Options
	faults, warnings []Fault
	// tainted says that Taints go into the kubelet's flags.
	tainted bool
}

func (j *job) refuse(at Place, format string, args ...any) {
	j.report(Fault{Place: at, Message: fmt.Sprintf(format, args...)}, false)
}

// refuseError refuses an argument, or the value inside it that a serialize error is about. A nil error is no fault.
func (j *job) refuseError(at Place, err error) {
	if err != nil {
		j.report(ErrorAt(at, err), false)
	}
}

func (j *job) report(fault Fault, likely bool) {
	switch policy, _, _ := strings.Cut(fault.Rule, "/"); {
	case fault.Rule != "" && (slices.Contains(j.Waive, fault.Rule) || slices.Contains(j.Waive, policy)):
	case likely:
		j.warnings = append(j.warnings, fault)
	default:
		j.faults = append(j.faults, fault)
	}
}

// finish compresses and judges a document, unless its arguments had faults: others would only follow from those.
func (j *job) finish(d document, r boot.Reader) Result {
	j.checkOptions(r)
	text := d.String()
	data := []byte(text)
	if len(j.faults) == 0 && text != "" {
		if j.Gzip {
			data = serialize.Gzip(data)
		}
		j.judge(d, data, r)
	}
	if len(j.faults) > 0 {
		return Result{Faults: j.faults, Warnings: j.warnings}
	}
	return Result{Text: text, Data: data, Warnings: j.warnings}
}
