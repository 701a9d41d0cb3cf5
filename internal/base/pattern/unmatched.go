package pattern

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/internal/base/suggest"
)

// Miss is a type pattern that matches no known type.
type Miss struct {
	Pattern string
	// Suggestion is a pattern that does match, or empty.
	Suggestion string
	// Foreign is set when the pattern seems meant for a package whose types are not known, such as kubernetes.
	Foreign bool
}

func (m Miss) String() string {
	text := fmt.Sprintf("pattern %q matches no known type", m.Pattern)
	if m.Suggestion != "" {
		return fmt.Sprintf("%s; did you mean %q?", text, m.Suggestion)
	}
	return text + "; a type is written as aws:ec2/vpc:Vpc or aws:ec2:Vpc"
}

// maxSuggestions bounds the time that a long list of wrong patterns can take.
const maxSuggestions = 20

// Known judges patterns against a list of types. It remembers its work, since a config's scopes repeat their patterns
// and several policies read them.
type Known struct {
	// Types is called once, and only if there is a type pattern.
	Types func() []string

	mutex             sync.Mutex
	spellings         []string
	packages, matched map[string]bool
}

func (k *Known) load() {
	k.packages, k.matched = map[string]bool{}, map[string]bool{}
	for _, token := range k.Types() {
		k.spellings = append(k.spellings, token, printed(token))
		k.packages[strings.SplitN(token, ":", 2)[0]] = true
	}
}

// Unmatched returns the type patterns that match none of the types.
func (k *Known) Unmatched(patterns []string) []Miss {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	patterns = slices.DeleteFunc(slices.Clone(patterns), func(pattern string) bool { return isURN(pattern) || k.matched[pattern] })
	if len(patterns) == 0 {
		return nil
	}
	if k.matched == nil {
		k.load()
	}
	list, reported := newIndex(patterns), map[string]bool{}
	for _, spelling := range k.spellings {
		list.each(spelling, func(pattern string) bool {
			k.matched[pattern] = true
			return true
		})
	}
	var misses []Miss
	for _, pattern := range patterns {
		if k.matched[pattern] || reported[pattern] {
			continue
		}
		reported[pattern] = true
		miss := Miss{Pattern: pattern}
		if len(misses) < maxSuggestions {
			miss.Suggestion = suggestion(pattern, k.spellings)
		}
		name, _, hasPackage := strings.Cut(pattern, ":")
		miss.Foreign = hasPackage && !k.packages[strings.ToLower(name)] && (miss.Suggestion == "" || slices.Contains(lookalikes, name))
		misses = append(misses, miss)
	}
	return misses
}

// lookalikes are real packages whose types read as slips of AWS's: awsx:ec2:Vpc, eks:index:Cluster.
var lookalikes = []string{"awsx", "eks"}

// suggestion looks for a slip of a whole type or of a whole module, and then for a type that ends the same way.
func suggestion(pattern string, spellings []string) string {
	stem, wild := strings.CutSuffix(strings.ReplaceAll(pattern, ".", ":"), "*")
	candidates := spellings
	if wild {
		candidates = nil
		for _, spelling := range spellings {
			candidates = append(candidates, spelling)
			for i, char := range spelling {
				if char == ':' || char == '/' {
					candidates = append(candidates, spelling[:i+1])
				}
			}
		}
		slices.Sort(candidates)
		candidates = slices.Compact(candidates)
	}
	closest, found := suggest.Closest(stem, candidates)
	for _, ending := range []string{stem, stem[strings.LastIndex(stem, ":")+1:]} {
		ending = ":" + strings.ToLower(strings.TrimLeft(ending, "*:"))
		if found || ending == ":" {
			break
		}
		if at := slices.IndexFunc(candidates, func(c string) bool {
			return strings.HasSuffix(strings.ToLower(c), ending) && sameStart(c, stem, ending)
		}); at >= 0 {
			closest, found = candidates[at], true
		}
	}
	if found && wild {
		closest += "*"
	}
	return closest
}

// sameStart holds where the ending is the whole pattern, or where the pattern names the candidate's package.
func sameStart(candidate, stem, ending string) bool {
	name, _, _ := strings.Cut(candidate, ":")
	return len(ending) > len(strings.TrimLeft(stem, "*:")) || strings.HasPrefix(stem, name+":")
}
