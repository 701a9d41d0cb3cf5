package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// AutoTag is the auto-tag policy's configuration.
type AutoTag struct {
	Tags   map[string]string `json:"tags"`
	Scopes []AutoTagScope    `json:"scopes"`
	Options
}

// AutoTagScope is tags for some resources.
type AutoTagScope struct {
	Selectors
	Tags map[string]string `json:"tags" required:"true"`
}

type auto struct {
	config  AutoTag
	blocks  []tagBlock
	tagger  *autotag.Tagger
	exclude pattern.List
	// retired are the keys that are renamed or removed.
	retired []string
}

// tagBlock is the top level's tags or a scope's.
type tagBlock struct {
	name string
	selector
	tags map[string]string
	// faulty holds the tags that no stack could fill.
	faulty map[string]error
}

func (a *auto) read(config check.Config, named map[string]bool) (err error) {
	if err = config.Decode(&a.config); err != nil {
		return err
	}
	if a.exclude, err = harness.Excluded(config); err != nil {
		return err
	}
	if a.tagger, err = autotag.New(a.config.list()...); err != nil {
		return err
	}
	harness.WarnOfTypes(config, "include", a.config.Include)
	a.retired = slices.Concat(append(slices.Collect(maps.Values(a.config.Rename)), a.config.Remove)...)
	for i, scope := range slices.Insert(a.config.Scopes, 0, AutoTagScope{Tags: a.config.Tags}) {
		block := tagBlock{name: scopeName(i - 1), tags: scope.Tags, faulty: map[string]error{}}
		if i > 0 {
			if block.selector, err = scope.compile(named); err != nil {
				return fmt.Errorf("%s%w", block.name, err)
			}
			harness.WarnOfTypes(config, block.name+"types", scope.Types)
		}
		for _, key := range slices.Sorted(maps.Keys(scope.Tags)) {
			if slices.Contains(a.retired, key) {
				return fmt.Errorf("%stags: key %s is also renamed or removed", block.name, prop.Quote(key, false))
			}
			if block.faulty[key] = scan(scope.Tags[key], named); strings.Contains(key, "${") {
				block.faulty[key] = errors.New("variables work in values, not in keys")
			}
		}
		if len(scope.Tags) > 0 {
			a.blocks = append(a.blocks, block)
		} else if i > 0 {
			return fmt.Errorf("%sit has no tags", block.name)
		}
	}
	a.warn(config)
	return nil
}

func (a *auto) warn(config check.Config) {
	added := map[string]bool{}
	for _, block := range a.blocks {
		for _, key := range slices.Sorted(maps.Keys(block.tags)) {
			added[key] = true
			if err := block.faulty[key]; err != nil {
				harness.Mistake(config, fmt.Sprintf("%stags: key %s: %v", block.name, prop.Quote(key, false), err))
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(a.config.PropagateAtLaunch)) {
		if !added[key] {
			harness.Warn(config, fmt.Sprintf("propagateAtLaunch: key %s is not an auto-tag, so its flag has no effect", prop.Quote(key, false)))
		}
	}
}

// Tagging is what auto-tag does to one resource.
type Tagging struct {
	// Excluded is set where `exclude` names the resource.
	Excluded bool
	// Tags have their variables filled.
	Tags property.Map
	// Unresolved are the tags that are left out, by key.
	Unresolved []Unresolved

	tagger *autotag.Tagger
}

// Unresolved is a tag whose value cannot be told.
type Unresolved struct {
	Key, Reason string
	// Deferred is set where a deployment could tell it, since that knows the organization and the stack's tags.
	Deferred bool
	// Scoped is set where it is a scope that cannot be judged, and not a variable.
	Scoped bool
}

func (a *auto) resolve(at site, typ string) Tagging {
	values, unresolved := map[string]property.Value{}, map[string]Unresolved{}
	for _, block := range a.blocks {
		applies, doubt := block.match(at, typ)
		if !applies {
			continue
		}
		for key, text := range block.tags {
			delete(values, key)
			delete(unresolved, key)
			value, err := "", block.faulty[key]
			if err == nil {
				value, err = expand(text, at.lookUp)
			}
			_, deferred := errors.AsType[notPassedError](err)
			switch {
			case doubt != "":
				unresolved[key] = Unresolved{Key: key, Reason: block.name + doubt, Deferred: true, Scoped: true}
			case err != nil:
				unresolved[key] = Unresolved{Key: key, Reason: err.Error(), Deferred: deferred}
			default:
				values[key] = property.New(value)
			}
		}
	}
	tagging := Tagging{Tags: property.NewMap(values)}
	for _, key := range slices.Sorted(maps.Keys(unresolved)) {
		tagging.Unresolved = append(tagging.Unresolved, unresolved[key])
	}
	if len(values)+len(unresolved)+len(a.retired) > 0 {
		tagging.tagger = a.tagger
	}
	return tagging
}

// Merge does to a resource what the remediation does.
func (t Tagging) Merge(resource *check.Resource) (autotag.Result, error) {
	if t.tagger == nil {
		return autotag.Result{Inputs: resource.Inputs}, nil
	}
	subject := autotag.Resource{Type: resource.Type, Name: resource.Name, Inputs: resource.Inputs, IgnoreChanges: resource.IgnoreChanges}
	if resource.Provider != nil && tags.IsProvider(resource.Provider.Type) {
		subject.Provider = resource.Provider.Inputs
	}
	result, err := t.tagger.Merge(subject, t.Tags)
	// The provider has already refused a map where a list belongs. Converting it would only hide that from tag-shape.
	if at := slices.IndexFunc(result.Changes, func(c autotag.Change) bool { return c.Key == "" && c.Value.IsNull() }); at >= 0 {
		skip := autotag.Skip{Path: result.Changes[at].Path, Reason: "it is a map where a list belongs, and a remediation runs too late to mend that"}
		return autotag.Result{Inputs: resource.Inputs, Skips: []autotag.Skip{skip}}, nil
	}
	return result, err
}

// Forecast returns the tagging with an unknown value for each deferred tag. Leaving those out would hide the rolls
// that they cause.
func (t Tagging) Forecast() Tagging {
	for _, tag := range t.Unresolved {
		if tag.Deferred {
			t.Tags = t.Tags.Set(tag.Key, property.New(property.Computed))
		}
	}
	return t
}

// Refusals returns the errors that a merge joined.
func Refusals(err error) []error {
	if joined, ok := errors.Unwrap(err).(interface{ Unwrap() []error }); ok {
		return joined.Unwrap()
	}
	if err != nil {
		return []error{err}
	}
	return nil
}
