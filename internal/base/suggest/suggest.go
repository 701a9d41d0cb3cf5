// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agext/levenshtein"
)

// Closest returns the candidate that name is a slip of, ignoring case, dashes and underscores.
func Closest(name string, candidates []string) (string, bool) {
	folded := fold(name)
	// Two edits cover a swapped pair; in a name of under five letters they would reach unrelated words.
	best, bestDistance := "", 3
	if len(folded) < 5 {
		bestDistance = 2
	}
	for _, candidate := range candidates {
		other := fold(candidate)
		if len(folded) > len(other)+bestDistance {
			continue
		}
		distance := levenshtein.Distance(folded, other, nil)
		if distance < bestDistance || distance == bestDistance && distance > 0 && best != "" && anagram(folded, other) {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

// Hint words what to write in place of name: the closest candidate, or else all of them.
func Hint(name string, candidates []string) string {
	if closest, ok := Closest(name, candidates); ok {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	return "use one of " + strings.Join(candidates, ", ")
}

// anagram breaks a tie in favour of swapped letters, the likelier slip.
func anagram(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]byte(a))), slices.Sorted(slices.Values([]byte(b))))
}

var separators = strings.NewReplacer("-", "", "_", "")

func fold(name string) string { return strings.ToLower(separators.Replace(name)) }
