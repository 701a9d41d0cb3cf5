package credential

import (
	"iter"
	"math/bits"
	"strings"
	"sync"
)

// pairOf indexes two characters, in either case.
func pairOf(first, second byte) uint { return uint(first&0x1f)<<5 | uint(second&0x1f) }

// rulesByPair has a bit for each rule with a hint that may start with the pair.
var rulesByPair = sync.OnceValue(func() *[1 << 10]uint32 {
	table := new([1 << 10]uint32)
	for i, r := range rules {
		for _, hint := range r.hints {
			table[pairOf(hint[0], hint[1])] |= 1 << i
		}
	}
	return table
})

// hintedLines yields the bounds of each line with the index of each rule whose hint it holds, in one pass over the text.
func hintedLines(text string) iter.Seq2[[2]int, int] {
	return func(yield func([2]int, int) bool) {
		table, start := rulesByPair(), 0
		for line := range strings.SplitSeq(text, "\n") {
			var hinted uint32
			for at := 1; at < len(line); at++ {
				for maybe := table[pairOf(line[at-1], line[at])] &^ hinted; maybe != 0; maybe &= maybe - 1 {
					if i := bits.TrailingZeros32(maybe); startsWithHint(line[at-1:], rules[i].hints) {
						hinted |= 1 << i
					}
				}
			}
			for ; hinted != 0; hinted &= hinted - 1 {
				if !yield([2]int{start, start + len(line)}, bits.TrailingZeros32(hinted)) {
					return
				}
			}
			start += len(line) + 1
		}
	}
}

func startsWithHint(text string, hints []string) bool {
	for _, hint := range hints {
		if len(text) >= len(hint) && text[2]|0x20 == hint[2]|0x20 && strings.EqualFold(text[:len(hint)], hint) {
			return true
		}
	}
	return false
}
