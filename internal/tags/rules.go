package tags

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Confidence is how well a rule is established.
type Confidence int

const (
	never Confidence = iota
	// Likely is for a rule that only documentation or an API model states, with no report of its enforcement.
	Likely
	// Certain is for a rule that AWS is known to enforce.
	Certain
)

// Rules are a service's limits on tags.
type Rules struct {
	// Service names the service in messages.
	Service                  string
	MaxTags, MaxKey, MaxText int
	// FoldCase is set where keys that differ only in case are one key.
	FoldCase bool

	keys, values catalogue.Characters
	reservedKeys string
	// How sure each kind of rule is.
	count, lengths, characters, emptyValue, reservedValue, reserved Confidence
}

// Usual are the limits that AWS sets for all services, and EC2's.
var Usual = &Rules{Service: "AWS", MaxTags: 50, MaxKey: 128, MaxText: 256, count: Certain, lengths: Certain, characters: Likely}

// Count says how sure it is that AWS refuses more than MaxTags.
func (r *Rules) Count() Confidence { return r.count }

// Characters words the character set, or returns "" where any is allowed.
func (r *Rules) Characters() string {
	if keys, values := r.keys.String(), r.values.String(); keys != values {
		return "in keys, " + cmp.Or(keys, "any") + "; in values, " + cmp.Or(values, "any")
	}
	return r.keys.String()
}

// Breach is a rule that a tag breaks.
type Breach struct {
	// Rule names the kind of fault in a baseline.
	Rule, Fault, Fix string
	Confidence       Confidence
}

type breaches []Breach

func (b *breaches) add(rule string, confidence Confidence, fix, format string, args ...any) {
	*b = append(*b, Breach{Rule: rule, Fault: fmt.Sprintf(format, args...), Fix: fix, Confidence: confidence})
}

// Check returns the rules that a tag breaks. An unknown value breaks none.
func (r *Rules) Check(tag Tag) []Breach {
	found := r.checkKey(tag)
	value, known := tag.Value.Text()
	if !known {
		return found
	}
	switch length := utf8.RuneCountInString(value); {
	case length == 0 && r.emptyValue != never:
		found.add("empty-value", r.emptyValue, "give it a value, or leave the tag out", "the value of %s is empty, which %s does not allow", tag.QuotedKey(), r.Service)
	case length > r.MaxText:
		found.add("value-length", r.lengths, "shorten it", "the value of %s has %d characters, and %s allows %d", tag.QuotedKey(), length, r.Service, r.MaxText)
	}
	if r.reservedValue != never && strings.HasPrefix(value, awsPrefix) {
		found.add("reserved-value", r.reservedValue, "start it otherwise", "the value of %s starts with %q, which %s reserves", tag.QuotedKey(), awsPrefix, r.Service)
	}
	if refused := firstRefused(value, tag.Value.Secret(), r.values); refused != "" {
		found.add("value-characters", r.characters, "use only "+r.values.String(), "the value %s of %s holds %s, which %s does not allow",
			tag.Value.Quoted(), tag.QuotedKey(), refused, r.Service)
	}
	return found
}

const awsPrefix = "aws:"

func (r *Rules) checkKey(tag Tag) (found breaches) {
	switch length := utf8.RuneCountInString(tag.Key); {
	case length == 0:
		found.add("empty-key", Certain, "give it one", "a tag has an empty key")
	case length > r.MaxKey:
		found.add("key-length", r.lengths, "shorten it", "key %s has %d characters, and %s allows %d", tag.QuotedKey(), length, r.Service, r.MaxKey)
	}
	if start := tag.Key[:min(len(tag.Key), len(awsPrefix))]; strings.EqualFold(start, awsPrefix) {
		confidence := Likely
		if start == awsPrefix {
			confidence = Certain
		}
		found.add("reserved-key", confidence, "remove or rename it", "key %s starts with %q, which is reserved", tag.QuotedKey(), awsPrefix)
	}
	if r.reserved != never && matchesAny(r.reservedKeys, tag.Key) {
		found.add("reserved-key", r.reserved, "remove or rename it", "key %s is one that %s keeps for itself", tag.QuotedKey(), r.Service)
	}
	if refused := firstRefused(tag.Key, tag.SecretKey, r.keys); refused != "" {
		found.add("key-characters", r.characters, "use only "+r.keys.String(), "key %s holds %s, which %s does not allow", tag.QuotedKey(), refused, r.Service)
	}
	return found
}

func firstRefused(text string, secret bool, allowed catalogue.Characters) string {
	if allowed.Any() {
		return ""
	}
	for _, c := range text {
		switch {
		case allowed.Has(c):
		case secret:
			return "a character"
		default:
			return prop.Quote(string(c), false)
		}
	}
	return ""
}

var metadataKeys = catalogue.Characters{Beyond: "none", Punctuation: "-_+=,.@:"}

// CheckMetadataKey applies the rule for keys of an instance whose tags are served through instance metadata.
func CheckMetadataKey(tag Tag) (Breach, bool) {
	fault := "is reserved"
	if refused := firstRefused(tag.Key, tag.SecretKey, metadataKeys); refused != "" {
		fault = "holds " + refused
	} else if tag.Key != "." && tag.Key != ".." && tag.Key != "_index" {
		return Breach{}, false
	}
	return Breach{
		Rule:       "metadata-key",
		Fault:      "key " + tag.QuotedKey() + " " + fault + ", which EC2 does not allow on an instance while instanceMetadataTags is enabled",
		Fix:        "use only " + metadataKeys.String() + " in it, keep it off the instances, or disable instanceMetadataTags",
		Confidence: Certain,
	}, true
}
