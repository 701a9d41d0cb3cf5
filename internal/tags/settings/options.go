package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/plumbline-iac/plumbline/autotag"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

// Options are autotag's options as JSON, the same in the pack's configuration and for the provider.
type Options struct {
	OnConflict          autotag.Conflict    `json:"onConflict" enum:"resource,auto-tag,error"`
	Include             []string            `json:"include"`
	PropagateAtLaunch   map[string]bool     `json:"propagateAtLaunch"`
	TagSpecifications   launchChoice        `json:"tagSpecifications"`
	NodeClasses         nodeClassChoice     `json:"nodeClasses"`
	AllowReplacement    bool                `json:"allowReplacement"`
	PropagateToECSTasks bool                `json:"propagateToEcsTasks"`
	Rename              map[string][]string `json:"rename"`
	Remove              []string            `json:"remove"`
}

type (
	launchChoice    struct{ choice }
	nodeClassChoice struct{ choice }
)

func (launchChoice) JSONSchema() string    { return choiceSchema(tags.LaunchTypes) }
func (nodeClassChoice) JSONSchema() string { return choiceSchema(tags.NodeClassKinds) }

func choiceSchema(names []string) string {
	return `{"type":["boolean","array"],"items":{"type":"string","enum":["` + strings.Join(names, `","`) + `"]}}`
}

// choice is an opt-in: true for its default, or a list of names.
type choice struct {
	on    bool
	names []string
}

// UnmarshalJSON reads true, false or a list.
func (c *choice) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &c.on) != nil && json.Unmarshal(data, &c.names) != nil {
		return errors.New("want true, false or a list of names")
	}
	c.on = c.on || len(c.names) > 0
	return nil
}

// ParseOptions reads a JSON object with the fields of Options and `exclude`, a list of type patterns.
func ParseOptions(data []byte) ([]autotag.Option, error) {
	var parsed struct {
		Options
		Exclude []string `json:"exclude"`
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&parsed); err != nil {
		return nil, fmt.Errorf("auto-tag options: %w", err)
	}
	return append(parsed.list(), autotag.Exclude(parsed.Exclude...)), nil
}

func (o Options) list() []autotag.Option {
	opts := []autotag.Option{autotag.Include(o.Include...), autotag.Remove(o.Remove...)}
	if o.OnConflict != "" {
		opts = append(opts, autotag.OnConflict(o.OnConflict))
	}
	for key, propagate := range o.PropagateAtLaunch {
		opts = append(opts, autotag.PropagateAtLaunch(key, propagate))
	}
	for key, old := range o.Rename {
		opts = append(opts, autotag.Rename(key, old...))
	}
	if o.TagSpecifications.on {
		opts = append(opts, autotag.TagSpecifications(o.TagSpecifications.names...))
	}
	if o.NodeClasses.on {
		opts = append(opts, autotag.NodeClasses(o.NodeClasses.names...))
	}
	if o.AllowReplacement {
		opts = append(opts, autotag.AllowReplacement())
	}
	if o.PropagateToECSTasks {
		opts = append(opts, autotag.PropagateToECSTasks())
	}
	return opts
}
