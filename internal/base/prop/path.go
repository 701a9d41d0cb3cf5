package prop

import (
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
)

// Alter returns properties with the value at path replaced by change's result. change gets the value as it is stored,
// or null where there is none; containers on the way keep their secretness.
func Alter(properties property.Map, path string, change func(property.Value) property.Value) property.Map {
	return alter(property.New(properties), segments(path), change).AsMap()
}

func alter(value property.Value, steps []property.PathSegment, change func(property.Value) property.Value) property.Value {
	if len(steps) == 0 {
		return change(value)
	}
	switch step := steps[0].(type) {
	case property.KeySegment:
		var entries property.Map
		if value.IsMap() {
			entries = value.AsMap()
		}
		return property.WithGoValue(value, entries.Set(step.Key(), alter(entries.Get(step.Key()), steps[1:], change)))
	case property.IndexSegment:
		if value.IsArray() && step.Index() < value.AsArray().Len() {
			items := value.AsArray().AsSlice()
			items[step.Index()] = alter(items[step.Index()], steps[1:], change)
			return property.WithGoValue(value, items)
		}
	}
	return value
}

// segments parses a path whose keys are property names. A user's key never goes through it.
func segments(path string) []property.PathSegment {
	var parsed property.Path
	if err := parsed.UnmarshalText([]byte(path)); err != nil {
		panic("prop: a node made a path that does not parse")
	}
	return slices.Collect(parsed.Segments)
}

// Ignored reports whether an ignoreChanges list covers the value at path. With anyPart, a pattern for something inside
// the value counts too.
func Ignored(ignoreChanges []string, path string, anyPart bool) bool {
	return len(ignoreChanges) > 0 && covers(ignoreChanges, segments(path), anyPart)
}

// IgnoredKey reports whether an ignoreChanges list covers one key of the map at path.
func IgnoredKey(ignoreChanges []string, path, key string) bool {
	return len(ignoreChanges) > 0 && covers(ignoreChanges, append(segments(path), property.NewSegment(key)), false)
}

func covers(ignoreChanges []string, steps []property.PathSegment, anyPart bool) bool {
	return slices.ContainsFunc(ignoreChanges, func(text string) bool {
		var glob property.Glob
		if glob.UnmarshalText([]byte(text)) != nil {
			return false
		}
		wanted := slices.Collect(glob.Segments)
		if anyPart {
			wanted = wanted[:min(len(wanted), len(steps))]
		}
		return property.GlobFromSegments(wanted...).Matches(property.PathFromSegments(steps...))
	})
}
