package state

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

// preview gathers the stack as it would be after the steps of `pulumi preview --json`.
type preview struct {
	found, failed bool
	config        property.Map
	resources     []*Resource
	// position finds a resource that a refresh or a replacement has more than one step for.
	position map[string]int
	// stepped holds every URN that a step has, before or after it.
	stepped          map[string]bool
	same, sameListed int
}

func (r *reader) step(p *preview) error {
	if r.PeekKind() != '{' {
		return r.skip()
	}
	var op string
	var before, after *Resource
	var diffs []string
	err := r.object("a step", func(name string) (err error) {
		switch kind := r.PeekKind(); {
		case name == "op" && kind == '"':
			op, err = r.name()
		case name == "oldState" && kind == '{':
			before, err = r.resource()
		case name == "newState" && kind == '{':
			after, err = r.resource()
		case name == "diffReasons" && kind == '[':
			diffs, err = r.texts(`"diffReasons"`)
		default:
			err = r.skip()
		}
		return err
	})
	if after != nil {
		after.Before, after.Diffs = before, diffs
	}
	if err == nil && (before != nil || after != nil) {
		p.add(op, before, after)
	}
	return err
}

func (p *preview) add(op string, before, after *Resource) {
	p.found = true
	if p.position == nil {
		p.position, p.stepped = map[string]int{}, map[string]bool{}
	}
	if before != nil {
		p.stepped[before.URN] = true
	}
	if after == nil {
		// The other steps without a new state remove the old half of a replacement.
		if at, seen := p.position[before.URN]; seen && (op == "delete" || op == "discard") && !before.deleted {
			p.resources[at].deleted = true
		}
		return
	}
	p.stepped[after.URN] = true
	if before != nil && before.URN != after.URN {
		after.FormerURN = before.URN
		// A refresh has listed it under the old URN.
		if at, seen := p.position[before.URN]; seen {
			p.resources[at].deleted = true
		}
	}
	after.New = op == "create" || op == "replace" || op == "create-replacement"
	if op == "same" {
		p.sameListed++
	}
	// A step is written before it runs, so its new state has no outputs yet.
	if before != nil && op == "same" {
		harness.SetOutputs(&after.Resource, before.Outputs)
	} else if before != nil && op == "update" {
		harness.SetOutputs(&after.Resource, func() property.Map { return identity(before.Outputs()) })
	}
	if at, seen := p.position[after.URN]; seen {
		p.resources[at] = after
		return
	}
	p.position[after.URN] = len(p.resources)
	p.resources = append(p.resources, after)
}

// identity returns the outputs that an update leaves as they are.
func identity(outputs property.Map) property.Map {
	kept := map[string]property.Value{}
	for _, name := range []string{"id", "arn", "name"} {
		if value, found := outputs.GetOk(name); found {
			kept[name] = value
		}
	}
	return property.NewMap(kept)
}

func (r *reader) changeSummary(p *preview) error {
	p.found = true
	return r.object(`"changeSummary"`, func(op string) error {
		count, err := r.ReadValue()
		if same, notNumber := strconv.Atoi(string(count)); op == "same" && notNumber == nil {
			p.same = same
		}
		return err
	})
}

func (r *reader) diagnostic(p *preview) error {
	if r.PeekKind() != '{' {
		return r.skip()
	}
	return r.object("a diagnostic", func(name string) error {
		value, err := r.ReadValue()
		p.failed = p.failed || name == "severity" && string(value) == `"error"`
		return err
	})
}

func (p *preview) stack() (*Stack, error) {
	// The one is the stack's own resource.
	if p.failed && len(p.resources) <= 1 {
		return nil, errors.New("it is a preview that failed before it reached a resource")
	}
	stack := link(p.resources, "", p.provider)
	stack.Preview, stack.Failed = true, p.failed
	if p.failed {
		stack.Incomplete = "The preview failed, and lacks the resources that it did not reach."
	} else if p.same > p.sameListed {
		stack.partial = p
		stack.Incomplete = fmt.Sprintf("The preview leaves out unchanged resources (%d); run it with --show-sames.", p.same-p.sameListed)
	}
	return stack, nil
}

// provider stands in for a provider that has no step. A default provider never has one, and is made from the stack's
// config, as the engine makes it. Any other is unchanged and left out, so its settings are unknown.
func (p *preview) provider(id urn.URN) *check.Resource {
	provider := &check.Resource{URN: string(id), Type: string(id.Type()), Name: id.Name()}
	inputs := map[string]property.Value{}
	if !isDefaultProvider(provider.Name) {
		inputs["defaultTags"], inputs["ignoreTags"] = property.New(property.Computed), property.New(property.Computed)
	} else {
		namespace := strings.TrimPrefix(provider.Type, providerPrefix) + ":"
		for key, value := range prop.All(p.config) {
			if name, ours := strings.CutPrefix(key, namespace); ours {
				inputs[name] = value
			}
		}
		// The name is "default_7_1_0", and may go on with a pre-release or a download URL.
		if parts := strings.Split(provider.Name, "_"); len(parts) >= 4 && !slices.ContainsFunc(parts[1:4], notNumber) {
			inputs["version"] = property.New(strings.Join(parts[1:4], "."))
		}
	}
	provider.Inputs = property.NewMap(inputs)
	return provider
}

func isDefaultProvider(name string) bool {
	return name == "default" || strings.HasPrefix(name, "default_")
}

func notNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err != nil
}
