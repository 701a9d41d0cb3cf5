package serialize

import (
	"slices"
	"testing"
)

// With counts that double, a plain Huffman code would be longer than DEFLATE allows.
func TestCodesAreShortEnoughAndComplete(t *testing.T) {
	counts := make([]int, distanceCodes)
	for i := range counts {
		counts[i] = 1 << i
	}
	lengths, room := codeLengths(counts), 1<<longestCode
	for _, length := range lengths {
		room -= 1 << longestCode >> length
	}
	if slices.Max(lengths) > longestCode || room != 0 {
		t.Errorf("got the lengths %v", lengths)
	}
}
