package groups

import (
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// index finds resources of one kind by URN, id and name.
type index[T comparable] struct {
	byURN  map[string]indexed[T]
	byID   map[string]T
	byName map[scopedName]T
}

type indexed[T comparable] struct {
	item     T
	id, name string
}

// scopedName is a name within a region, since other regions may use it too.
type scopedName struct{ region, name string }

func regionOf(resource *check.Resource) string {
	if region := prop.Root(resource.Inputs).Get("region").Str(); region != "" || resource.Provider == nil {
		return region
	}
	return prop.Root(resource.Provider.Inputs).Get("region").Str()
}

func (x *index[T]) add(item T, resource *check.Resource, id string, names ...string) {
	if x.byURN == nil {
		x.byURN, x.byID, x.byName = map[string]indexed[T]{}, map[string]T{}, map[scopedName]T{}
	}
	entry := indexed[T]{item: item, id: id}
	if id != "" {
		x.byID[id] = item
	}
	for _, name := range names {
		if name == "" {
			continue
		}
		entry.name = name
		// The same name in two accounts points at neither.
		key, value := scopedName{regionOf(resource), name}, item
		if other, taken := x.byName[key]; taken && other != item {
			value = *new(T)
		}
		x.byName[key] = value
	}
	x.byURN[resource.URN] = entry
}

func (x *index[T]) named(from *check.Resource, name string) (T, bool) {
	item := x.byName[scopedName{regionOf(from), name}]
	return item, item != *new(T)
}

// find resolves a reference by id, then by name, then by what the property was computed from, which is all that a first
// preview has. It returns several only where the dependencies leave several.
func (x *index[T]) find(from *check.Resource, property, id, name string) []T {
	if item, found := x.byID[id]; found {
		return []T{item}
	}
	if item, found := x.named(from, name); found && id == "" {
		return []T{item}
	}
	var items []T
	for _, urn := range from.PropertyDependencies[property] {
		entry, found := x.byURN[urn]
		if found && agree(id, entry.id) && (id != "" || agree(name, entry.name)) {
			items = append(items, entry.item)
		}
	}
	if item, found := x.named(from, name); found && len(items) == 0 {
		return []T{item}
	}
	return items
}

func agree(a, b string) bool { return a == "" || b == "" || a == b }
