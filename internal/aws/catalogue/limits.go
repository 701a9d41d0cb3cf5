package catalogue

import (
	_ "embed" // for the table
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

//go:generate go run ../../dev/gen/limits -out limits.tsv

//go:embed limits.tsv
var limitsTable string

// Limits are what a service's API model states about tags. A number is 0 where it states none.
type Limits struct {
	Service                             string
	MaxTags, MaxKey, MinValue, MaxValue int
	Key, Value                          Characters
}

// Characters is a set of characters, which always has ASCII's letters and digits. The zero value has them all.
type Characters struct {
	// Punctuation is the rest of ASCII that it has.
	Punctuation string
	// Beyond is what it has past ASCII: "any", "letters", which takes in digits and spaces, or "none".
	Beyond string
}

// Any reports whether the set has every character.
func (c Characters) Any() bool { return c.Punctuation == "" && (c.Beyond == "" || c.Beyond == "any") }

// Has reports whether the set has a character.
func (c Characters) Has(r rune) bool {
	switch {
	case r < utf8.RuneSelf:
		return 'a' <= r|0x20 && r|0x20 <= 'z' || '0' <= r && r <= '9' || strings.ContainsRune(c.Punctuation, r) || c.Any()
	case c.Beyond == "letters":
		return unicode.In(r, unicode.L, unicode.N, unicode.Z)
	}
	return c.Beyond != "none"
}

// String words the set, or returns "" for one that has everything.
func (c Characters) String() string {
	if c.Any() {
		return ""
	}
	words := "letters, digits"
	if c.Beyond == "none" {
		words = "ASCII " + words
	}
	if c.Has(' ') {
		words += ", spaces"
	}
	return words + " and " + strings.Join(strings.Split(strings.TrimLeft(c.Punctuation, "\t\n\r "), ""), " ")
}

var limitsByPrefix = sync.OnceValue(func() map[string]Limits {
	byPrefix := map[string]Limits{}
	for line := range strings.Lines(limitsTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		number := func(at int) int {
			parsed, _ := strconv.Atoi(fields[at])
			return parsed
		}
		set := func(at int) Characters {
			punctuation, _ := strconv.Unquote(fields[at+1])
			return Characters{Beyond: fields[at], Punctuation: punctuation}
		}
		for prefix := range strings.FieldsSeq(fields[0]) {
			byPrefix[prefix] = Limits{fields[1], number(2), number(3), number(4), number(5), set(6), set(8)}
		}
	}
	return byPrefix
})

// LimitsOf returns the limits of the service that a type, or the start of one such as "aws:ecs/", belongs to.
func LimitsOf(typ string) (Limits, bool) {
	if IsAWS(typ) {
		for _, name, _ := strings.Cut(typ, ":"); name != ""; name = name[:len(name)-1] {
			if limits, found := limitsByPrefix()[name]; found {
				return limits, true
			}
		}
	}
	return Limits{}, false
}
