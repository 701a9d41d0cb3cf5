package census

import (
	"cmp"
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/credential"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/groups"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/orgpolicy"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
	"github.com/plumbline-iac/plumbline/internal/tags/tagged"
)

// Stack is what the census keeps of a saved stack.
type Stack struct {
	Name string
	// Tags are the stack's own.
	Tags map[string]string
	// Incomplete says why a preview lacks some resources.
	Incomplete string
	// Resources are those that take tags.
	Resources []*Resource

	wanted   map[string]bool
	launches []launch
}

// Resource is a resource and the tags that reach AWS from it.
type Resource struct {
	URN, Type, Name string
	Tags            Tags
}

// Tags are the tags at one place. They are Unreadable, and List is empty, where any key may be secret or unknown.
type Tags struct {
	List       []Tag
	Unreadable bool
}

// Tag is a key and its value. A Hidden value is secret or unknown, and is left out.
type Tag struct {
	Key, Value string
	Hidden     bool
	refused    bool
}

type launch struct{ instance, volume Tags }

// Counter reads stacks under one configuration.
type Counter struct{ settings *settings.Settings }

// NewCounter returns a counter for which the tag policies' settings say what is wanted and allowed.
func NewCounter(policies map[string]harness.PolicyConfig) (Counter, error) {
	all, err := settings.Read(harness.NewConfig(policies, settings.RequiredTagsPolicy))
	return Counter{all}, err
}

// Stack reads one stack. It may be called concurrently.
func (c Counter) Stack(file string, saved *state.Stack) *Stack {
	stack := &Stack{Name: cmp.Or(saved.Name, file), Tags: saved.Tags, Incomplete: saved.Incomplete, wanted: map[string]bool{}}
	deployment := saved.Deployment()
	for _, resource := range saved.Resources {
		set, takes := ownTags(resource)
		if !takes {
			continue
		}
		rules := c.settings.For(deployment, &resource.Resource)
		stack.want(rules, resource)
		stack.Resources = append(stack.Resources, &Resource{resource.URN, resource.Type, resource.Name, readTags(set, rules)})
	}
	for _, landing := range groups.Landings(&check.Stack{Resources: saved.Checked()}) {
		stack.launches = append(stack.launches, launch{readTags(landing.Instance, &settings.Rules{}), readTags(landing.Volume, &settings.Rules{})})
	}
	return stack
}

// ownTags returns false for a resource that takes no tags, or that the program only reads. A node class stands for
// its nodes.
func ownTags(resource *state.Resource) (tags.Set, bool) {
	if resource.External || !tags.Applies(resource.Type) {
		return tags.Set{}, false
	}
	subject := tagged.Of(&resource.Resource)
	for _, place := range subject.Places() {
		if place.Role == tags.Nodes || place.Role == tags.Own && subject.Takes() {
			return place.Effective(), true
		}
	}
	return tags.Set{}, false
}

func (s *Stack) want(rules *settings.Rules, resource *state.Resource) {
	for _, key := range rules.Required.Keys {
		s.wanted[key] = true
	}
	for key := range prop.All(rules.Auto.Forecast().Tags) {
		s.wanted[key] = true
	}
	if rules.Org != nil {
		for _, required := range rules.Org.Required(orgpolicy.TypeOf(resource.Type, prop.Root(resource.Inputs))) {
			s.wanted[required.Key] = true
		}
	}
}

func readTags(set tags.Set, rules *settings.Rules) Tags {
	if set.Hidden != nil || slices.ContainsFunc(set.Tags, func(tag tags.Tag) bool { return tag.SecretKey }) {
		return Tags{Unreadable: true}
	}
	list, seen := make([]Tag, 0, len(set.Tags)), map[string]bool{}
	for _, tag := range set.Tags {
		read := Tag{Key: credential.Redact(tag.Key), Hidden: true}
		// A list can name a key twice.
		if seen[read.Key] {
			continue
		}
		seen[read.Key] = true
		if value, known := tag.Value.Text(); known && !tag.Value.Secret() {
			read.Value, read.Hidden, read.refused = credential.Redact(value), false, refuses(rules, tag.Key, value)
		}
		list = append(list, read)
	}
	return Tags{List: list}
}

func refuses(rules *settings.Rules, key, value string) bool {
	if rule := rules.Org.Rule(key); rule != nil && !rule.Allows(value) {
		return true
	}
	return slices.ContainsFunc(rules.Required.Values, func(rule settings.ValueRule) bool {
		return rule.Key == key && rule.Doubt == "" && !rule.Allows(value)
	})
}
