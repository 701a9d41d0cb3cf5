package settings

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// RequiredTags is the required-tags policy's configuration.
type RequiredTags struct {
	KeyRules
	Scopes []RequiredTagsScope `json:"scopes"`
	Exempt []Exemption         `json:"exempt"`
}

// KeyRules are the rules of the top level or of a scope.
type KeyRules struct {
	Keys          []string            `json:"keys"`
	AllowedValues map[string][]string `json:"allowedValues"`
	Patterns      map[string]string   `json:"patterns"`
	ForbiddenKeys []string            `json:"forbiddenKeys"`
}

// RequiredTagsScope is rules for some resources.
type RequiredTagsScope struct {
	Selectors
	KeyRules
}

// Exemption lifts the rules for some keys on some resources, for a time.
type Exemption struct {
	Resources []string `json:"resources" required:"true"`
	Keys      []string `json:"keys" required:"true"`
	Until     string   `json:"until" required:"true"`
	Reason    string   `json:"reason" required:"true"`
}

type required struct {
	blocks     []ruleBlock
	exemptions []exemption
	exclude    pattern.List
}

type ruleBlock struct {
	name string
	selector
	KeyRules
	patterns map[string]*regexp.Regexp
	// limited are the keys whose values have a rule.
	limited []string
}

type exemption struct {
	Exemption
	resources pattern.List
	ends      time.Time
}

func (r *required) read(config check.Config, named map[string]bool, now time.Time) (err error) {
	var given RequiredTags
	if err = config.Decode(&given); err != nil {
		return err
	}
	if r.exclude, err = harness.Excluded(config); err != nil {
		return err
	}
	for i, scope := range slices.Insert(given.Scopes, 0, RequiredTagsScope{KeyRules: given.KeyRules}) {
		block := ruleBlock{name: scopeName(i - 1), KeyRules: scope.KeyRules}
		if err = block.compileRules(named); err == nil && i > 0 {
			block.selector, err = scope.compile(named)
			harness.WarnOfTypes(config, block.name+"types", scope.Types)
		}
		switch {
		case err != nil:
			return fmt.Errorf("%s%w", block.name, err)
		case len(block.Keys)+len(block.limited)+len(block.ForbiddenKeys) > 0:
			r.blocks = append(r.blocks, block)
		case i > 0:
			return fmt.Errorf("%sit has no rule; give it keys, allowedValues, patterns or forbiddenKeys", block.name)
		}
	}
	for i, entry := range given.Exempt {
		compiled, err := entry.compile()
		if err != nil {
			return fmt.Errorf("exempt[%d]: %w", i, err)
		}
		r.exemptions = append(r.exemptions, compiled)
	}
	r.warn(config, now)
	return nil
}

func (r *required) warn(config check.Config, now time.Time) {
	ruled := map[string]bool{}
	for _, block := range r.blocks {
		for _, key := range slices.Concat(block.Keys, block.ForbiddenKeys, block.limited) {
			ruled[key] = true
			for _, value := range block.AllowedValues[key] {
				if err := scan(value, map[string]bool{}); err != nil {
					harness.Mistake(config, fmt.Sprintf("%sallowedValues: key %s: %v", block.name, prop.Quote(key, false), err))
				}
			}
		}
	}
	for i, e := range r.exemptions {
		harness.WarnOfTypes(config, fmt.Sprintf("exempt[%d]: resources", i), e.Resources)
		if !now.Before(e.ends) {
			harness.Warn(config, fmt.Sprintf("exempt[%d]: it ended on %s", i, e.Until))
		}
		for _, key := range e.Keys {
			if !ruled[key] {
				harness.Warn(config, fmt.Sprintf("exempt[%d]: no rule names key %s", i, prop.Quote(key, false)))
			}
		}
	}
}

func (b *ruleBlock) compileRules(named map[string]bool) (err error) {
	if slices.Contains(b.Keys, "") {
		return errors.New("keys: a key is empty")
	}
	for _, key := range b.ForbiddenKeys {
		if slices.Contains(b.Keys, key) {
			return fmt.Errorf("forbiddenKeys: key %s is also required", prop.Quote(key, false))
		}
	}
	b.limited = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(b.AllowedValues)), maps.Keys(b.Patterns)))))
	b.patterns = map[string]*regexp.Regexp{}
	for _, key := range b.limited {
		values, listed := b.AllowedValues[key]
		if listed && len(values) == 0 {
			return fmt.Errorf("allowedValues: key %q has an empty list, which no value could meet", key)
		}
		for _, value := range values {
			_ = scan(value, named) // warn reports it; the value then stands for itself
		}
		if text, given := b.Patterns[key]; given {
			if b.patterns[key], err = regexp.Compile(text); err != nil {
				return fmt.Errorf("patterns: key %q: %w", key, err)
			}
		}
	}
	return nil
}

