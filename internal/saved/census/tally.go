package census

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Tally counts the keys on some resources.
type Tally struct {
	Taggable int
	// Unreadable resources count towards no key, and are left out of every share.
	Unreadable int
	// Keys has how many resources carry each key, by exact spelling.
	Keys map[string]int
}

// Readable is the number of which a key's count is a share.
func (t Tally) Readable() int { return t.Taggable - t.Unreadable }

// Percent is the share of resources that carry a key. It is rounded down, so that 100 means all.
func (t Tally) Percent(key string) int { return 100 * t.Keys[key] / max(t.Readable(), 1) }

// Ranked returns the keys, the most used first.
func (t Tally) Ranked() []string { return ranked(t.Keys) }

func (t *Tally) add(held Tags) {
	if t.Keys == nil {
		t.Keys = map[string]int{}
	}
	t.Taggable++
	if held.Unreadable {
		t.Unreadable++
	}
	for _, tag := range held.List {
		t.Keys[tag.Key]++
	}
}

func ranked(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
}
