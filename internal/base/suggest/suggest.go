// Package suggest finds the name that a misspelt one was meant to be.
package suggest

import (
	"fmt"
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
		if distance := levenshtein.Distance(folded, other, nil); distance < bestDistance {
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

var separators = strings.NewReplacer("-", "", "_", "")

func fold(name string) string { return strings.ToLower(separators.Replace(name)) }
