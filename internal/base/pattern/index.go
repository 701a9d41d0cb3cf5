package pattern

import "strings"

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
	gramLength = 4
	// fewPatterns are tried faster than a text's grams are looked up.
	fewPatterns = 32
)

type gram [gramLength]byte

// index finds the patterns that match a text, at a cost that hardly grows with their number. Each pattern with a * is
// filed under its rarest run of four literal bytes, which any text that it matches must hold.
type index struct {
	patterns []string
	exact    map[string]bool
	byGram   map[gram][]string
	unfiled  []string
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
	counts := map[gram]int{}
	for _, pattern := range wild {
		literalGrams(pattern, func(g gram) { counts[g]++ })
	}
	x.byGram = map[gram][]string{}
	for _, pattern := range wild {
		var rarest gram
		least := 0
		literalGrams(pattern, func(g gram) {
			if count := counts[g]; least == 0 || count <= least {
				rarest, least = g, count
			}
		})
		if least == 0 {
			x.unfiled = append(x.unfiled, pattern)
		} else {
			x.byGram[rarest] = append(x.byGram[rarest], pattern)
		}
	}
	return x
}

func gramAt(text string, i int) gram { return gram{text[i], text[i+1], text[i+2], text[i+3]} }

func literalGrams(pattern string, visit func(gram)) {
	for literal := range strings.SplitSeq(pattern, "*") {
		for i := range len(literal) - gramLength + 1 {
			visit(gramAt(literal, i))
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
	for i := 0; x.byGram != nil && i+gramLength <= len(text); i++ {
		if !try(x.byGram[gramAt(text, i)]) {
			return false
		}
	}
	return try(x.unfiled)
}
