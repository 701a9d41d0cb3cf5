package policies

import (
	"iter"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/tagged"
)

// Tags are a resource's own tags as they reach AWS: from a map or a list, with the provider's defaultTags where those apply.
type Tags struct {
	// Path is the property that holds the tags, or would.
	Path string

	set      tags.Set
	foldCase bool
}

// TagsOf returns a resource's tags, or false if its type takes none. An AWS type of which that is not known is recorded
// as unchecked.
func TagsOf(pass *Pass, resource *Resource) (Tags, bool) {
	if !tags.Applies(resource.Type) {
		return Tags{}, false
	}
	subject := tagged.Of(resource)
	place, holds := subject.Own()
	switch {
	case subject.Takes():
		return Tags{Path: place.Node.Path(), set: place.Effective(), foldCase: place.Rules.FoldCase}, true
	case !subject.Known, holds && !subject.InDirectoryBucket():
		pass.Unchecked(resource, "", "this release of Plumbline does not know whether the type takes tags")
	}
	return Tags{}, false
}

// Get returns a key's value. It is absent if the resource surely lacks the key, and unknown if an unknown value may hold
// it. Case counts, except for services that ignore it.
func (t Tags) Get(key string) check.Value {
	if tag, found := t.set.Find(key, t.foldCase); found {
		return t.valueOf(tag)
	}
	if hidden := t.set.Hidden; hidden != nil {
		return check.ValueAt(hidden.Path(), hidden.Value())
	}
	return check.ValueAt(t.Path, property.Value{})
}

// All yields the tags whose keys are known. The key of a secret value may be secret too.
func (t Tags) All() iter.Seq2[string, check.Value] {
	return func(yield func(string, check.Value) bool) {
		for _, tag := range t.set.Tags {
			if !yield(tag.Key, t.valueOf(tag)) {
				return
			}
		}
	}
}

// Complete reports whether All has every key.
func (t Tags) Complete() bool { return t.set.Hidden == nil }

func (t Tags) valueOf(tag tags.Tag) check.Value {
	path, value := tag.Entry.Path(), tag.Value.Value()
	if tag.Default {
		path = t.Path
	}
	// A list entry with no value is a tag whose value is empty.
	if value.IsNull() {
		value = property.New("")
	}
	return check.ValueAt(path, value.WithSecret(tag.SecretKey || prop.IsSecret(value)))
}
