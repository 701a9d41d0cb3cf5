package orgpolicy

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
)

// MaxSize is many times the largest effective policy, which has 395,000 characters.
const MaxSize = 4 << 20

type object map[string]jsontext.Value

// wrappers are the fields under which the AWS CLI prints a policy, with or without --query.
var wrappers = []string{"EffectivePolicy", "PolicyContent", "Policy", "Content"}

// Parse reads a policy in source or effective form, alone or as describe-policy or describe-effective-policy prints
// it, or the output of list-required-tags. An error starts with the path of the fault.
func Parse(data []byte) (Document, error) {
	if len(data) > MaxSize {
		return nil, fmt.Errorf("it is larger than %d MB, which no tag policy is", MaxSize>>20)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, errors.New("it is empty; did the command that wrote it fail?")
	}
	value := jsontext.Value(data)
	// The deepest form is a string in a wrapper in a wrapper.
	for range 4 {
		if value.Kind() == '"' {
			var text string
			if err := json.Unmarshal(value, &text); err != nil {
				return nil, syntaxError(value, err)
			}
			value = jsontext.Value(text)
		}
		top, err := asObject("", value)
		if err != nil {
			return nil, err
		}
		if err := checkPolicyType(value); err != nil {
			return nil, err
		}
		if _, listed := top["RequiredTags"]; listed {
			return parseRequiredTags(value)
		}
		at := slices.IndexFunc(wrappers, func(name string) bool { return top[name] != nil })
		if at < 0 {
			return parseTags(top)
		}
		value = top[wrappers[at]]
	}
	return nil, errors.New("it is not a tag policy")
}

// checkPolicyType refuses the other kinds of policy, which come in the same wrappers.
func checkPolicyType(wrapper jsontext.Value) error {
	var stated struct {
		PolicyType    string
		PolicySummary struct{ Type string }
	}
	if err := json.Unmarshal(wrapper, &stated); err != nil {
		return errors.New("its policy type is not a string")
	}
	if kind := stated.PolicyType + stated.PolicySummary.Type; kind != "" && kind != "TAG_POLICY" {
		return fmt.Errorf("its type is %s, not TAG_POLICY", prop.Quote(kind, false))
	}
	return nil
}

func parseRequiredTags(value jsontext.Value) (Document, error) {
	var list struct {
		RequiredTags []struct {
			ResourceType     string
			ReportingTagKeys []string
		}
		NextToken string
	}
	if err := json.Unmarshal(value, &list); err != nil {
		return nil, errors.New("RequiredTags: want a list of {ResourceType, ReportingTagKeys}, as list-required-tags prints")
	}
	if list.NextToken != "" {
		return nil, errors.New("NextToken: this is one page of the list; run list-required-tags without --max-items or --no-paginate")
	}
	document := Document{}
	for i, row := range list.RequiredTags {
		path := fmt.Sprintf("RequiredTags[%d]", i)
		for _, key := range row.ReportingTagKeys {
			if key == "" || row.ResourceType == "" {
				return nil, fmt.Errorf("%s: it has an empty key, or no ResourceType", path)
			}
			name := strings.ToLower(key)
			if document[name] == nil {
				document[name] = map[string]field{
					tagKey:      {path: path, values: map[string][]string{assign: {key}}, fallback: true},
					requiredFor: {path: path, values: map[string][]string{}},
				}
			}
			required := document[name][requiredFor].values
			required[appendTo] = append(required[appendTo], row.ResourceType)
		}
	}
	return document, nil
}

func parseTags(top object) (Document, error) {
	if err := only("", top, "tags"); err != nil {
		return nil, fmt.Errorf("it is not a tag policy: %w", err)
	}
	document := Document{}
	if top["tags"] == nil {
		return document, nil // what AWS prints for an account with no policy
	}
	rules, err := asObject("tags", top["tags"])
	if err != nil {
		return nil, err
	}
	delete(rules, childLimit) // AWS takes it here, and it locks nothing
	for _, key := range slices.Sorted(maps.Keys(rules)) {
		path, name := prop.Join("tags", key), strings.ToLower(key)
		switch {
		case key == "":
			return nil, errors.New("tags: a key is empty")
		case document[name] != nil:
			return nil, fmt.Errorf("%s: another key differs from it only in case", path)
		}
		if document[name], err = parseRule(path, key, rules[key]); err != nil {
			return nil, err
		}
	}
	return document, nil
}

