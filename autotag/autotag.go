// Package autotag merges tags into the inputs of pulumi-aws and aws-native resources, in the form that each type takes.
// It also renames and removes keys.
//
// Programs use it through package transforms and need only its options. The merge itself is pure: property values in,
// property values out. The transforms, the auto-tag remediation and `plumbline plan` all call it.
package autotag

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/tags"
)

// Resource is what a merge needs to know of a resource.
type Resource struct {
	// Type is a token such as "aws:ec2/vpc:Vpc". Name is used in errors.
	Type, Name string
	Inputs     property.Map
	// Provider holds the provider's inputs, as far as they can be seen: version, defaultTags and ignoreTags.
	Provider property.Map
	// IgnoreChanges lists property paths that the merge must leave as they are.
	IgnoreChanges []string
}

// Result is the outcome of a merge.
type Result struct {
	// Inputs are the resource's inputs with the tags in them.
	Inputs property.Map
	// Changes is empty when Inputs are as they were.
	Changes []Change
	Skips   []Skip
}

// Change is one thing that a merge did.
type Change struct {
	// Path is the property that changed, such as "tags" or "tagSpecifications[0].tags".
	Path string
	// Key and Value are the tag that was added or overwritten. Key is "" where no tag was: a map became a list, or
	// propagateTags was set.
	Key   string
	Value property.Value
	// From is the old spelling that Value was carried over from, in a rename.
	From string
	// Removed is set where Key was taken off. A rename is two changes: one with From, then the old key's removal.
	Removed bool
	// Effect is what the change does to a resource that already exists.
	Effect Effect
}

// Effect is how disruptive a change is.
type Effect string

// The effects.
const (
	InPlace            Effect = "in-place"
	NewTemplateVersion Effect = "new-template-version"
	Replacement        Effect = "replacement"
	// NodeRoll is a change to a node class, after which Karpenter replaces each of its nodes.
	NodeRoll Effect = "node-roll"
)

// Skip is something that a merge left alone, and why.
type Skip struct {
	// Path is "" when the whole resource was skipped, and Key is "" when every tag was.
	Path, Key string
	Reason    string
	// Routine marks a skip that users expect: an excluded or untaggable type, or a resource's own value.
	Routine bool
	// Option is the option that would opt in, by its name in the auto-tag policy's configuration, or "".
	Option string
	// Clash marks an old spelling that stays because it disagrees with the right key.
	Clash bool
}

// Covers reports whether a type passes the Include and Exclude options and, for a node class, NodeClasses names it.
func (t *Tagger) Covers(typ string) bool {
	kind := tags.NodeClassKind(typ)
	return t.includes(typ) && (kind == "" || slices.Contains(t.options.nodeClasses, kind))
}

func (t *Tagger) includes(typ string) bool {
	return !t.excluded.Match(typ, "") && (t.included.Empty() || t.included.Match(typ, ""))
}

// Merge renames and removes keys in a resource's inputs, then adds tags. Values are strings, and may be secret or unknown. Nothing that it is given is
// changed, and merging into its own result changes nothing more.
//
// The error names the resource, key and rule of each tag that AWS would refuse or that ConflictIsError stops. The
// result is still valid then, and lacks those tags.
func (t *Tagger) Merge(resource Resource, wanted property.Map) (Result, error) {
	m := merger{options: t.options, resource: resource, result: Result{Inputs: resource.Inputs}}
	if !tags.Applies(resource.Type) {
		return m.result, nil
	}
	subject := tags.New(resource.Type, resource.Inputs, tags.ReadProvider(resource.Provider))
	switch {
	case !t.includes(resource.Type):
		m.skip(Skip{Reason: "its type is excluded, or not included", Routine: true})
	case !subject.Known:
		m.skip(Skip{Reason: "this release of Plumbline does not know its type"})
	default:
		m.run(subject, wanted)
	}
	if err := errors.Join(m.errs...); err != nil {
		return m.result, fmt.Errorf("cannot tag %s %q: %w", resource.Type, resource.Name, err)
	}
	return m.result, nil
}
