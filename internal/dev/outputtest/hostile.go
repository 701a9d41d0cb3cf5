package outputtest

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Hostile holds values that some format would retype, expand or end at.
var Hostile = []string{
	"on", "No", "y", "null", "~", "123", "0x1F", "0o7", "1_000", "1e3", "1.30", "1:30", "2001-01-01", ".inf", "true", "=", "<<",
	"it's", `"`, `'''`, `\`, `\n`, "$(id)", "`id`", "${HOME}", "; exit", "&", "*", "!", "%", "@", "#", " #", ": ", "- ", ",", "[a]", "{a}",
	"|", ">", " ", "\t", "\n", "\n\n", "\r\n", "\n---\n", "\nEOF\n", "\n--PLUMBLINE--\n", "</powershell>", "\u2019", "\u00e9", "\u2028",
	"\u0085", "\ufeff", "\U0001F600", "\x1b", "\x7f",
}

// HostileText draws ordinary words, hostile values, any other text, and mixtures of them.
func HostileText() *rapid.Generator[string] {
	hostile := rapid.SampledFrom(Hostile)
	piece := rapid.OneOf(hostile, hostile, rapid.StringMatching(`[a-z][a-z0-9-]{0,8}`), rapid.StringN(0, 4, -1))
	return rapid.Map(rapid.SliceOfN(piece, 1, 4), func(pieces []string) string { return strings.Join(pieces, "") })
}

// Check runs a property with a fixed seed, unless -rapid.seed gives another.
func Check(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if f := flag.Lookup(name); f.Value.String() == f.DefValue {
			if err := f.Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}
