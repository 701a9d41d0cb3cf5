package plan

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/pattern"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

// Config is the auto-tag settings of one config file.
type Config struct {
	// Warnings are about settings that may have no effect.
	Warnings []harness.Warning
	// Level is auto-tag's level. At any other than remediate, the pack adds nothing.
	Level check.Level

	settings *settings.Settings
	written  settings.AutoTag
	exclude  pattern.List
}

// ReadConfig reads auto-tag's settings, and refuses a config that the pack would.
func ReadConfig(pack check.Pack, policies map[string]harness.PolicyConfig) (*Config, error) {
	runner, err := harness.NewRunner(pack.Policies, policies)
	if err != nil {
		return nil, err
	}
	view := harness.NewConfig(policies, settings.AutoTagPolicy)
	config := &Config{Warnings: runner.Warnings(), Level: harness.LevelOf(view)}
	if config.Level == "" {
		config.Level = check.Remediate
	}
	// The other tag policies' faults are no concern of a forecast.
	config.settings, _ = settings.Read(view)
	config.exclude, err = harness.Excluded(view)
	return config, errors.Join(err, config.settings.Fault(settings.AutoTagPolicy), view.Decode(&config.written))
}

// Planner forecasts a config, or a change from one to another.
type Planner struct {
	// from is nil when the deployed config is not known.
	from, to *Config
}

// New returns a planner for switching a config on, as if auto-tag were at level remediate.
func New(config *Config) *Planner { return &Planner{to: config} }

// Idle reports whether the config changes no tag. Only a preview then has anything to forecast.
func (p *Planner) Idle() bool { return p.from == nil && !p.to.settings.AutoTags() }

// NewChange returns a planner for a change of config. Each one's level counts.
func NewChange(from, to *Config) *Planner { return &Planner{from: from.atLevel(), to: to.atLevel()} }

// atLevel returns the config as the engine would run it.
func (c *Config) atLevel() *Config {
	if c.Level == check.Remediate {
		return c
	}
	idle, _ := settings.Read(harness.NewConfig(nil, settings.AutoTagPolicy))
	return &Config{settings: idle}
}

// unresolvedWarning words a tag whose value cannot be told for a stack.
func unresolvedWarning(tag settings.Unresolved) string {
	if tag.Deferred {
		return fmt.Sprintf("tag %q is planned with an unknown value, since state holds neither the organization nor stack tags; "+
			"--organization, --stack-tag and --stack-tags give them", tag.Key)
	}
	return fmt.Sprintf("tag %q is left out: %s", tag.Key, tag.Reason)
}

// sameSource reports whether both configs give a key by the same text under the same selectors. Its value then stays,
// even where it cannot be told.
func (p *Planner) sameSource(key string) bool {
	sources := func(c *Config) (found []any) {
		for _, scope := range slices.Concat([]settings.AutoTagScope{{Tags: c.written.Tags}}, c.written.Scopes) {
			if text, sets := scope.Tags[key]; sets {
				found = append(found, scope.Selectors, text)
			}
		}
		return found
	}
	return p.from != nil && reflect.DeepEqual(sources(p.from), sources(p.to))
}

// uncovers reports whether the old config may be hiding tags of the program's own that the new one would let through.
// State has no trace of those. stops is whether the new one leaves the resource alone.
func (p *Planner) uncovers(stops bool) bool {
	retired := func(c settings.AutoTag) []string {
		return slices.Concat(append(slices.Collect(maps.Values(c.Rename)), c.Remove)...)
	}
	from, to := p.from.written, p.to.written
	if from.OnConflict == autotag.AutoTagWins && to.OnConflict != autotag.AutoTagWins {
		return true
	}
	return slices.ContainsFunc(retired(from), func(key string) bool { return stops || !slices.Contains(retired(to), key) })
}
