package main

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

var (
	// These bound the length, the first characters or the end, and not the set.
	lookahead = regexp.MustCompile(`\(\?[!=][^()]*\)`)
	// Java spells code points as UTF-16, and the pairs stand for everything past the basic plane.
	surrogates = regexp.MustCompile(`\\uD800\\uDC00-\\uDBFF\\uDFFF`)
	codeUnit   = regexp.MustCompile(`\\u([0-9A-Fa-f]{4})`)
)

// characters finds what a model's pattern allows by trying it, since reading one misleads: +-= is a range that takes
// in the digits and the comma. It returns "any" and "" for one that allows all that can be typed.
func characters(pattern string) (beyond, punctuation string, err error) {
	if pattern == "" {
		return "any", "", nil
	}
	text := surrogates.ReplaceAllLiteralString(lookahead.ReplaceAllString(pattern, ""), `\x{10000}-\x{10FFFF}`)
	text = strings.ReplaceAll(codeUnit.ReplaceAllString(text, `\x{$1}`), `\p{all}`, `\s\S`)
	compiled, err := regexp.Compile(`^(?:` + text + `)$`)
	if err != nil {
		return "", "", err
	}
	allows := func(c rune) bool { return compiled.MatchString("ab" + string(c) + "c") }
	if !allows('A') || !allows('z') || !allows('0') {
		return "", "", fmt.Errorf("pattern %s is not a set of characters", pattern)
	}
	beyond, refusesSome := "none", false
	if allows('€') {
		beyond = "any"
	} else if allows('語') {
		beyond = "letters"
	}
	for c := range rune(unicode.MaxASCII) {
		switch {
		case unicode.IsLetter(c), unicode.IsDigit(c), !unicode.IsPrint(c) && !strings.ContainsRune("\t\n\r", c):
		case allows(c):
			punctuation += string(c)
		default:
			refusesSome = refusesSome || unicode.IsPrint(c)
		}
	}
	if beyond == "any" && !refusesSome {
		punctuation = ""
	}
	return beyond, punctuation, nil
}
