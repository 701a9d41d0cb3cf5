package settings

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// Auto is the auto-tag policy's configuration.
type Auto struct {
	// Keys are the configured keys, sorted. With none, the policy is idle.
	Keys []string

	tagger *autotag.Tagger
	values map[string]string
}

// ReadAuto reads auto-tag's settings from any policy's view of the pack's configuration.
func ReadAuto(config check.Config) (*Auto, error) {
	var settings struct {
		Tags                map[string]string `json:"tags"`
		OnConflict          autotag.Conflict  `json:"onConflict"`
		Include             []string          `json:"include"`
		PropagateAtLaunch   map[string]bool   `json:"propagateAtLaunch"`
		TagSpecifications   json.RawMessage   `json:"tagSpecifications"`
		AllowReplacement    bool              `json:"allowReplacement"`
		PropagateToECSTasks bool              `json:"propagateToEcsTasks"`
	}
	settings.OnConflict = autotag.ResourceWins
	if err := harness.ConfigOf(config, AutoTagPolicy).Decode(&settings); err != nil {
		return nil, err
	}
	opts := []autotag.Option{autotag.OnConflict(settings.OnConflict), autotag.Include(settings.Include...)}
	for key, propagate := range settings.PropagateAtLaunch {
		opts = append(opts, autotag.PropagateAtLaunch(key, propagate))
	}
	var all bool
	var some []string
	switch raw := settings.TagSpecifications; {
	case raw == nil:
	case json.Unmarshal(raw, &all) != nil && json.Unmarshal(raw, &some) != nil:
		return nil, errors.New("tagSpecifications: want true, false or a list of resource types")
	case all || len(some) > 0:
		opts = append(opts, autotag.TagSpecifications(some...))
	}
	if settings.AllowReplacement {
		opts = append(opts, autotag.AllowReplacement())
	}
	if settings.PropagateToECSTasks {
		opts = append(opts, autotag.PropagateToECSTasks())
	}
	tagger, err := autotag.New(opts...)
	return &Auto{Keys: slices.Sorted(maps.Keys(settings.Tags)), tagger: tagger, values: settings.Tags}, err
}

// Tags returns the tags for the stack that a URN is in, with their variables filled.
func (a *Auto) Tags(deployment check.Deployment, resourceURN string) (property.Map, []Unresolved) {
	tags := make(map[string]property.Value, len(a.Keys))
	var unresolved []Unresolved
	for _, key := range a.Keys {
		value, err := "", scan(a.values[key], map[string]bool{})
		if err == nil {
			value, err = expand(a.values[key], placeOf(deployment, resourceURN).lookUp)
		}
		if err == nil && strings.Contains(key, "${") {
			err = errors.New("variables work in values, not in keys")
		}
		if err != nil {
			unresolved = append(unresolved, Unresolved{Key: key, Reason: err.Error()})
		} else {
			tags[key] = property.New(value)
		}
	}
	return property.NewMap(tags), unresolved
}

// Merge runs the merge on a resource. It does not apply the policy's `exclude`; the runner does.
func (a *Auto) Merge(deployment check.Deployment, resource *check.Resource) (autotag.Result, []Unresolved, error) {
	wanted, unresolved := a.Tags(deployment, resource.URN)
	subject := autotag.Resource{Type: resource.Type, Name: resource.Name, Inputs: resource.Inputs, IgnoreChanges: resource.IgnoreChanges}
	if resource.Provider != nil && tags.IsProvider(resource.Provider.Type) {
		subject.Provider = resource.Provider.Inputs
	}
	result, err := a.tagger.Merge(subject, wanted)
	// The provider has already refused a map where a list belongs. Converting it would only hide that from tag-shape.
	if at := slices.IndexFunc(result.Changes, func(c autotag.Change) bool { return c.Key == "" && c.Value.IsNull() }); at >= 0 {
		skip := autotag.Skip{Path: result.Changes[at].Path, Reason: "it is a map where a list belongs, and a remediation runs too late to mend that"}
		return autotag.Result{Inputs: resource.Inputs, Skips: []autotag.Skip{skip}}, unresolved, nil
	}
	return result, unresolved, err
}
