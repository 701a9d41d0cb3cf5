package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// Exclude is one pattern of a policy's `exclude`.
type Exclude struct {
	Policy  string `json:"policy"`
	Pattern string `json:"pattern"`
}

// excludeLists holds the list of each policy that runs and has one.
type excludeLists map[string]pattern.List

func readExcludes(policies []check.Policy, all map[string]harness.PolicyConfig) (excludeLists, error) {
	lists := excludeLists{}
	for _, policy := range policies {
		config := harness.NewConfig(all, policy.Name)
		list, err := harness.Excluded(config)
		if err != nil {
			return nil, err
		}
		if !list.Empty() && cmp.Or(harness.LevelOf(config), harness.DefaultLevel(policy)) != check.Disabled {
			lists[policy.Name] = list
		}
	}
	return lists, nil
}

func (e excludeLists) matching(resources []*check.Resource) map[Exclude]bool {
	matched := map[Exclude]bool{}
	for policy, list := range e {
		for _, resource := range resources {
			for _, text := range list.Matching(resource.Type, resource.URN) {
				matched[Exclude{policy, text}] = true
			}
		}
	}
	return matched
}

func (e excludeLists) unused(stacks []*Stack) []Exclude {
	if len(stacks) == 0 {
		return nil
	}
	matched := map[Exclude]bool{}
	for _, stack := range stacks {
		maps.Copy(matched, stack.excludes)
	}
	var unused []Exclude
	for _, policy := range slices.Sorted(maps.Keys(e)) {
		for _, text := range e[policy].Patterns() {
			if exclude := (Exclude{policy, text}); !matched[exclude] {
				unused, matched[exclude] = append(unused, exclude), true
			}
		}
	}
	return unused
}
