package transforms

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/gosdk/sdkinput"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// scope is one call of RegisterAutoTags, WithAutoTags or AutoTags.
type scope struct {
	program *program
	tagger  *autotag.Tagger
	// overruler is the same tagger, but for overwriting what a farther scope wrote.
	overruler *autotag.Tagger
	tags      func() (sdkinput.Resolved, error)
	err       error
	// declared are the resources that the program declared within the scope's reach, and ancestors those that the
	// engine has shown, whose children are within it too.
	declared  table[identity, bool]
	ancestors table[name, bool]
	// waiting counts the resources that cannot be registered until the tags are known.
	waiting atomic.Int32
}

func newScope(ctx *pulumi.Context, tags pulumi.StringMapInput, opts []autotag.Option) *scope {
	s := &scope{program: programOf(ctx)}
	if s.tagger, s.err = autotag.New(opts...); s.err == nil {
		s.overruler, s.err = autotag.New(append(slices.Clip(opts), autotag.OnConflict(autotag.AutoTagWins))...)
	}
	if s.err != nil {
		s.err = fmt.Errorf("auto-tags: %w", s.err)
	}
	// The caller may go on to change its map.
	if plain, isMap := tags.(pulumi.StringMap); isMap {
		tags = maps.Clone(plain)
	}
	s.tags = sync.OnceValues(func() (sdkinput.Resolved, error) {
		if s.err != nil {
			return sdkinput.Resolved{}, s.err
		}
		return sdkinput.ResolveWith(ctx.Context(), tags, s.awaitTag)
	})
	return s
}

// needsTags reports whether a type can get any of the scope's tags. One that cannot never waits for them.
func (s *scope) needsTags(typ string) bool {
	written, _ := tags.Properties(typ)
	return len(written) > 0 && (s.err != nil || s.tagger.Covers(typ))
}

// record is what the scopes that reach one resource have done to it.
type record struct {
	mutex sync.Mutex
	// provider is the provider that the program saw, so that the engine's pass decides the same.
	provider *property.Map
	// The keys of the scopes that have had their turn in each pass. Both passes go from the nearest scope outwards.
	claimedInProcess, claimedInEngine []string
	// writers says which scope added each key in process, where no value of the program's own was kept.
	writers map[string]*scope
}

// merge adds the scope's tags, less those that a nearer scope has claimed. It returns whether anything changed.
func (s *scope) merge(resource autotag.Resource, rec *record, inEngine bool) (property.Map, bool, error) {
	resolved, err := s.tags()
	if err != nil {
		return property.Map{}, false, err
	}
	if resolved.Value.IsComputed() {
		inputs, changed := s.mergeUnknown(resource)
		return inputs, changed, nil
	}
	rec.mutex.Lock()
	defer rec.mutex.Unlock()
	claimed := &rec.claimedInProcess
	if inEngine {
		claimed = &rec.claimedInEngine
	}
	tags, overrules := map[string]property.Value{}, map[string]property.Value{}
	for key, value := range prop.At("", resolved.Value).Entries() {
		if slices.Contains(*claimed, key) {
			continue
		}
		// A plain transform runs after every in-process one, however near it is.
		if writer := rec.writers[key]; inEngine && writer != nil && writer != s {
			overrules[key] = value.Value()
		} else {
			tags[key] = value.Value()
		}
	}

	result, err := s.tagger.Merge(resource, property.NewMap(tags))
	changes := result.Changes
	s.program.explain(resource, result.Skips)
	if len(overrules) > 0 && err == nil {
		resource.Inputs = result.Inputs
		var second autotag.Result
		second, err = s.overruler.Merge(resource, property.NewMap(overrules))
		result.Inputs, changes = second.Inputs, append(changes, second.Changes...)
	}
	// A scope that passes over the whole resource claims nothing.
	if len(changes) > 0 || !slices.ContainsFunc(result.Skips, func(skip autotag.Skip) bool { return skip.Path == "" && skip.Key == "" }) {
		*claimed = slices.AppendSeq(slices.AppendSeq(*claimed, maps.Keys(tags)), maps.Keys(overrules))
	}
	if !inEngine {
		rec.noteWrites(s, result)
	}
	return result.Inputs, len(changes) > 0, err
}

func (r *record) noteWrites(writer *scope, result autotag.Result) {
	if r.writers == nil {
		r.writers = map[string]*scope{}
	}
	for _, change := range result.Changes {
		if !slices.ContainsFunc(result.Skips, func(skip autotag.Skip) bool { return skip.Key == change.Key }) {
			r.writers[change.Key] = writer
		}
	}
}

// mergeUnknown is for a preview in which not even the keys are known: each place that would get tags becomes unknown.
func (s *scope) mergeUnknown(resource autotag.Resource) (property.Map, bool) {
	unknown := property.New(property.Computed)
	// Its error would be about the stand-in key; the real ones are judged in the update.
	result, _ := s.tagger.Merge(resource, property.NewMap(map[string]property.Value{"unknown": unknown}))
	for _, change := range result.Changes {
		if change.Key != "" {
			result.Inputs = prop.Alter(result.Inputs, change.Path, func(property.Value) property.Value { return unknown })
		}
	}
	return result.Inputs, len(result.Changes) > 0
}

// tagged is the outcome of tagging some of a resource's properties.
type tagged struct {
	properties map[string]sdkinput.Resolved
	changed    []string
}

// tag waits for the named properties and merges into them.
func (s *scope) tag(resource autotag.Resource, fields sdkinput.Bag, names []string, rec *record, inEngine bool) (tagged, error) {
	out := tagged{properties: map[string]sdkinput.Resolved{}}
	inputs := resource.Inputs.AsMap()
	for _, name := range names {
		resolved, err := sdkinput.Resolve(s.program.ctx.Context(), fields[name])
		if err != nil {
			return out, err
		}
		out.properties[name] = resolved
		if !resolved.Value.IsNull() {
			inputs[name] = resolved.Value
		}
	}
	resource.Inputs = property.NewMap(inputs)
	merged, changed, err := s.merge(resource, rec, inEngine)
	if err != nil || !changed {
		return out, err
	}
	tags, err := s.tags()
	for _, name := range names {
		if value := merged.Get(name); !value.Equals(resource.Inputs.Get(name)) {
			out.properties[name] = sdkinput.Resolved{Value: value, Dependencies: slices.Concat(out.properties[name].Dependencies, tags.Dependencies)}
			out.changed = append(out.changed, name)
		}
	}
	return out, err
}
