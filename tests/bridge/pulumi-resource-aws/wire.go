package main

import (
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
)

func toWire(value *tfprotov6.DynamicValue) *tfplugin5.DynamicValue {
	if value == nil {
		return nil
	}
	return &tfplugin5.DynamicValue{Msgpack: value.MsgPack, Json: value.JSON}
}

func fromWire(value *tfplugin5.DynamicValue) *tfprotov6.DynamicValue {
	if value == nil {
		return nil
	}
	return &tfprotov6.DynamicValue{MsgPack: value.GetMsgpack(), JSON: value.GetJson()}
}

func diagnostics(all []*tfplugin5.Diagnostic) []*tfprotov6.Diagnostic {
	var converted []*tfprotov6.Diagnostic
	for _, d := range all {
		converted = append(converted, &tfprotov6.Diagnostic{
			Severity:  tfprotov6.DiagnosticSeverity(d.GetSeverity()),
			Summary:   d.GetSummary(),
			Detail:    d.GetDetail(),
			Attribute: pathFromWire(d.GetAttribute()),
		})
	}
	return converted
}

func pathFromWire(wire *tfplugin5.AttributePath) *tftypes.AttributePath {
	if wire == nil {
		return nil
	}
	path := tftypes.NewAttributePath()
	for _, step := range wire.GetSteps() {
		switch selector := step.GetSelector().(type) {
		case *tfplugin5.AttributePath_Step_AttributeName:
			path = path.WithAttributeName(selector.AttributeName)
		case *tfplugin5.AttributePath_Step_ElementKeyString:
			path = path.WithElementKeyString(selector.ElementKeyString)
		case *tfplugin5.AttributePath_Step_ElementKeyInt:
			path = path.WithElementKeyInt(int(selector.ElementKeyInt))
		}
	}
	return path
}

func schemaFromWire(schema *tfplugin5.Schema) (*tfprotov6.Schema, error) {
	block, err := blockFromWire(schema.GetBlock())
	return &tfprotov6.Schema{Version: schema.GetVersion(), Block: block}, err
}

func blockFromWire(wire *tfplugin5.Schema_Block) (*tfprotov6.SchemaBlock, error) {
	block := &tfprotov6.SchemaBlock{Version: wire.GetVersion()}
	for _, a := range wire.GetAttributes() {
		valueType, err := tftypes.ParseJSONType(a.GetType()) //nolint:staticcheck // Marked as internal, and the only decoder there is.
		if err != nil {
			return nil, err
		}
		block.Attributes = append(block.Attributes, &tfprotov6.SchemaAttribute{
			Name: a.GetName(), Type: valueType,
			Required: a.GetRequired(), Optional: a.GetOptional(), Computed: a.GetComputed(), Sensitive: a.GetSensitive(),
		})
	}
	for _, b := range wire.GetBlockTypes() {
		nested, err := blockFromWire(b.GetBlock())
		if err != nil {
			return nil, err
		}
		block.BlockTypes = append(block.BlockTypes, &tfprotov6.SchemaNestedBlock{
			TypeName: b.GetTypeName(), Block: nested,
			Nesting: tfprotov6.SchemaNestedBlockNestingMode(b.GetNesting()), MinItems: b.GetMinItems(), MaxItems: b.GetMaxItems(),
		})
	}
	return block, nil
}
