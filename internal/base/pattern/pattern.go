// Package pattern matches resource types and URNs against patterns in which * stands for any text.
package pattern

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
)

// List is a set of patterns. One that starts with "urn:" or holds "::" is matched against URNs, any other against
// types: the token, aws:ec2/vpc:Vpc, and the spelling that Pulumi prints, aws:ec2:Vpc. The zero List matches nothing.
type List struct {
	types, urns index
}

// Parse compiles patterns of types and URNs.
func Parse(patterns []string) (List, error) {
	var types, urns []string
	for _, text := range patterns {
		if err := validate(text); err != nil {
			return List{}, fmt.Errorf("bad pattern %q: %w", text, err)
		}
		if isURN(text) {
			urns = append(urns, text)
		} else {
			types = append(types, text)
		}
	}
	return List{types: newIndex(types), urns: newIndex(urns)}, nil
}

// ParseTypes compiles patterns where no URN is at hand to match.
func ParseTypes(patterns []string) (List, error) {
	for _, text := range patterns {
		if isURN(text) {
			return List{}, fmt.Errorf("bad pattern %q: it is for URNs, and only types such as aws:s3/* can be matched here", text)
		}
	}
	return Parse(patterns)
}

// Empty reports whether the list has no pattern.
func (l List) Empty() bool { return len(l.types.patterns)+len(l.urns.patterns) == 0 }

// Match reports whether any pattern matches the resource.
func (l List) Match(typ, urn string) bool {
	return !l.each(typ, urn, func(string) bool { return false })
}

// Matching returns the patterns that match the resource, as they were written. One may come more than once.
func (l List) Matching(typ, urn string) []string {
	var patterns []string
	l.each(typ, urn, func(pattern string) bool {
		patterns = append(patterns, pattern)
		return true
	})
	return patterns
}

// Patterns returns the patterns as they were written, those of types first.
func (l List) Patterns() []string { return slices.Concat(l.types.patterns, l.urns.patterns) }

func (l List) each(typ, urn string, yield func(pattern string) bool) bool {
	return l.urns.each(urn, yield) && (len(l.types.patterns) == 0 || l.types.each(typ, yield) && l.types.each(printed(typ), yield))
}

func printed(typ string) string { return tokens.Type(typ).DisplayName() }

func isURN(text string) bool { return strings.HasPrefix(text, "urn:") || strings.Contains(text, "::") }

// validate refuses patterns that could only ever match nothing, since a silent miss would look like an exclusion.
func validate(text string) error {
	const onlyStar = "* is the only wildcard, as in aws:s3/* or urn:pulumi:prod::*"
	wild := strings.Contains(text, "*")
	switch {
	case strings.TrimSpace(text) == "":
		return errors.New("it is empty")
	case strings.TrimSpace(text) != text:
		return errors.New("it starts or ends with white space")
	case isURN(text) && !wild && (!strings.HasPrefix(text, "urn:pulumi:") || strings.Count(text, "::") < 3):
		return errors.New("it is not a whole URN and has no *")
	case isURN(text) && strings.Count(text, "[") != strings.Count(text, "]"):
		return errors.New("it has an unpaired bracket; " + onlyStar)
	case isURN(text):
		return nil
	case strings.ContainsAny(text, `?[]{}()^$\|+, `) || strings.Contains(text, ":.*") || strings.Contains(text, "/.*") ||
		strings.HasPrefix(text, ".*"):
		return errors.New("no type token looks like that; " + onlyStar)
	case !wild && !strings.Contains(text, ":"):
		return errors.New("it is not a whole type token, such as aws:ec2/vpc:Vpc, and has no *")
	}
	return nil
}