func (e Exemption) compile() (exemption, error) {
	lastDay, err := time.Parse(time.DateOnly, e.Until)
	switch {
	case len(e.Resources) == 0 || len(e.Keys) == 0:
		return exemption{}, errors.New("it needs both resources and keys")
	case strings.TrimSpace(e.Reason) == "":
		return exemption{}, errors.New("reason: say why the keys are exempt")
	case err != nil:
		return exemption{}, fmt.Errorf("until: %q is not a day such as 2027-03-31", e.Until)
	}
	resources, err := pattern.Parse(e.Resources)
	if err != nil {
		return exemption{}, fmt.Errorf("resources: %w", err)
	}
	return exemption{Exemption: e, resources: resources, ends: lastDay.AddDate(0, 0, 1)}, nil
}

// Requirement is what required-tags asks of one resource. Its lists are sorted by key.
type Requirement struct {
	// Excluded is set where `exclude` names the resource.
	Excluded        bool
	Keys, Forbidden []string
	Values          []ValueRule
	// Unjudged says of each scope that may apply why that cannot be told. The rules that it would replace are left out.
	Unjudged []string
	// Lapsed holds, for a key, the exemption that has ended.
	Lapsed map[string]Exemption
}

// ValueRule limits a key's value.
type ValueRule struct {
	Key string
	// Allowed is nil where any value is. Its variables are filled.
	Allowed []string
	// Doubt says why Allowed may lack a value, or is "".
	Doubt   string
	Pattern *regexp.Regexp
}

// Allows reports whether a value meets the rule. With a Doubt, one that does not may still be right.
func (v ValueRule) Allows(value string) bool {
	return (v.Allowed == nil || slices.Contains(v.Allowed, value)) && (v.Pattern == nil || v.Pattern.MatchString(value))
}

func (r *required) resolve(at site, types []string) Requirement {
	var result Requirement
	needed, forbidden, values := map[string]bool{}, map[string]bool{}, map[string]ValueRule{}
	for _, block := range r.blocks {
		applies, doubt := block.match(at, types...)
		if !applies {
			continue
		}
		for _, key := range block.Keys {
			delete(forbidden, key)
		}
		for _, key := range block.ForbiddenKeys {
			delete(needed, key)
		}
		for _, key := range block.limited {
			delete(values, key)
		}
		if doubt != "" {
			result.Unjudged = append(result.Unjudged, block.name+doubt)
			continue
		}
		for _, key := range block.Keys {
			needed[key] = true
		}
		for _, key := range block.ForbiddenKeys {
			forbidden[key] = true
		}
		for _, key := range block.limited {
			values[key] = block.valueRule(at, key)
		}
	}
	result.Keys, result.Forbidden = slices.Sorted(maps.Keys(needed)), slices.Sorted(maps.Keys(forbidden))
	for _, key := range slices.Sorted(maps.Keys(values)) {
		result.Values = append(result.Values, values[key])
	}
	return result
}

func (b ruleBlock) valueRule(at site, key string) ValueRule {
	rule := ValueRule{Key: key, Pattern: b.patterns[key]}
	if texts := b.AllowedValues[key]; texts != nil {
		rule.Allowed = make([]string, 0, len(texts))
	}
	for _, text := range b.AllowedValues[key] {
		if !strings.Contains(text, "${") || scan(text, map[string]bool{}) != nil {
			rule.Allowed = append(rule.Allowed, text)
		} else if value, err := expand(text, at.lookUp); err != nil {
			rule.Doubt = err.Error()
		} else {
			rule.Allowed = append(rule.Allowed, value)
		}
	}
	return rule
}

// narrow applies the settings that name single resources, and reports whether any did.
func (r *required) narrow(rules Requirement, resource *check.Resource, now time.Time) (Requirement, bool) {
	if r.exclude.Match(resource.Type, resource.URN) {
		return Requirement{Excluded: true}, true
	}
	narrowed := false
	for _, e := range r.exemptions {
		if !e.resources.Match(resource.Type, resource.URN) {
			continue
		}
		if !narrowed {
			narrowed = true
			rules.Keys, rules.Forbidden, rules.Values = slices.Clone(rules.Keys), slices.Clone(rules.Forbidden), slices.Clone(rules.Values)
			rules.Lapsed = map[string]Exemption{}
		}
		if !now.Before(e.ends) {
			for _, key := range e.Keys {
				rules.Lapsed[key] = e.Exemption
			}
			continue
		}
		exempt := func(key string) bool { return slices.Contains(e.Keys, key) }
		rules.Keys, rules.Forbidden = slices.DeleteFunc(rules.Keys, exempt), slices.DeleteFunc(rules.Forbidden, exempt)
		rules.Values = slices.DeleteFunc(rules.Values, func(rule ValueRule) bool { return exempt(rule.Key) })
	}
	return rules, narrowed
}
