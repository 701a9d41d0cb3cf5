// Package state reads what Pulumi saves about a stack: exports, a file backend's checkpoints and the output of
// `pulumi preview --json`. It gives resources as the engine gives them to a policy pack.
package state

import (
	"errors"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// ErrNotState is the cause when a file is JSON of some other kind.
var ErrNotState = errors.New("not a stack export, a checkpoint or the output of `pulumi preview --json`")

// RootType is the type of the resource that stands for the stack itself.
const RootType = "pulumi:pulumi:Stack"

// Stack is one saved stack.
type Stack struct {
	// Name is "project/stack". It is empty when the file does not say.
	Name      string
	Resources []*Resource
	// Scope is the one to put the resources in before they are checked.
	Scope *harness.Scope
	// Incomplete is a sentence that says why a preview lacks some of the stack's resources, or "".
	Incomplete string
	// Preview marks the output of `pulumi preview --json`, and Failed one that ended in an error.
	Preview, Failed bool
	// Organization is "" and Tags is nil where they are not known, since state holds neither. See Metadata.
	Organization string
	Tags         map[string]string

	// partial is set on a preview that leaves out unchanged resources.
	partial *preview
}

// Deployment returns what the engine would say about the stack.
func (s *Stack) Deployment() check.Deployment {
	project, stack, _ := strings.Cut(s.Name, "/")
	return check.Deployment{Organization: s.Organization, Tags: s.Tags, Project: project, Stack: stack, Preview: s.Preview}
}

// Resource is a resource and what only saved state knows about it.
type Resource struct {
	check.Resource
	// Line is where the resource starts in the file.
	Line int
	// External marks a resource that the program reads with `get` and does not manage.
	External bool
	// New marks a resource that a preview creates or replaces, so that no change to its inputs disturbs anything more.
	New              bool
	ReplaceOnChanges []string
	// FormerURN is set where a preview gives a resource a new URN, through an alias.
	FormerURN string
	// Before is the deployed resource that a preview's step starts from, and Diffs are the inputs that the step changes.
	Before *Resource
	Diffs  []string

	providerReference, position string
	deleted                     bool
	rawOutputs                  []byte
	// origin is what decoding the outputs needs to know of the document that they are from.
	origin *origin
}

// Checked returns the resources as checks take them.
func (s *Stack) Checked() []*check.Resource {
	resources := make([]*check.Resource, len(s.Resources))
	for i, resource := range s.Resources {
		resources[i] = &resource.Resource
	}
	return resources
}

// NameOf returns the "project/stack" of a valid URN.
func NameOf(text string) string {
	return string(urn.URN(text).Project()) + "/" + string(urn.URN(text).Stack())
}
