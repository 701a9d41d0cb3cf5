// Package tags knows where AWS resources hold tags, which tags reach AWS, and which tags AWS refuses. The merge and
// the tag policies share it.
package tags

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Tag is one tag, from a map or from a list entry.
type Tag struct {
	Key       string
	SecretKey bool
	Value     prop.Node
	// Entry is the list entry, or the value again in a map. Its path is the tag's place.
	Entry prop.Node
	// Default is set on a tag that comes from the provider.
	Default bool
}

// QuotedKey returns the key as a message may show it.
func (t Tag) QuotedKey() string { return prop.Quote(t.Key, t.SecretKey) }

// Identity returns the key as a baseline may store it.
func (t Tag) Identity() string {
	if t.SecretKey {
		return prop.Hidden
	}
	return t.Key
}

// RefusedError is a tag that a merge could not write.
type RefusedError struct {
	Path, Key, Reason string
	// Conflict is set where the resource's own value stopped it, and not a limit of AWS's.
	Conflict bool
}

func (r RefusedError) Error() string { return r.Path + ": " + r.Reason }

// Propagates returns the entry's propagateAtLaunch flag.
func (t Tag) Propagates() prop.Node { return t.Entry.Get("propagateAtLaunch") }

// Set is the tags that can be read at some place.
type Set struct {
	Tags []Tag
	// Hidden is an unknown value that may hold more keys, or nil when Tags has them all.
	Hidden *prop.Node
}

// Read returns the tags of a map or a list. It takes either, whichever the type wants, so that a wrong shape is one
// fault and not also a missing tag.
func Read(node prop.Node) Set {
	var set Set
	switch value := node.Value(); {
	case value.IsNull():
		return set
	case node.Unknown():
		return Set{Hidden: new(node)}
	case value.IsMap():
		set.Tags = make([]Tag, 0, value.AsMap().Len())
	case value.IsArray():
		set.Tags = make([]Tag, 0, value.AsArray().Len())
	}
	for key, value := range node.Entries() {
		// Providers drop a null value, which is how programs leave a tag out.
		if !value.Absent() {
			set.Tags = append(set.Tags, Tag{Key: key, SecretKey: node.Secret(), Value: value, Entry: value})
		}
	}
	for _, entry := range node.Items() {
		keyName, valueName := EntryFields(entry)
		key := entry.Get(keyName)
		if text, known := key.Text(); known {
			set.Tags = append(set.Tags, Tag{Key: text, SecretKey: key.Secret(), Value: entry.Get(valueName), Entry: entry})
		} else if key.Unknown() {
			set.Hidden = new(key)
		}
	}
	return set
}

// EntryFields names the key and value fields of a list entry. AppStream's types also take tagKey and tagValue.
func EntryFields(entry prop.Node) (key, value string) {
	if entry.Get("key").Absent() && !entry.Get("tagKey").Absent() {
		return "tagKey", "tagValue"
	}
	return "key", "value"
}

// Find returns the tag with a key.
func (s Set) Find(key string, foldCase bool) (Tag, bool) {
	for _, tag := range s.Tags {
		if tag.Key == key || foldCase && strings.EqualFold(tag.Key, key) {
			return tag, true
		}
	}
	return Tag{}, false
}

// Missing returns those of the keys that the set lacks.
func (s Set) Missing(keys []string, foldCase bool) []string {
	var missing []string
	for _, key := range keys {
		if _, found := s.Find(key, foldCase); !found {
			missing = append(missing, key)
		}
	}
	return missing
}

// Over returns the set with the tags of weaker whose keys it lacks.
func (s Set) Over(weaker Set) Set {
	if s.Hidden == nil {
		s.Hidden = weaker.Hidden
	}
	if len(weaker.Tags) == 0 {
		return s
	}
	if len(s.Tags) == 0 {
		s.Tags = slices.Clip(weaker.Tags)
		return s
	}
	held := make(map[string]bool, len(s.Tags))
	for _, tag := range s.Tags {
		held[tag.Key] = true
	}
	s.Tags = s.Tags[:len(s.Tags):len(s.Tags)]
	for _, tag := range weaker.Tags {
		if !held[tag.Key] {
			s.Tags = append(s.Tags, tag)
		}
	}
	return s
}
