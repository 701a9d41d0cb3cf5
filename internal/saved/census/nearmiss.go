package census

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"

	"github.com/plumbline-iac/plumbline/internal/tags"
)

// compared is how many of the most used keys, or values of a key, the others are held against. It keeps the work linear.
const compared = 100

// findNearMisses points each key at the earlier one that it seems to be meant as. The result feeds a rename, so a key
// that the config asks for, or that another system owns, is never a near miss.
func findNearMisses(ordered []*keyCount) {
	spellings := make([]spelling, len(ordered))
	firstWith := map[string]int{}
	for i, key := range ordered {
		spellings[i] = spell(key.Name)
		same, seen := firstWith[spellings[i].folded]
		if !seen {
			firstWith[spellings[i].folded] = i
		}
		if key.Wanted || tags.Owner(key.Name) != "" {
			continue
		}
		for j := 0; !seen && j < min(i, compared); j++ {
			same, seen = j, meantAs(key, ordered[j], spellings[i], spellings[j])
		}
		if !seen || tags.Owner(ordered[same].Name) != "" {
			continue
		}
		if key.Of = ordered[same].Of; key.Of == "" {
			key.Of = ordered[same].Name
		}
	}
}

// meantAs asks for more evidence the further apart two spellings are: Stage is one letter from State.
func meantAs(key, other *keyCount, a, b spelling) bool {
	switch {
	case a.digits != b.digits:
		return false
	case a.swaps(b):
		return true
	// After a namespace comes a name, and two names may differ by anything.
	case strings.ContainsAny(key.Name, ":/"):
		return false
	case a.slips(b):
		return key.resources*10 <= other.resources || len(b.folded) >= 8 || sharesValues(key, other)
	}
	return a.shortens(b) && sharesValues(key, other)
}

// sharesValues reports whether most uses of a key have a value that the other has too. Any two flags would.
func sharesValues(key, other *keyCount) bool {
	shared := 0
	for value, count := range key.values {
		if other.values[value] > 0 && !slices.Contains([]string{"", "true", "false", "yes", "no"}, strings.ToLower(value)) {
			shared += count
		}
	}
	return shared*2 > key.resources
}

// spelling is a text without its case, spaces and punctuation.
type spelling struct{ folded, digits string }

func spell(text string) spelling {
	var folded, digits strings.Builder
	for _, r := range text {
		if unicode.IsDigit(r) {
			digits.WriteRune(r)
		}
		if unicode.In(r, unicode.L, unicode.N, unicode.M, unicode.So) {
			folded.WriteRune(unicode.ToLower(r))
		}
	}
	if folded.Len() == 0 {
		return spelling{folded: text}
	}
	return spelling{folded.String(), digits.String()}
}

// swaps reports whether two neighbouring letters have changed places.
func (s spelling) swaps(other spelling) bool {
	a, b := s.folded, other.folded
	at := commonPrefix(a, b)
	return len(a) == len(b) && len(a) > 3 && at+1 < len(a) && a[at] == b[at+1] && a[at+1] == b[at] && a[at+2:] == b[at+2:]
}

// slips reports whether one letter is wrong, missing or added.
func (s spelling) slips(other spelling) bool {
	short, long := s.byLength(other)
	return len(long) > 3 && len(long)-len(short) <= 1 && levenshtein.Distance(short, long, nil) == 1
}

// shortens reports whether one is the start of the other.
func (s spelling) shortens(other spelling) bool {
	short, long := s.byLength(other)
	return len(short) >= 3 && strings.HasPrefix(long, short)
}

func (s spelling) byLength(other spelling) (short, long string) {
	if len(s.folded) > len(other.folded) {
		return other.folded, s.folded
	}
	return s.folded, other.folded
}

func commonPrefix(a, b string) int {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
