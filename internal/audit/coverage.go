package audit

import "github.com/plumbline-iac/plumbline/internal/check"

// Coverage counts the resources that take tags, and those of them that have the wanted ones.
type Coverage struct {
	Taggable int `json:"taggable"`
	Tagged   int `json:"tagged"`
}

// Add counts another's resources too.
func (c *Coverage) Add(other Coverage) {
	c.Taggable += other.Taggable
	c.Tagged += other.Tagged
}

type coverageRule struct{ keys []string }

func newCoverageRule(*check.Runner, map[string]check.PolicyConfig) (coverageRule, error) { return coverageRule{}, nil }

func (c coverageRule) of(*check.Resource) Coverage { return Coverage{} }
