package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/orgpolicy"
)

// OrgTags is the org-tag-policy policy's configuration.
type OrgTags struct {
	Policy PolicyDocument `json:"policy"`
}

// PolicyDocument is a tag policy as JSON. Package orgpolicy validates it, and gives the path of a fault.
type PolicyDocument struct{ json.RawMessage }

// JSONSchema returns the setting's schema.
func (PolicyDocument) JSONSchema() string { return `{"type":"object"}` }

type org struct {
	policy  *orgpolicy.Policy
	exclude pattern.List
}

func (o *org) read(config check.Config) (err error) {
	var given OrgTags
	if err = config.Decode(&given); err != nil || given.Policy.RawMessage == nil {
		return err
	}
	if o.exclude, err = harness.Excluded(config); err != nil {
		return err
	}
	document, err := orgpolicy.Parse(given.Policy.RawMessage)
	if err != nil {
		return fmt.Errorf("policy: %w", err)
	}
	o.policy = orgpolicy.Merge(document)
	for _, warning := range o.policy.Warnings {
		harness.Warn(config, "policy: "+warning)
	}
	return nil
}

// checkAutoTags refuses an auto-tag that AWS would refuse, and warns of one that it would only report. A value with
// variables is left to the resources that get it.
func (s *Settings) checkAutoTags(config check.Config) error {
	for _, block := range s.auto.blocks {
		for _, key := range slices.Sorted(maps.Keys(block.tags)) {
			rule, value := s.org.policy.Rule(key), block.tags[key]
			var fault string
			switch {
			case rule == nil:
				continue
			case rule.Key != key:
				fault = "the tag policy spells it " + prop.Quote(rule.Key, false)
			case !rule.Allows(value) && (len(rule.Values) == 0 || !strings.Contains(value, "${")):
				fault = "the tag policy does not allow its value " + prop.Quote(value, false)
			default:
				continue
			}
			fault = fmt.Sprintf("%s: %stags: key %s: %s", AutoTagPolicy, block.name, prop.Quote(key, false), fault)
			at := slices.IndexFunc(rule.Enforced(), func(typ string) bool { return s.reaches(block, typ) })
			if at < 0 {
				harness.Warn(config, fault+", so AWS will report it")
				continue
			}
			// Setting a policy to advisory must always stop it blocking.
			if fault += ", and AWS would refuse it on " + rule.Enforced()[at]; harness.LevelOf(config) != check.Advisory {
				return errors.New(fault)
			}
			harness.Mistake(config, fault)
		}
	}
	return nil
}

// reaches reports whether a block's tags can land on one of the tag policy's types.
func (s *Settings) reaches(block tagBlock, typ string) bool {
	tokens := orgpolicy.Tokens(typ)
	if typ == tags.OnInstances {
		tokens = append(slices.Clip(tokens), "aws:autoscaling/group:Group")
	}
	return slices.ContainsFunc(tokens, func(token string) bool {
		return (block.types.Empty() || block.types.Match(token, "")) && s.auto.tagger.Covers(token) &&
			!s.auto.exclude.Match(token, "") && !s.org.exclude.Match(token, "")
	})
}
