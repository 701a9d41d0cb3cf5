package serialize

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"math/bits"
	"slices"
)

// The limits of DEFLATE (RFC 1951).
const (
	minMatch, maxMatch = 3, 258
	window             = 32768
	endOfBlock         = 256
	literalCodes       = 286
	distanceCodes      = 30
	longestCode        = 15
)

// Gzip compresses data into one DEFLATE block, with no name and no time. compress/flate promises no particular bytes.
func Gzip(data []byte) []byte {
	const deflate, unknownSystem = 8, 255
	out := bitWriter{bytes: []byte{0x1f, 0x8b, deflate, 0, 0, 0, 0, 0, 0, unknownSystem}}
	out.block(findRepeats(data))
	trailer := binary.LittleEndian.AppendUint32(out.bytes, crc32.ChecksumIEEE(data))
	return binary.LittleEndian.AppendUint32(trailer, uint32(len(data)))
}

// symbol is a literal, a length or a distance, with the bits that follow its code.
type symbol struct{ code, extra, extraBits int }

// findRepeats returns the block's symbols. Distances are numbered after the literals and lengths.
func findRepeats(data []byte) []symbol {
	const mostTried = 256
	seen := map[[minMatch]byte][]int{}
	indexed := 0
	longest := func(at int) (length, distance int) {
		if at+minMatch > len(data) {
			return 0, 0
		}
		for ; indexed < at; indexed++ {
			start := [minMatch]byte(data[indexed:])
			seen[start] = append(seen[start], indexed)
		}
		earlier := seen[[minMatch]byte(data[at:])]
		for _, from := range slices.Backward(earlier[max(len(earlier)-mostTried, 0):]) {
			n := 0
			for at-from <= window && n < maxMatch && at+n < len(data) && data[from+n] == data[at+n] {
				n++
			}
			// The shortest match costs more than its literals unless it is near.
			if n > length && (n > minMatch || at-from <= 512) {
				length, distance = n, at-from
			}
		}
		return length, distance
	}
	var symbols []symbol
	for at := 0; at < len(data); {
		length, distance := longest(at)
		if next, _ := longest(at + 1); length < minMatch || next > length {
			symbols, at = append(symbols, symbol{code: int(data[at])}), at+1
			continue
		}
		lengthSymbol := ranged(length-minMatch, 2, endOfBlock+1)
		if length == maxMatch {
			lengthSymbol = symbol{code: literalCodes - 1}
		}
		symbols, at = append(symbols, lengthSymbol, ranged(distance-1, 1, literalCodes)), at+length
	}
	return append(symbols, symbol{code: endOfBlock})
}

// ranged codes a number by its highest bit and the few after it, counting from the first code. The rest are extra bits.
func ranged(number, kept, first int) symbol {
	extraBits := max(bits.Len(uint(number))-1-kept, 0)
	return symbol{code: first + extraBits<<kept + number>>extraBits, extra: number & (1<<extraBits - 1), extraBits: extraBits}
}

// codeLengths returns the lengths of a Huffman code. While one is too long, it evens out the counts and tries again.
func codeLengths(counts []int) []int {
	type tree struct {
		weight int
		leaves []int
	}
	for shift := 0; ; shift++ {
		var trees []tree
		for code, count := range counts {
			// Not every reader takes a code of fewer than two symbols.
			if count > 0 || code < 2 {
				trees = append(trees, tree{max(count>>shift, 1), []int{code}})
			}
		}
		lengths := make([]int, len(counts))
		for len(trees) > 1 {
			slices.SortStableFunc(trees, func(a, b tree) int { return cmp.Compare(a.weight, b.weight) })
			joined := tree{trees[0].weight + trees[1].weight, slices.Concat(trees[0].leaves, trees[1].leaves)}
			for _, code := range joined.leaves {
				lengths[code]++
			}
			trees = append(trees[2:], joined)
		}
		if slices.Max(lengths) <= longestCode {
			return lengths
		}
	}
}

// canonicalCodes numbers the codes by length, and then by symbol.
func canonicalCodes(lengths []int) []int {
	codes, next := make([]int, len(lengths)), 0
	for length := 1; length <= longestCode; length++ {
		for i := range lengths {
			if lengths[i] == length {
				codes[i] = next
				next++
			}
		}
		next <<= 1
	}
	return codes
}

type bitWriter struct {
	bytes []byte
	// used counts the bits of the last byte, or is 0 if that is full.
	used int
}

// number writes the lowest bit first.
func (w *bitWriter) number(value, width int) {
	for i := range width {
		if w.used == 0 {
			w.bytes = append(w.bytes, 0)
		}
		w.bytes[len(w.bytes)-1] |= byte(value >> i & 1 << w.used)
		w.used = (w.used + 1) % 8
	}
}

// code writes the highest bit first.
func (w *bitWriter) code(value, width int) {
	w.number(int(bits.Reverse16(uint16(value))>>(16-width)), width)
}

func (w *bitWriter) block(symbols []symbol) {
	counts := make([]int, literalCodes+distanceCodes)
	for _, s := range symbols {
		counts[s.code]++
	}
	literals, distances := codeLengths(counts[:literalCodes]), codeLengths(counts[literalCodes:])
	lengths, codes := slices.Concat(literals, distances), slices.Concat(canonicalCodes(literals), canonicalCodes(distances))

	const final, dynamic, lengthCodes, repeatCodes, lengthBits = 1, 2, 19, 3, 4
	w.number(final, 1)
	w.number(dynamic, 2)
	w.number(literalCodes-257, 5)
	w.number(distanceCodes-1, 5)
	w.number(lengthCodes-4, 4)
	// Each length is sent in four bits. The codes for runs of lengths, which are listed first, would save some 100 bytes.
	w.number(0, 3*repeatCodes)
	for range lengthCodes - repeatCodes {
		w.number(lengthBits, 3)
	}
	for _, length := range lengths {
		w.code(length, lengthBits)
	}
	for _, s := range symbols {
		w.code(codes[s.code], lengths[s.code])
		w.number(s.extra, s.extraBits)
	}
}
