package plan

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

// Planner forecasts with one configuration, as if auto-tag were at level remediate.
type Planner struct {
	// Warnings are about tags whose variables have no value.
	Warnings []string

	auto       *settings.Auto
	exclude    pattern.List
	deployment check.Deployment
}

// New reads auto-tag's settings. The deployment fills the variables that saved state does not hold.
func New(pack check.Pack, policies map[string]harness.PolicyConfig, deployment check.Deployment) (*Planner, error) {
	if _, err := harness.NewRunner(pack.Policies, policies); err != nil {
		return nil, err
	}
	config := harness.NewConfig(policies, settings.AutoTagPolicy)
	planner := &Planner{deployment: deployment}
	var err error
	if planner.exclude, err = harness.Excluded(config); err != nil {
		return nil, err
	}
	if planner.auto, err = settings.ReadAuto(config); err != nil {
		return nil, err
	}
	if len(planner.auto.Keys) == 0 {
		return nil, errors.New(`there is nothing to plan; give it tags, as in {"auto-tag": {"tags": {"Owner": "payments"}}}`)
	}
	return planner, planner.deferUnresolved(policies[settings.AutoTagPolicy])
}

// deferUnresolved makes unknown the values that only a deployment can fill. Leaving those tags out, as a deployment that
// cannot fill them does, would hide the rolls that they cause.
func (p *Planner) deferUnresolved(policy harness.PolicyConfig) error {
	var tags map[string]string
	if err := json.Unmarshal(policy.Settings["tags"], &tags); err != nil {
		return err
	}
	_, unresolved := p.auto.Tags(p.deployment, "urn:pulumi:stack::project::type::name")
	for _, tag := range unresolved {
		warning := fmt.Sprintf("tag %q is left out: %s", tag.Key, tag.Reason)
		if value := tags[tag.Key]; strings.Contains(value, "${organization}") || strings.Contains(value, "${tag:") {
			tags[tag.Key] = prop.Hidden
			warning = fmt.Sprintf("tag %q is planned with an unknown value, since state holds neither the organization nor stack tags; "+
				"--organization and --stack-tag give them", tag.Key)
		}
		p.Warnings = append(p.Warnings, warning)
	}
	policy.Settings = maps.Clone(policy.Settings)
	var err error
	if policy.Settings["tags"], err = json.Marshal(tags); err != nil {
		return err
	}
	p.auto, err = settings.ReadAuto(harness.NewConfig(map[string]harness.PolicyConfig{settings.AutoTagPolicy: policy}, settings.AutoTagPolicy))
	return err
}
