package pattern

import (
	"encoding/binary"
	"strings"
)

// Glob reports whether the whole text matches a pattern in which * stands for any text.
func Glob(pattern, text string) bool {
	literal, pattern, wild := strings.Cut(pattern, "*")
	text, ok := strings.CutPrefix(text, literal)
	if !ok || !wild {
		return ok && text == ""
	}
	for {
		if literal, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(text, literal)
		}
		if _, text, ok = strings.Cut(text, literal); !ok {
			return false
		}
	}
}

const (
	runLength = 4
	// fewPatterns are tried faster than a text's runs are looked up.
	fewPatterns = 32
)

// index finds the patterns that match a text, at a cost that hardly grows with their number. Each pattern with a * is
// filed under its rarest run of four literal bytes, which any text that it matches must hold.
type index struct {
	patterns []string
	exact    map[string]bool
	// buckets is a hash table of those runs. A collision costs only a Glob.
	buckets [][]string
	unfiled []string
}

func newIndex(patterns []string) index {
	x := index{patterns: patterns, exact: make(map[string]bool, len(patterns))}
	var wild []string
	for _, pattern := range patterns {
		if strings.Contains(pattern, "*") {
			wild = append(wild, pattern)
		} else {
			x.exact[pattern] = true
		}
	}
	if len(wild) <= fewPatterns {
		x.unfiled = wild
		return x
	}
	x.buckets = make([][]string, 8*len(wild))
	counts := make([]int, len(x.buckets))
	for _, pattern := range wild {
		x.literalBuckets(pattern, func(bucket int) { counts[bucket]++ })
	}
	for _, pattern := range wild {
		rarest := -1
		x.literalBuckets(pattern, func(bucket int) {
			if rarest < 0 || counts[bucket] <= counts[rarest] {
				rarest = bucket
			}
		})
		if rarest < 0 {
			x.unfiled = append(x.unfiled, pattern)
		} else {
			x.buckets[rarest] = append(x.buckets[rarest], pattern)
		}
	}
	return x
}

// bucketAt hashes the run that starts at i, by multiplying with 2^32 over the golden ratio.
func (x index) bucketAt(text string, i int) int {
	run := binary.LittleEndian.Uint32([]byte(text[i : i+runLength]))
	return int(uint64(run*2654435769) * uint64(len(x.buckets)) >> 32)
}

func (x index) literalBuckets(pattern string, visit func(bucket int)) {
	for literal := range strings.SplitSeq(pattern, "*") {
		for i := range len(literal) - runLength + 1 {
			visit(x.bucketAt(literal, i))
		}
	}
}

// each yields the patterns that match, and reports whether yield let it finish.
func (x index) each(text string, yield func(pattern string) bool) bool {
	try := func(patterns []string) bool {
		for _, pattern := range patterns {
			if Glob(pattern, text) && !yield(pattern) {
				return false
			}
		}
		return true
	}
	if x.exact[text] && !yield(text) {
		return false
	}
	for i := 0; x.buckets != nil && i+runLength <= len(text); i++ {
		if !try(x.buckets[x.bucketAt(text, i)]) {
			return false
		}
	}
	return try(x.unfiled)
}
