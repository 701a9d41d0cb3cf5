// Package orgpolicy reads the tag policies of AWS Organizations, merges them as AWS does, and says what they ask of a
// tag. It makes no call to AWS.
package orgpolicy

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
)

// Policy is an effective tag policy. A nil Policy has no rules.
type Policy struct {
	// Warnings are about parts that can have no effect. Each starts with its path.
	Warnings []string

	rules    map[string]*Rule
	required map[string][]Required
}

// Rule is what a policy says of one key.
type Rule struct {
	// Key is the only compliant spelling.
	Key string `json:"tag_key"`
	// Values is nil where any is allowed, and empty where the key is banned.
	Values      []string `json:"tag_value,omitzero"`
	EnforcedFor []string `json:"enforced_for,omitempty"`
	RequiredFor []string `json:"report_required_tag_for,omitempty"`

	enforced map[string]bool
}

// Required is a key that a type must have.
type Required struct {
	Key string
	// Supported is false where AWS's table does not let the type be required.
	Supported bool
}

// Rule returns the rule for a key in any case, or nil.
func (p *Policy) Rule(key string) *Rule {
	if p == nil {
		return nil
	}
	return p.rules[strings.ToLower(key)]
}

// Len counts the rules.
func (p *Policy) Len() int {
	if p == nil {
		return 0
	}
	return len(p.rules)
}

// Required returns the keys that a type such as ec2:instance must have, sorted.
func (p *Policy) Required(typ string) []Required {
	if p == nil {
		return nil
	}
	return p.required[typ]
}

// MarshalJSON writes the effective form.
func (p *Policy) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string]map[string]*Rule{"tags": p.rules})
}

// Allows reports whether a value complies.
func (r *Rule) Allows(value string) bool {
	return r.Values == nil || slices.ContainsFunc(r.Values, func(allowed string) bool { return pattern.Glob(allowed, value) })
}

// AllowsAny reports whether every value complies.
func (r *Rule) AllowsAny() bool { return r.Values == nil || slices.Contains(r.Values, "*") }

// EnforcedOn returns the first of the types on which AWS refuses a tag that does not comply, or "".
func (r *Rule) EnforcedOn(types ...string) string {
	for _, typ := range types {
		if r.enforced[typ] {
			return typ
		}
	}
	return ""
}

// Enforced returns every type on which AWS refuses a tag that does not comply, sorted.
func (r *Rule) Enforced() []string { return slices.Sorted(maps.Keys(r.enforced)) }

// add expands a rule's lists of types. Rules come in key order.
func (p *Policy) add(name string, rule *Rule) {
	p.rules[name], rule.enforced = rule, map[string]bool{}
	path := prop.Join("tags", name)
	for _, text := range rule.EnforcedFor {
		for _, typ := range p.expand(path+"."+enforcedFor, text, func(t resourceType) bool { return t.enforceable }) {
			if typ.enforceable {
				rule.enforced[typ.name] = true
			} else {
				p.warn(path+"."+enforcedFor, "AWS does not enforce tags on %s, so its findings are advisory", text)
			}
		}
	}
	for _, text := range rule.RequiredFor {
		for _, typ := range p.expand(path+"."+requiredFor, text, func(t resourceType) bool { return t.reportable }) {
			if !typ.reportable {
				p.warn(path+"."+requiredFor, "AWS does not let tags be required on %s, so its findings are advisory", text)
			}
			if key := (Required{rule.Key, typ.reportable}); !slices.Contains(p.required[typ.name], key) {
				p.required[typ.name] = append(p.required[typ.name], key)
			}
		}
	}
}

// expand returns the type that a name stands for, or for a whole service those of its types that support the field.
func (p *Policy) expand(path, text string, supports func(resourceType) bool) []resourceType {
	name := strings.ToLower(text)
	service, kind, _ := strings.Cut(name, ":")
	all := types().byService[service]
	if row, known := types().byName[name]; known && kind != allSupported {
		return []resourceType{row}
	}
	if len(all) > 0 && (kind == "*" || kind == allSupported) {
		supported := slices.DeleteFunc(slices.Clone(all), func(t resourceType) bool { return !supports(t) })
		if len(supported) == 0 {
			p.warn(path, "%s has no effect: none of the service's types supports the field", text)
		}
		return supported
	}
	names := make([]string, len(all))
	for i, row := range all {
		names[i] = row.name
	}
	if closest, found := suggest.Closest(name, names); found {
		p.warn(path, "type %s is not known, and is not checked; did you mean \""+closest+"\"?", text)
	} else {
		p.warn(path, "type %s is not known, and is not checked", text)
	}
	return nil
}

func (p *Policy) warn(path, format, name string) {
	p.Warnings = append(p.Warnings, path+": "+fmt.Sprintf(format, prop.Quote(name, false)))
}
