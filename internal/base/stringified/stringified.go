// Package stringified finds the text that each Pulumi SDK leaves where a program turned an Output into a string.
package stringified

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
)

// Match is a stringified Output.
type Match struct {
	// Offset is where it starts or, when Encoded, where the base64 that holds it starts.
	Offset  int
	Encoded bool
	// Text is the start of what the SDK left.
	Text string
	// Language is the SDK's, and Fix is how a program in it builds such text.
	Language, Fix string
	Likely        bool
}

type marker struct {
	language, fix string
	hint          string // a literal in every match
	pattern       string
}

const (
	nodeFix   = "build the text with pulumi.interpolate or pulumi.jsonStringify, or inside apply"
	pythonFix = "build the text with Output.format or Output.json_dumps, or inside apply"
	dotnetFix = "build the text with Output.Format or Output.JsonSerialize, or inside Apply"
	javaFix   = "build the text with Output.format, or inside applyValue"
	goFix     = "build the text with pulumi.Sprintf, or inside ApplyT"

	// gap is a space, or the line break that a YAML writer put in its place. quote is ' as JSON and shells escape it.
	gap   = `(?:\s|\\n|\\)+`
	quote = `(?:['\\"]|u0027)+`

	goAddress = `\{0x[0-9a-f]{8,11}[08]\}`
)

// Only the start of each warning is matched: its tail varies by release, and JSON escapes its angle brackets.
var markers = []marker{
	{"Node.js", nodeFix, "Calling", `Calling` + gap + `\[to(?:String|JSON)\]` + gap + `on` + gap + `an` + gap + `\[Output`},
	{".NET", dotnetFix, "Calling", `Calling` + gap + `\[ToString\]` + gap + `on` + gap + `an` + gap + `\[Output`},
	{"Python", pythonFix, "__str__", `Calling` + gap + `\[?__str__\]?` + gap + `on` + gap + `an` + gap + `\[?Output`},
	{"Java", javaFix, "Calling", `Calling` + gap + quote + `toString` + quote + gap + `on` + gap + `an` + gap + quote + `Output`},
	{"Python", pythonFix, "pulumi.output.", `pulumi\.output\.Output` + gap + `object` + gap + `at` + gap + `0x`},
	{".NET", dotnetFix, "Pulumi.", "Pulumi\\.(?:Output|Input)(?:`|\\\\u0060)1\\["},
	{"Java", javaFix, "com.pulumi.", `com\.pulumi\.core\.internal\.OutputInternal@[0-9a-f]+`},
	{"Go", goFix, "OutputState", `%!\w\(\*\w+\.OutputState=|OutputState:(?:\(\*\w+\.OutputState\)\()?0x[0-9a-f]{6}`},
	{"Go", "call Elem() on a pointer Output before formatting it", "%!", `%!\w\(\*(?:string|int|bool|float64)=0x[0-9a-f]{6}`},
	{"Go", goFix, "{0x", goAddress},
}

var compiled = sync.OnceValue(func() []*regexp.Regexp {
	expressions := make([]*regexp.Regexp, len(markers))
	for i, m := range markers {
		expressions[i] = regexp.MustCompile(m.pattern)
	}
	return expressions
})

const (
	// shortest is the length of the shortest marker, a Go address.
	shortest = 13
	// maxMatches is more than anyone will read.
	maxMatches = 20
)

// Find returns the matches in text, in order, those under base64 and gzip included.
func Find(text string) []Match {
	if len(text) < shortest {
		return nil
	}
	found := findPlain(text)
	for offset, decoded := range unwrap.Embedded(text) {
		if inner := findPlain(decoded); len(inner) > 0 && len(found) < maxMatches {
			inner[0].Offset, inner[0].Encoded = offset, true
			found = append(found, inner[0])
		}
	}
	slices.SortFunc(found, func(a, b Match) int { return a.Offset - b.Offset })
	return found
}

// builders are each language's functions that write user data from Outputs.
var builders = map[string]string{"Go": "a userdata builder", "Node.js": "a plumbline.userdata builder", "Python": "a pulumi_plumbline.userdata builder"}

// UserDataFix is Fix for a match in user data.
func (m Match) UserDataFix() string {
	if builder, exists := builders[m.Language]; exists {
		return m.Fix + ", or use " + builder
	}
	return m.Fix
}

// In reports whether text holds a stringified Output.
func In(text string) bool { return len(Find(text)) > 0 }

func findPlain(text string) []Match {
	var found []Match
	for i, m := range markers {
		if !strings.Contains(text, m.hint) {
			continue
		}
		for _, at := range compiled()[i].FindAllStringIndex(text, maxMatches) {
			match := Match{Offset: at[0], Text: text[at[0]:at[1]], Language: m.language, Fix: m.fix}
			if m.pattern == goAddress {
				if !looksLikeAddress(text[at[0]+len("{0x") : at[1]-1]) {
					continue
				}
				// As in a C initialiser.
				match.Likely = strings.HasPrefix(text[at[1]:], ";") && strings.HasSuffix(text[:at[0]], "= ")
			}
			found = append(found, match)
		}
	}
	return found
}

// looksLikeAddress tells a heap address from a mask or a round constant, which repeat a digit or two.
func looksLikeAddress(digits string) bool {
	distinct := len(slices.Compact(slices.Sorted(slices.Values([]byte(digits)))))
	return digits[0] != '0' && (distinct > 3 || distinct == 3 && strings.HasPrefix(digits, "c000"))
}