func parseRule(path, key string, value jsontext.Value) (map[string]field, error) {
	given, err := asObject(path, value)
	if err != nil {
		return nil, err
	}
	delete(given, childLimit)
	if err := only(path, given, tagKey, tagValue, enforcedFor, requiredFor); err != nil {
		return nil, err
	}
	fields := map[string]field{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if fields[name], err = parseField(path+"."+name, name, key, given[name]); err != nil {
			return nil, err
		}
	}
	return fields, nil
}

func parseField(path, name, key string, value jsontext.Value) (field, error) {
	f, given, known := field{path: path, values: map[string][]string{}}, object{assign: value}, []string{assign, appendTo, remove, childLimit}
	if name == tagKey {
		known = []string{assign, childLimit}
	}
	var err error
	if value.Kind() == '{' {
		if given, err = asObject(path, value); err == nil {
			err = only(path, given, known...)
		}
	}
	for _, operator := range known {
		if err != nil || given[operator] == nil {
			continue
		}
		var values []string
		if values, err = asTexts(path, given[operator]); err != nil {
			break
		}
		if operator == childLimit {
			f.children, err = values, checkValues(path, childLimit, key, values)
		} else {
			f.values[operator], err = values, checkValues(path, name, key, values)
		}
	}
	return f, err
}

func checkValues(path, name, key string, values []string) error {
	if name == tagKey && (len(values) != 1 || !strings.EqualFold(values[0], key)) {
		return fmt.Errorf("%s: it must be %s, in any case", path, prop.Quote(key, false))
	}
	locks := append([]string{"@@all", "@@none"}, operators...)
	for _, value := range values {
		quoted := prop.Quote(value, false)
		service, kind, _ := strings.Cut(value, ":")
		switch {
		case name == tagValue && strings.Count(value, "*") > 1:
			return fmt.Errorf("%s: %s has more than one *", path, quoted)
		case name == childLimit && !slices.Contains(locks, value):
			return fmt.Errorf("%s: %s is not an operator; %s", path, quoted, suggest.Hint(value, locks))
		case (name == enforcedFor || name == requiredFor) && (kind == "" || service == "" || service == "*"):
			return fmt.Errorf("%s: %s is not a resource type; write one such as ec2:instance, or ec2:ALL_SUPPORTED for a service", path, quoted)
		}
	}
	return nil
}

// asTexts reads a list, or one value. AWS spells a number, a boolean or null as text.
func asTexts(path string, value jsontext.Value) ([]string, error) {
	items := []jsontext.Value{value}
	if value.Kind() == '[' {
		if err := json.Unmarshal(value, &items); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	texts := make([]string, len(items))
	for i, item := range items {
		if item.Kind() == '{' || item.Kind() == '[' {
			return nil, fmt.Errorf("%s: want a list of strings", path)
		}
		if item.Kind() != '"' || json.Unmarshal(item, &texts[i]) != nil {
			texts[i] = string(item)
		}
	}
	return texts, nil
}

func asObject(path string, value jsontext.Value) (object, error) {
	var fields object
	err := json.Unmarshal(value, &fields)
	if _, malformed := errors.AsType[*jsontext.SyntacticError](err); malformed {
		return nil, syntaxError(value, err)
	}
	if err != nil || fields == nil {
		return nil, errors.New(located(path, "want a JSON object"))
	}
	return fields, nil
}

func syntaxError(text []byte, err error) error {
	syntax, placed := errors.AsType[*jsontext.SyntacticError](err)
	if !placed {
		return err
	}
	line := 1 + strings.Count(string(text[:min(int(syntax.ByteOffset), len(text))]), "\n")
	return fmt.Errorf("line %d: it is not valid JSON (from the AWS CLI, use --output json): %w", line, syntax.Err)
}

func only(path string, fields object, known ...string) error {
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if !slices.Contains(known, name) {
			return errors.New(located(path, fmt.Sprintf("unknown field %s; %s", prop.Quote(name, false), suggest.Hint(name, known))))
		}
	}
	return nil
}

func located(path, text string) string { return strings.TrimPrefix(path+": "+text, ": ") }
