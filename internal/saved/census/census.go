// Package census counts the tags of saved stacks: which keys reach AWS, with which values, and which look like slips.
package census

import (
	"cmp"
	"maps"
	"slices"
)

// Census is the count of some stacks.
type Census struct {
	Tally
	Stacks []*Stack
	// Keys has those that the config asks for, then the rest, the most used first.
	Keys []*Key
	// Instances and Volumes count launchers, such as groups, by the keys that they put on what they launch.
	Instances, Volumes Tally

	By     By
	Groups []*Group
}

// Key is one spelling of a key.
type Key struct {
	Name string
	// Wanted marks a key that the config asks for.
	Wanted bool
	// Of is the key that this one seems to be meant as, or "".
	Of string
	// Values are the readable ones, the most used first.
	Values []Value
	// HiddenValues counts resources whose value is secret or not known yet.
	HiddenValues int
}

// Value is one value of a key.
type Value struct {
	Text      string
	Resources int
	// Stray says why the value looks wrong, or is "". Of is the value that it seems to be meant as.
	Stray, Of string
}

// Group is the resources that share a stack, a project, a type or a tag's value.
type Group struct {
	Name string
	Tally
}

// Sum counts stacks.
func Sum(stacks []*Stack, by By) *Census {
	c := &Census{Stacks: stacks, By: by}
	groups, keys := map[string]*Group{}, map[string]*keyCount{}
	count := func(name string) *keyCount {
		if keys[name] == nil {
			keys[name] = &keyCount{Key: Key{Name: name}, values: map[string]int{}, refused: map[string]bool{}}
		}
		return keys[name]
	}
	for _, stack := range stacks {
		for key := range stack.wanted {
			count(key).Wanted = true
		}
		for _, launch := range stack.launches {
			c.Instances.add(launch.instance)
			c.Volumes.add(launch.volume)
		}
		for _, resource := range stack.Resources {
			c.add(resource.Tags)
			for _, tag := range resource.Tags.List {
				count(tag.Key).add(tag)
			}
			if by != "" {
				name := by.Name(stack, resource)
				if groups[name] == nil {
					groups[name] = &Group{Name: name}
				}
				groups[name].add(resource.Tags)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(groups)) {
		c.Groups = append(c.Groups, groups[name])
	}
	ordered := slices.SortedFunc(maps.Values(keys), func(a, b *keyCount) int {
		return cmp.Or(b.rank()-a.rank(), b.resources-a.resources, cmp.Compare(a.Name, b.Name))
	})
	findNearMisses(ordered)
	for _, key := range ordered {
		key.Values = key.judgeValues()
		c.Keys = append(c.Keys, &key.Key)
	}
	return c
}

// Resources returns how many resources carry a key.
func (c *Census) Resources(key *Key) int { return c.Tally.Keys[key.Name] }

// NearMisses returns the keys that seem to be meant as another.
func (c *Census) NearMisses() []*Key {
	return slices.DeleteFunc(slices.Clone(c.Keys), func(key *Key) bool { return key.Of == "" })
}

// Rename returns the value of auto-tag's `rename` setting that would mend the near misses.
func (c *Census) Rename() map[string][]string {
	rename := map[string][]string{}
	for _, miss := range c.NearMisses() {
		rename[miss.Of] = append(rename[miss.Of], miss.Name)
	}
	return rename
}

// keyCount is a key while it is counted.
type keyCount struct {
	Key
	resources int
	values    map[string]int
	// refused are the values that the config does not allow on some resource that has them.
	refused map[string]bool
}

func (k *keyCount) add(tag Tag) {
	k.resources++
	if tag.Hidden {
		k.HiddenValues++
		return
	}
	k.values[tag.Value]++
	if tag.refused {
		k.refused[tag.Value] = true
	}
}

func (k *keyCount) rank() int {
	if k.Wanted {
		return 1
	}
	return 0
}
