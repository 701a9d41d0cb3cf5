package state

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

const providerPrefix = "pulumi:providers:"

func (r *reader) resource() (*Resource, error) {
	resource := &Resource{Line: r.source.lineBefore(bytes.TrimLeft(r.UnreadBuffer(), ":, \t\r\n")), origin: r.origin}
	r.values, r.weight = 0, 0
	err := r.object("a resource", func(name string) (err error) {
		switch name {
		case "urn":
			resource.URN, err = r.text(`"urn"`)
		case "type":
			resource.Type, err = r.commonText(`"type"`)
		case "provider":
			resource.providerReference, err = r.commonText(`"provider"`)
		case "parent":
			resource.Parent, err = r.commonText(`"parent"`)
		case "protect":
			resource.Protect, err = r.flag(`"protect"`)
		case "sourcePosition":
			var position string
			position, err = r.commonText(`"sourcePosition"`)
			resource.position = nearer(position, resource.position)
		case "stackTrace":
			err = r.stackTrace(resource)
		case "delete":
			resource.deleted, err = r.flag(`"delete"`)
		case "external":
			resource.External, err = r.flag(`"external"`)
		case "inputs":
			resource.Inputs, err = r.properties(`"inputs"`, 0)
		case "outputs":
			resource.rawOutputs, err = r.raw()
		case "ignoreChanges":
			resource.IgnoreChanges, err = r.texts(`"ignoreChanges"`)
		case "replaceOnChanges":
			resource.ReplaceOnChanges, err = r.texts(`"replaceOnChanges"`)
		case "propertyDependencies":
			resource.PropertyDependencies, err = r.propertyDependencies()
		default:
			err = r.skip()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	r.source.resourceStart = r.InputOffset()
	if err := r.origin.add(r.weight, len(resource.rawOutputs), r.InputOffset()); err != nil {
		return nil, err
	}
	id := urn.URN(resource.URN)
	if !id.IsValid() {
		return nil, errors.New("a resource has no valid URN")
	}
	resource.Name = id.Name()
	if resource.Type == "" {
		resource.Type = string(id.Type())
	}
	if resource.rawOutputs != nil {
		harness.SetOutputs(&resource.Resource, resource.decodeOutputs)
	}
	return resource, nil
}

func (r *reader) propertyDependencies() (map[string][]string, error) {
	const what = `"propertyDependencies"`
	var dependencies map[string][]string
	err := r.object(what, func(name string) error {
		urns, err := r.texts(what)
		if len(urns) > 0 {
			if dependencies == nil {
				dependencies = map[string][]string{}
			}
			dependencies[name] = urns
		}
		return err
	})
	return dependencies, err
}

// link drops the resources that wait to be deleted, and points the others at their providers. A provider that the
// file lacks comes from missing, which may return nil.
func link(saved []*Resource, fallbackName string, missing func(urn.URN) *check.Resource) *Stack {
	providers := map[string]*check.Resource{}
	stack := &Stack{Resources: make([]*Resource, 0, len(saved)), Scope: new(harness.Scope)}
	for _, resource := range saved {
		if strings.HasPrefix(resource.Type, providerPrefix) {
			providers[resource.URN] = &resource.Resource
		}
		if !resource.deleted {
			stack.Resources = append(stack.Resources, resource)
		}
	}
	for _, resource := range stack.Resources {
		// A reference is the provider's URN, "::" and its id.
		end := strings.LastIndex(resource.providerReference, urn.NameDelimiter)
		if end < 0 {
			continue
		}
		id := resource.providerReference[:end]
		provider, found := providers[id]
		if !found && urn.URN(id).IsValid() {
			provider = missing(urn.URN(id))
			providers[id] = provider
		}
		resource.Provider = provider
	}
	if len(saved) > 0 {
		stack.Name = NameOf(saved[0].URN)
	}
	stack.Name = cmp.Or(stack.Name, fallbackName)
	return stack
}
