package provider

import (
	"encoding/json"
	"reflect"
	"strings"
)

// The parts of Pulumi's package schema that functions need.
type (
	packageSpec struct {
		Name              string                  `json:"name"`
		DisplayName       string                  `json:"displayName"`
		Version           string                  `json:"version"`
		Description       string                  `json:"description"`
		Repository        string                  `json:"repository"`
		PluginDownloadURL string                  `json:"pluginDownloadURL"`
		Types             map[string]typeSpec     `json:"types"`
		Functions         map[string]functionSpec `json:"functions"`
	}
	functionSpec struct {
		Description string   `json:"description"`
		Inputs      typeSpec `json:"inputs"`
		Outputs     typeSpec `json:"outputs"`
	}
	typeSpec struct {
		Description          string              `json:"description,omitempty"`
		Type                 string              `json:"type,omitempty"`
		Ref                  string              `json:"$ref,omitempty"`
		Items                *typeSpec           `json:"items,omitempty"`
		AdditionalProperties *typeSpec           `json:"additionalProperties,omitempty"`
		Properties           map[string]typeSpec `json:"properties,omitempty"`
		Required             []string            `json:"required,omitempty"`
	}
)

// typeDescriptions are by the name of the Go type.
var typeDescriptions = map[string]string{
	"Cluster":            "The EKS cluster that a node joins. All four fields are outputs of an eks.Cluster.",
	"Taint":              "A taint that a node has from the moment it registers.",
	"Part":               "One part of a MIME document. Give one of script, cloudConfig, nodeConfig, and content with its contentType.",
	"BootstrapContainer": "A container that prepares a Bottlerocket host.",
}

// Schema returns the package's schema, from which Pulumi generates an SDK for any language.
func Schema(version string) ([]byte, error) {
	const repository = "plumbline-iac/plumbline"
	spec := packageSpec{
		Name: Name, DisplayName: "Plumbline", Version: version,
		Description: "Builds and checks EC2 user data for EKS, ECS and cloud-init.",
		Repository:  "https://github.com/" + repository, PluginDownloadURL: "github://api.github.com/" + repository,
		Types: map[string]typeSpec{}, Functions: map[string]functionSpec{},
	}
	for _, f := range functions {
		module := f.token[:strings.LastIndexByte(f.token, ':')+1]
		spec.Functions[f.token] = functionSpec{f.description, spec.object(f.args, module), spec.object(f.result, module)}
	}
	return json.MarshalIndent(spec, "", "  ")
}

func (p *packageSpec) object(t reflect.Type, module string) typeSpec {
	object := typeSpec{Type: objectType, Properties: map[string]typeSpec{}}
	for _, f := range fieldsOf(t) {
		property := p.value(f.Type, module)
		property.Description = f.Tag.Get("doc")
		if object.Properties[camelCase(f.Name)] = property; f.required {
			object.Required = append(object.Required, camelCase(f.Name))
		}
	}
	return object
}

// value adds the named types that it refers to, in the module of the function.
func (p *packageSpec) value(t reflect.Type, module string) typeSpec {
	spec := typeSpec{Type: schemaType(t)}
	switch {
	case t == labelsType:
		spec.AdditionalProperties = &typeSpec{Type: stringType}
	case t == documentType:
		spec.AdditionalProperties = &typeSpec{Ref: "pulumi.json#/Any"}
	case t.Kind() == reflect.Pointer:
		return p.value(t.Elem(), module)
	case spec.Type == arrayType:
		spec.Items = new(p.value(t.Elem(), module))
	case spec.Type == objectType:
		object := p.object(t, module)
		object.Description = typeDescriptions[t.Name()]
		p.Types[module+t.Name()] = object
		return typeSpec{Ref: "#/types/" + module + t.Name()}
	}
	return spec
}
