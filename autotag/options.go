package autotag

import (
	"fmt"
	"slices"

	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// Option changes how tags are merged.
type Option func(*options)

type options struct {
	conflict         Conflict
	include, exclude []string
	propagate        map[string]bool
	launchTypes      []string
	allowReplacement bool
	tasks            bool
	nodeClasses      []string
	renames          []rename
	remove           []string
	// retired holds the keys that are renamed or removed.
	retired map[string]bool
}

// Conflict says who wins when a resource already has a key with another value.
type Conflict string

// The ways to settle a conflict.
const (
	ResourceWins    Conflict = "resource"
	AutoTagWins     Conflict = "auto-tag"
	ConflictIsError Conflict = "error"
)

// OnConflict sets who wins a conflict. The default is ResourceWins.
func OnConflict(winner Conflict) Option { return func(o *options) { o.conflict = winner } }

// Include limits tagging to the types that match a pattern, such as "aws:ec2/*". A * stands for any text.
func Include(patterns ...string) Option {
	return func(o *options) { o.include = append(o.include, patterns...) }
}

// Exclude leaves alone the types that match a pattern, even if Include matches them.
func Exclude(patterns ...string) Option {
	return func(o *options) { o.exclude = append(o.exclude, patterns...) }
}

// PropagateAtLaunch sets the flag of a key's entry when it is added to an autoscaling group. The default is true. An
// entry that the program wrote keeps its own flag.
func PropagateAtLaunch(key string, propagate bool) Option {
	return func(o *options) { o.propagate[key] = propagate }
}

// TagSpecifications also tags what launch templates launch: "instance", "volume" and "network-interface", or all three
// when none is named. Each is added only where a launch would create one.
//
// Every change to these tags makes a new template version, and that rolls the nodes of each EKS node group that follows
// it. Keep values that change often, such as a commit, out of them.
func TagSpecifications(resourceTypes ...string) Option {
	if len(resourceTypes) == 0 {
		resourceTypes = tags.LaunchTypes
	}
	return func(o *options) { o.launchTypes = append(o.launchTypes, resourceTypes...) }
}

// AllowReplacement also adds tags that can be set only at creation. Changing them replaces the resource, and some such
// resources hold data.
func AllowReplacement() Option { return func(o *options) { o.allowReplacement = true } }

// PropagateToECSTasks sets propagateTags to SERVICE on ECS services that leave it unset, so that new tasks get the
// service's tags.
func PropagateToECSTasks() Option { return func(o *options) { o.tasks = true } }

// NodeClasses also tags the nodes of Kubernetes node classes: "karpenter" for Karpenter's EC2NodeClass, which is the
// default, and "auto-mode" for EKS Auto Mode's NodeClass.
//
// Every change to these tags replaces each node of the class. Auto Mode stops launching nodes unless the cluster's role
// allows custom tags.
func NodeClasses(kinds ...string) Option {
	if len(kinds) == 0 {
		kinds = []string{tags.Karpenter}
	}
	return func(o *options) { o.nodeClasses = append(o.nodeClasses, kinds...) }
}

// Rename gives key to the tags that have one of its old spellings, best first. The tag keeps its value and, on an
// autoscaling group, its flag. A spelling whose value differs from that of the key stays, and is reported as a Skip.
func Rename(key string, old ...string) Option {
	return func(o *options) {
		at := slices.IndexFunc(o.renames, func(r rename) bool { return r.key == key })
		if at < 0 {
			at, o.renames = len(o.renames), append(o.renames, rename{key: key})
		}
		o.renames[at].old = append(o.renames[at].old, old...)
	}
}

// Remove takes keys off resources. One that comes from the provider's defaultTags stays, and is reported as a Skip.
// New refuses to remove or rename a key that AWS, EKS, Kubernetes or Karpenter owns.
func Remove(keys ...string) Option { return func(o *options) { o.remove = append(o.remove, keys...) } }

// Tagger merges tags by a set of options. It is safe for concurrent use.
type Tagger struct {
	options            options
	included, excluded pattern.List
}

var knownTypes = pattern.Known{Types: tags.Types}

// Warnings has a line for each pattern of Include and Exclude that matches no type that this release knows.
func (t *Tagger) Warnings() []string {
	var warnings []string
	for _, miss := range knownTypes.Unmatched(slices.Concat(t.options.include, t.options.exclude)) {
		warnings = append(warnings, miss.String())
	}
	return warnings
}

// New returns a Tagger, or an error that names the bad option.
func New(opts ...Option) (*Tagger, error) {
	tagger := &Tagger{options: options{conflict: ResourceWins, propagate: map[string]bool{}, retired: map[string]bool{}}}
	for _, opt := range opts {
		if opt != nil {
			opt(&tagger.options)
		}
	}
	winners := []string{string(ResourceWins), string(AutoTagWins), string(ConflictIsError)}
	if winner := string(tagger.options.conflict); !slices.Contains(winners, winner) {
		return nil, fmt.Errorf("onConflict: %q is not a choice; %s", winner, suggest.Hint(winner, winners))
	}
	for _, resourceType := range tagger.options.launchTypes {
		if !slices.Contains(tags.LaunchTypes, resourceType) {
			return nil, fmt.Errorf("tagSpecifications: not every launch creates a %q; %s", resourceType, suggest.Hint(resourceType, tags.LaunchTypes))
		}
	}
	for _, kind := range tagger.options.nodeClasses {
		if !slices.Contains(tags.NodeClassKinds, kind) {
			return nil, fmt.Errorf("nodeClasses: %q is not a choice; %s", kind, suggest.Hint(kind, tags.NodeClassKinds))
		}
	}
	err := tagger.options.checkCleanup()
	if err != nil {
		return nil, err
	}
	if tagger.included, err = pattern.ParseTypes(tagger.options.include); err != nil {
		return nil, fmt.Errorf("include: %w", err)
	}
	if tagger.excluded, err = pattern.ParseTypes(tagger.options.exclude); err != nil {
		return nil, fmt.Errorf("exclude: %w", err)
	}
	return tagger, nil
}
