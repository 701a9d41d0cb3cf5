package transforms

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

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
	// filler is the same tagger for the keys that a nearer scope owns: it adds them where they are missing.
	filler *autotag.Tagger
	err    error
	// tags waits for the tags, and sketch has each Output in them as unknown.
	tags   func() (sdkinput.Resolved, error)
	sketch property.Value
}

// patience is how long a resource waits for a tag's value before a warning says so.
var patience = 30 * time.Second

func newScope(ctx *pulumi.Context, tags pulumi.StringMapInput, opts []autotag.Option) *scope {
	s := &scope{program: programOf(ctx)}
	if s.tagger, s.err = autotag.New(opts...); s.err == nil {
		s.filler, s.err = autotag.New(append(slices.Clip(opts), autotag.OnConflict(autotag.ResourceWins))...)
	}
	if s.err != nil {
		s.err = fmt.Errorf("auto-tags: %w", s.err)
	} else {
		for _, warning := range s.tagger.Warnings() {
			s.program.sayOnce(ctx.Log.Warn, warning, "auto-tags: %s", warning)
		}
	}
	// The caller may go on to change its map.
	if plain, isMap := tags.(pulumi.StringMap); isMap {
		tags = maps.Clone(plain)
	}
	s.sketch = sdkinput.Sketch(tags)
	s.tags = sync.OnceValues(func() (sdkinput.Resolved, error) {
		if s.err != nil {
			return sdkinput.Resolved{}, s.err
		}
		defer time.AfterFunc(patience, func() { s.warnOfWait(tags) }).Stop()
		return sdkinput.Resolve(ctx.Context(), tags)
	})
	return s
}

// warnOfWait names the values that are pending. A slow one cannot be told from one that will never come.
func (s *scope) warnOfWait(tags pulumi.StringMapInput) {
	pending := "the map of tags"
	if plain, isMap := tags.(pulumi.StringMap); isMap {
		pending = fmt.Sprintf("the value of %q", slices.DeleteFunc(slices.Sorted(maps.Keys(plain)), func(key string) bool {
			_, err := sdkinput.Resolve(noWait, plain[key])
			return err == nil
		}))
	}
	s.program.sayOnce(s.program.ctx.Log.Warn, pending, "auto-tags: still waiting for %s after %s. If it comes from a resource that gets these tags, "+
		"the wait will never end: declare that resource first, or give it transforms.WithoutAutoTags", pending, patience)
}

// needsTags reports whether a type can get any of the scope's tags. One that cannot never waits for them.
func (s *scope) needsTags(typ string) bool {
	written, _ := tags.Properties(typ)
	return len(written) > 0 && (s.err != nil || s.tagger.Covers(typ))
}

// merge adds the scope's tags, each with the value of the nearest scope that has its key. tagsOf gives a scope's tags.
func (s *scope) merge(resource autotag.Resource, nearer []*scope, tagsOf func(*scope) (property.Value, error)) (autotag.Result, error) {
	all, err := tagsOf(s)
	if err != nil {
		return autotag.Result{}, err
	}
	if all.IsComputed() {
		return autotag.Result{Inputs: s.tagger.MergeUnknown(resource)}, nil
	}
	own, borrowed := map[string]property.Value{}, map[string]property.Value{}
	for key, value := range prop.At("", all).Entries() {
		own[key] = value.Value()
	}
	for _, near := range nearer {
		if !near.needsTags(resource.Type) {
			continue
		}
		theirs, err := tagsOf(near)
		if err != nil {
			return autotag.Result{}, err
		}
		if theirs.IsComputed() {
			return autotag.Result{Inputs: s.tagger.MergeUnknown(resource)}, nil
		}
		for key, value := range prop.At("", theirs).Entries() {
			if _, shared := own[key]; shared {
				borrowed[key] = value.Value()
				delete(own, key)
			}
		}
	}
	result, err := s.tagger.Merge(resource, property.NewMap(own))
	if err != nil || len(borrowed) == 0 {
		return result, err
	}
	resource.Inputs = result.Inputs
	filled, err := s.filler.Merge(resource, property.NewMap(borrowed))
	filled.Skips = append(result.Skips, filled.Skips...)
	return filled, err
}

// tag merges into the resolved properties, once the tags are known, and returns those that changed.
func (s *scope) tag(resource autotag.Resource, nearer []*scope, properties map[string]sdkinput.Resolved) (map[string]sdkinput.Resolved, error) {
	for name, resolved := range properties {
		if !resolved.Value.IsNull() {
			resource.Inputs = resource.Inputs.Set(name, resolved.Value)
		}
	}
	result, err := s.merge(resource, nearer, func(of *scope) (property.Value, error) {
		resolved, err := of.tags()
		return resolved.Value, err
	})
	if err != nil {
		return nil, err
	}
	s.program.explain(resource, result.Skips)
	changed := map[string]sdkinput.Resolved{}
	for name, resolved := range properties {
		if resolved.Value = result.Inputs.Get(name); !resolved.Value.Equals(resource.Inputs.Get(name)) {
			changed[name] = resolved
		}
	}
	return changed, nil
}

// resolve waits for the properties that a merge of the type reads.
func (s *scope) resolve(typ string, fields sdkinput.Bag) (map[string]sdkinput.Resolved, error) {
	properties := map[string]sdkinput.Resolved{}
	for _, name := range slices.Concat(tags.Properties(typ)) {
		var err error
		if properties[name], err = sdkinput.Resolve(s.program.ctx.Context(), fields[name]); err != nil {
			return nil, err
		}
	}
	return properties, nil
}
