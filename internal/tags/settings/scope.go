package settings

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/pattern"
)

// Selectors say where a scope applies: wherever all that are given match.
type Selectors struct {
	Stacks    []string          `json:"stacks"`
	StackTags map[string]string `json:"stackTags"`
	Types     []string          `json:"types"`
}

// site is the stack that a resource is in. Its Tags are nil when they are not known.
type site struct {
	check.Deployment
	project, stack string
}

func placeOf(deployment check.Deployment, urn string) site {
	at := site{Deployment: deployment}
	if rest, isURN := strings.CutPrefix(urn, "urn:pulumi:"); isURN {
		at.stack, rest, _ = strings.Cut(rest, "::")
		at.project, _, _ = strings.Cut(rest, "::")
	}
	return at
}

type selector struct {
	stacks    []string
	stackTags map[string]string
	types     pattern.List
}

// compile adds the stack tags that the selectors read to named.
func (s Selectors) compile(named map[string]bool) (selector, error) {
	for name, given := range map[string][]string{"stacks": s.Stacks, "types": s.Types} {
		if given != nil && len(given) == 0 {
			return selector{}, fmt.Errorf("%s: an empty list matches nothing; leave it out to match everything", name)
		}
	}
	if len(s.Stacks)+len(s.StackTags)+len(s.Types) == 0 {
		return selector{}, errors.New("it has no selector; give it stacks, stackTags or types")
	}
	compiled := selector{stacks: s.Stacks, stackTags: s.StackTags}
	for _, text := range s.Stacks {
		if slashes := strings.Count(text, "/"); slashes > 1 || slashes == 0 && !strings.Contains(text, "*") {
			return selector{}, fmt.Errorf("stacks: %q can match nothing, since a stack is matched as project/stack; write %q", text, "*/"+text[strings.LastIndex(text, "/")+1:])
		}
	}
	for name := range s.StackTags {
		named[name] = true
	}
	var err error
	if compiled.types, err = pattern.ParseTypes(s.Types); err != nil {
		return selector{}, fmt.Errorf("types: %w", err)
	}
	return compiled, nil
}

// match reports whether a scope may apply. With a doubt, a selector could not be judged.
func (s selector) match(at site, types ...string) (applies bool, doubt string) {
	if !s.types.Empty() && !slices.ContainsFunc(types, func(typ string) bool { return s.types.Match(typ, "") }) {
		return false, ""
	}
	if s.stacks != nil && at.stack == "" {
		doubt = "the stack's name is not known"
	} else if s.stacks != nil && !slices.ContainsFunc(s.stacks, func(text string) bool { return pattern.Glob(text, at.project+"/"+at.stack) }) {
		return false, ""
	}
	if len(s.stackTags) > 0 && at.Tags == nil {
		return true, "the stack's tags are not known"
	}
	for name, wanted := range s.stackTags {
		if value, found := at.Tags[name]; !found || !pattern.Glob(wanted, value) {
			return false, ""
		}
	}
	return true, doubt
}

// scopeName names a block of settings in messages; the top level is -1.
func scopeName(index int) string {
	if index < 0 {
		return ""
	}
	return fmt.Sprintf("scopes[%d]: ", index)
}
