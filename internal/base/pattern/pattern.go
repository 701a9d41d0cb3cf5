// Package pattern matches resource types and URNs against patterns in which * stands for any text.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// List is a set of patterns. One that starts with "urn:" or holds "::" is matched against URNs, any other against
// type tokens. The zero List matches nothing.
type List struct {
	types, urns []*regexp.Regexp
}

// Parse compiles patterns of types and URNs.
func Parse(patterns []string) (List, error) {
	var list List
	for _, text := range patterns {
		if err := validate(text); err != nil {
			return List{}, fmt.Errorf("bad pattern %q: %w", text, err)
		}
		compiled, err := regexp.Compile(`(?s)^` + strings.ReplaceAll(regexp.QuoteMeta(text), `\*`, `.*`) + `$`)
		if err != nil {
			return List{}, fmt.Errorf("bad pattern %q: %w", text, err)
		}
		if isURN(text) {
			list.urns = append(list.urns, compiled)
		} else {
			list.types = append(list.types, compiled)
		}
	}
	return list, nil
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
func (l List) Empty() bool { return len(l.types)+len(l.urns) == 0 }

// Match reports whether any pattern matches the resource.
func (l List) Match(typ, urn string) bool { return matchAny(l.types, typ) || matchAny(l.urns, urn) }

func matchAny(patterns []*regexp.Regexp, text string) bool {
	for _, compiled := range patterns {
		if compiled.MatchString(text) {
			return true
		}
	}
	return false
}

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
