package orgpolicy

import (
	"fmt"
	"maps"
	"slices"
)

// The fields of a rule.
const (
	tagKey      = "tag_key"
	tagValue    = "tag_value"
	enforcedFor = "enforced_for"
	requiredFor = "report_required_tag_for"
)

// The operators of the source form.
const (
	assign     = "@@assign"
	appendTo   = "@@append"
	remove     = "@@remove"
	childLimit = "@@operators_allowed_for_child_policies"
)

// operators are in the order in which AWS applies them at one level.
var operators = []string{assign, appendTo, remove}

// Document is one policy as it was written: for each lower-case key, its fields.
type Document map[string]map[string]field

// field is the operators of one field. The effective form's bare value is an assignment.
type field struct {
	path   string
	values map[string][]string
	// children is nil where a child policy may use any operator.
	children []string
	// fallback marks an assignment that gives way to an earlier one.
	fallback bool
}

// merged is a field's state on the way down from the root.
type merged struct {
	// values is nil until something sets it.
	values    []string
	forbidden map[string]bool
}

// Merge returns the effective policy of documents that are given parent first, each a level below the last.
func Merge(documents ...Document) *Policy {
	policy := &Policy{rules: map[string]*Rule{}, required: map[string][]Required{}}
	state := map[string]map[string]*merged{}
	for _, document := range documents {
		for _, name := range slices.Sorted(maps.Keys(document)) {
			if state[name] == nil {
				state[name] = map[string]*merged{tagKey: {}, tagValue: {}, enforcedFor: {}, requiredFor: {}}
			}
			for _, fieldName := range slices.Sorted(maps.Keys(document[name])) {
				policy.Warnings = append(policy.Warnings, state[name][fieldName].apply(document[name][fieldName])...)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(state)) {
		fields := state[name]
		rule := &Rule{Key: name, Values: fields[tagValue].values, EnforcedFor: fields[enforcedFor].values, RequiredFor: fields[requiredFor].values}
		if spelling := fields[tagKey].values; spelling != nil {
			rule.Key = spelling[0]
		}
		policy.add(name, rule)
	}
	return policy
}

func (m *merged) apply(f field) (warnings []string) {
	for _, operator := range operators {
		values, given := f.values[operator]
		switch {
		case !given, f.fallback && m.values != nil:
		case m.forbidden[operator]:
			warnings = append(warnings, fmt.Sprintf("%s: a parent policy forbids %s, so AWS skips it", f.path, operator))
		case operator == assign:
			m.values = distinct(values)
		case operator == appendTo && len(values) > 0:
			m.values = distinct(slices.Concat(m.values, values))
		case operator == remove:
			gone := set(values)
			m.values = slices.DeleteFunc(m.values, func(value string) bool { return gone[value] })
		}
	}
	if f.children == nil || slices.Contains(f.children, "@@all") {
		return warnings
	}
	if m.forbidden == nil {
		m.forbidden = map[string]bool{}
	}
	for _, operator := range operators {
		m.forbidden[operator] = m.forbidden[operator] || !slices.Contains(f.children, operator)
	}
	return warnings
}

// distinct keeps the first of each value, and never returns nil.
func distinct(values []string) []string {
	left, kept := set(values), []string{}
	for _, value := range values {
		if left[value] {
			left[value], kept = false, append(kept, value)
		}
	}
	return kept
}

func set(values []string) map[string]bool {
	members := make(map[string]bool, len(values))
	for _, value := range values {
		members[value] = true
	}
	return members
}
