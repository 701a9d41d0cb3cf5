package autotag

import (
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// draft is the tags at one place while a merge edits them. Property values are immutable, so the edits are collected
// and written once, which keeps a merge linear.
type draft struct {
	tags.Place
	own, defaults index
	// count is how many keys reach AWS.
	count int

	written map[string]property.Value
	// moved maps an old key to its new one, or to "" when it is removed.
	moved   map[string]string
	arrived map[string]bool
}

func newDraft(place tags.Place, own tags.Set) *draft {
	d := &draft{
		Place: place, own: newIndex(own, place.Rules.FoldCase), defaults: newIndex(place.Defaults, place.Rules.FoldCase),
		written: map[string]property.Value{}, moved: map[string]string{}, arrived: map[string]bool{},
	}
	d.count = len(d.defaults.exact)
	for key := range d.own.exact {
		if !d.defaults.has(key) {
			d.count++
		}
	}
	return d
}

func (d *draft) reaches(key string) bool { return d.own.has(key) || d.defaults.has(key) }

// edited reports whether the merge gave a key its value.
func (d *draft) edited(key string) bool {
	_, written := d.written[key]
	return written || d.arrived[key]
}

func (d *draft) put(tag tags.Tag) {
	if !d.reaches(tag.Key) {
		d.count++
	}
	d.own.put(tag)
}

func (d *draft) write(tag tags.Tag) {
	d.put(tag)
	d.written[tag.Key] = tag.Value.Value()
}

// move gives a tag another key, or with "" removes it.
func (d *draft) move(tag tags.Tag, key string) {
	d.moved[tag.Key] = key
	d.own.drop(tag.Key)
	d.count--
	if key != "" {
		tag.Key, d.arrived[key] = key, true
		d.put(tag)
	}
}

func (d *draft) editedMap(stored property.Value) property.Value {
	entries := map[string]property.Value{}
	if stored.IsMap() {
		maps.Insert(entries, prop.All(stored.AsMap()))
	}
	for old, key := range d.moved {
		if value, found := entries[old]; found && key != "" {
			entries[key] = value
		}
		delete(entries, old)
	}
	maps.Copy(entries, d.written)
	return property.WithGoValue(stored, entries)
}

// editedList leaves each entry its place and flag, and appends the new ones in key order.
func (d *draft) editedList(stored property.Value, propagate map[string]bool) property.Value {
	if stored.IsMap() {
		stored = asList(stored, d.Form, propagate)
	}
	items, pending := []property.Value{}, maps.Clone(d.written)
	for _, entry := range prop.At("", stored.WithSecret(false)).Items() {
		keyField, valueField := tags.EntryFields(entry)
		item, key := entry.Value(), entry.Get(keyField).Str()
		if renamed, moved := d.moved[key]; moved {
			if key = renamed; key == "" {
				continue
			}
			item = withEntry(item, keyField, property.WithGoValue(item.AsMap().Get(keyField), key))
		}
		if value, found := pending[key]; found {
			item = withEntry(item, valueField, value)
			delete(pending, key)
		}
		items = append(items, item)
	}
	for _, key := range slices.Sorted(maps.Keys(pending)) {
		items = append(items, listEntry(d.Form, key, pending[key], propagate))
	}
	return property.WithGoValue(stored, items)
}

// asList converts a map that a program gave to a type that takes a list.
func asList(stored property.Value, form catalogue.Form, propagate map[string]bool) property.Value {
	entries := []property.Value{}
	for _, tag := range tags.Read(prop.At("", stored.WithSecret(false))).Tags {
		value := tag.Value.Value()
		if text, known := tag.Value.Text(); known {
			value = property.WithGoValue(value, text)
		}
		entries = append(entries, listEntry(form, tag.Key, value, propagate))
	}
	return property.WithGoValue(stored, entries)
}

func listEntry(form catalogue.Form, key string, value property.Value, propagate map[string]bool) property.Value {
	fields := map[string]property.Value{"key": property.New(key), "value": value}
	if form == catalogue.GroupList {
		flag, chosen := propagate[key]
		fields["propagateAtLaunch"] = property.New(flag || !chosen)
	}
	return property.New(fields)
}

func withEntry(stored property.Value, key string, value property.Value) property.Value {
	return property.WithGoValue(stored, stored.AsMap().Set(key, value))
}

// index finds tags by key in constant time.
type index struct {
	exact map[string]tags.Tag
	// spellings maps a lower-case key to the keys that are held. It is nil where case tells keys apart.
	spellings map[string][]string
}

func newIndex(set tags.Set, foldCase bool) index {
	x := index{exact: make(map[string]tags.Tag, len(set.Tags))}
	if foldCase {
		x.spellings = map[string][]string{}
	}
	for _, tag := range set.Tags {
		if !x.has(tag.Key) {
			x.put(tag)
		}
	}
	return x
}

func (x index) has(key string) bool {
	_, found := x.exact[key]
	return found
}

// find returns the tag that AWS takes for the same key.
func (x index) find(key string) (tags.Tag, bool) {
	if x.spellings != nil && !x.has(key) {
		if held := x.spellings[strings.ToLower(key)]; len(held) > 0 {
			key = held[0]
		}
	}
	tag, found := x.exact[key]
	return tag, found
}

func (x index) put(tag tags.Tag) {
	if x.spellings != nil && !x.has(tag.Key) {
		folded := strings.ToLower(tag.Key)
		x.spellings[folded] = append(x.spellings[folded], tag.Key)
	}
	x.exact[tag.Key] = tag
}

func (x index) drop(key string) {
	delete(x.exact, key)
	if folded := strings.ToLower(key); x.spellings != nil {
		x.spellings[folded] = slices.DeleteFunc(x.spellings[folded], func(held string) bool { return held == key })
	}
}
