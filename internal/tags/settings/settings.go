// Package settings reads the tag policies' configuration, and gives the rules that hold for one resource. The policies,
// `plan` and the census all ask it, through Settings.For.
package settings

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/tags"
	"github.com/plumbline-iac/plumbline/internal/tags/orgpolicy"
)

// The policies whose settings this package reads.
const (
	AutoTagPolicy      = "auto-tag"
	RequiredTagsPolicy = "required-tags"
	OrgTagPolicy       = "org-tag-policy"
)

const instanceType = "aws:ec2/instance:Instance"

// Settings is the configuration of the tag policies. It is safe for concurrent use.
type Settings struct {
	// Now decides which exemptions still hold.
	Now time.Time

	required required
	auto     auto
	org      org
	faults   map[string]error
	// stackTags are those that a selector or a variable names, which alone can tell two deployments apart.
	stackTags []string

	mutex sync.RWMutex
	cache map[question]*Rules
}

// question is all that a resource's rules depend on, but for its URN.
type question struct {
	project, stack, organization, stackTags, typ string
	launches                                     bool
}

// Read reads the settings from any policy's view of the pack's configuration. With an error, the policies that Fault
// does not name are still usable.
func Read(config check.Config) (*Settings, error) {
	s := &Settings{Now: time.Now(), cache: map[question]*Rules{}}
	named := map[string]bool{}
	s.faults = map[string]error{
		RequiredTagsPolicy: s.required.read(harness.ConfigOf(config, RequiredTagsPolicy), named, s.Now),
		AutoTagPolicy:      s.auto.read(harness.ConfigOf(config, AutoTagPolicy), named),
		OrgTagPolicy:       s.org.read(harness.ConfigOf(config, OrgTagPolicy)),
	}
	disabled := func(policy string) bool { return harness.LevelOf(harness.ConfigOf(config, policy)) == check.Disabled }
	if s.faults[AutoTagPolicy] == nil && s.faults[OrgTagPolicy] == nil && !disabled(AutoTagPolicy) && !disabled(OrgTagPolicy) {
		s.faults[OrgTagPolicy] = s.checkAutoTags(harness.ConfigOf(config, OrgTagPolicy))
	}
	s.stackTags = slices.Sorted(maps.Keys(named))
	var errs []error
	for _, policy := range slices.Sorted(maps.Keys(s.faults)) {
		if err := s.faults[policy]; err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", policy, err))
		}
	}
	return s, errors.Join(errs...)
}

// Fault returns what is wrong with one policy's settings, or nil.
func (s *Settings) Fault(policy string) error { return s.faults[policy] }

// Requires reports whether required-tags has any rule, for any resource.
func (s *Settings) Requires() bool { return len(s.required.blocks) > 0 }

// AutoTags reports whether auto-tag adds, renames or removes anything, on any resource.
func (s *Settings) AutoTags() bool { return len(s.auto.blocks)+len(s.auto.retired) > 0 }

// Retires reports whether auto-tag renames or removes a key.
func (s *Settings) Retires(key string) bool { return slices.Contains(s.auto.retired, key) }

// HasOrgPolicy reports whether org-tag-policy has any rule.
func (s *Settings) HasOrgPolicy() bool { return s.org.policy.Len() > 0 }

// Rules are what the configuration asks of one resource. They are shared, and must not be changed.
type Rules struct {
	Required Requirement
	Auto     Tagging
	// Org is nil where there is no tag policy, or its `exclude` names the resource.
	Org *orgpolicy.Policy
}

// For returns the rules for a resource: scopes matched, variables filled, and `exclude` and `exempt` applied.
func (s *Settings) For(deployment check.Deployment, resource *check.Resource) *Rules {
	return s.rules(deployment, resource, tags.NodeClassKind(resource.Type) != "")
}

// ForInstances returns the rules for what a group launches: those for the group, and those for EC2 instances.
func (s *Settings) ForInstances(deployment check.Deployment, group *check.Resource) *Rules {
	return s.rules(deployment, group, true)
}

func (s *Settings) rules(deployment check.Deployment, resource *check.Resource, launches bool) *Rules {
	at := placeOf(deployment, resource.URN)
	q := question{at.project, at.stack, deployment.Organization, s.describe(at), resource.Type, launches}
	s.mutex.RLock()
	rules := s.cache[q]
	s.mutex.RUnlock()
	if rules == nil {
		types := []string{resource.Type}
		if launches {
			types = append(types, instanceType)
		}
		rules = &Rules{Required: s.required.resolve(at, types), Auto: s.auto.resolve(at, resource.Type), Org: s.org.policy}
		s.mutex.Lock()
		s.cache[q] = rules
		s.mutex.Unlock()
	}
	requirement, narrowed := s.required.narrow(rules.Required, resource, s.Now)
	untagged, unjudged := s.auto.exclude.Match(resource.Type, resource.URN), s.org.exclude.Match(resource.Type, resource.URN)
	if !narrowed && !untagged && !unjudged {
		return rules
	}
	own := &Rules{Required: requirement, Auto: rules.Auto, Org: rules.Org}
	if untagged {
		own.Auto = Tagging{Excluded: true}
	}
	if unjudged {
		own.Org = nil
	}
	return own
}

// describe spells out the stack tags that matter, as a key of the cache.
func (s *Settings) describe(at site) string {
	if len(s.stackTags) == 0 || at.Tags == nil {
		return ""
	}
	var text strings.Builder
	for _, name := range s.stackTags {
		if value, found := at.Tags[name]; found {
			text.WriteString(strconv.Itoa(len(value)) + ":" + value)
		}
		text.WriteByte(',')
	}
	return text.String()
}
