package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

type server struct {
	pulumirpc.UnimplementedResourceProviderServer
	settings settings
}

// settings are the parts of the provider's config that show in outputs.
type settings struct {
	region      string
	defaultTags resource.PropertyMap
}

var wire = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true, SkipNulls: true}

func decode(properties *structpb.Struct) (resource.PropertyMap, error) {
	return plugin.UnmarshalProperties(properties, wire)
}

func encode(properties resource.PropertyMap) (*structpb.Struct, error) {
	return plugin.MarshalProperties(properties, wire)
}

func (*server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: "6.83.4"}, nil
}

func (s *server) Configure(_ context.Context, req *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	config, err := decode(req.GetArgs())
	if err != nil {
		return nil, err
	}
	s.settings.region = "us-east-1"
	if region := reveal(config["region"]); region.IsString() {
		s.settings.region = region.StringValue()
	}
	defaults := reveal(config["defaultTags"])
	if defaults.IsString() { // Stack config, and most SDKs, send objects as JSON.
		var parsed fields
		if err := json.Unmarshal([]byte(defaults.StringValue()), &parsed); err != nil {
			return nil, fmt.Errorf("defaultTags: %w", err)
		}
		defaults = resource.NewPropertyValue(parsed)
	}
	if defaults.IsObject() {
		if tags := reveal(defaults.ObjectValue()["tags"]); tags.IsObject() {
			s.settings.defaultTags = tags.ObjectValue()
		}
	}
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}

func (s *server) object(urn string, inputs *structpb.Struct) (object, error) {
	o := object{settings: s.settings, urn: resource.URN(urn)}
	var known bool
	if o.resourceType, known = types[string(o.urn.Type())]; !known {
		return o, fmt.Errorf("the stand-in provider has no type %s; add a row to types.go", o.urn.Type())
	}
	var err error
	o.inputs, err = decode(inputs)
	return o, err
}

// Check reports failures and not an error, as the real provider does, so that the engine goes on to run policies.
func (s *server) Check(_ context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	o, newErr := s.object(req.GetUrn(), req.GetNews())
	old, oldErr := decode(req.GetOlds())
	if err := errors.Join(newErr, oldErr); err != nil {
		return nil, err
	}
	o.autoName(old)
	inputs, err := encode(o.inputs)
	return &pulumirpc.CheckResponse{Inputs: inputs, Failures: validate(o.args.ElementType(), o.inputs)}, err
}

// recheck guards Create and Update, since the engine does not check what a remediation returns.
func (o object) recheck() error {
	if found := validate(o.args.ElementType(), o.inputs); len(found) > 0 {
		return errors.New(found[0].GetReason())
	}
	return nil
}

func (s *server) Create(_ context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	o, err := s.object(req.GetUrn(), req.GetProperties())
	if err == nil {
		err = o.recheck()
	}
	if err != nil {
		return nil, err
	}
	response := &pulumirpc.CreateResponse{}
	if !req.GetPreview() {
		response.Id = o.id()
	}
	response.Properties, err = encode(o.outputs(!req.GetPreview()))
	return response, err
}

// changeRequest is a Diff or an Update.
type changeRequest interface {
	GetUrn() string
	GetOlds() *structpb.Struct
	GetOldInputs() *structpb.Struct
	GetNews() *structpb.Struct
	GetIgnoreChanges() []string
}

type change struct {
	object
	oldOutputs resource.PropertyMap
	keys       []string
}

func (s *server) change(req changeRequest) (change, error) {
	o, newErr := s.object(req.GetUrn(), req.GetNews())
	oldInputs, inputsErr := decode(req.GetOldInputs())
	oldOutputs, outputsErr := decode(req.GetOlds())
	if err := errors.Join(newErr, inputsErr, outputsErr); err != nil {
		return change{}, err
	}
	for _, ignored := range req.GetIgnoreChanges() {
		path, err := resource.ParsePropertyPath(ignored)
		if err != nil {
			return change{}, err
		}
		path.Reset(oldInputs, o.inputs)
	}
	return change{object: o, oldOutputs: oldOutputs, keys: o.changedKeys(oldInputs, oldOutputs)}, nil
}

func (s *server) Diff(_ context.Context, req *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	c, err := s.change(req)
	if err != nil {
		return nil, err
	}
	response := &pulumirpc.DiffResponse{Changes: pulumirpc.DiffResponse_DIFF_NONE, Diffs: c.keys}
	for _, key := range c.keys {
		response.Changes = pulumirpc.DiffResponse_DIFF_SOME
		if slices.Contains(c.replaceKeys(), key) {
			response.Replaces = append(response.Replaces, key)
		}
	}
	return response, nil
}

func (s *server) Update(_ context.Context, req *pulumirpc.UpdateRequest) (*pulumirpc.UpdateResponse, error) {
	c, err := s.change(req)
	if err == nil {
		err = c.recheck()
	}
	if err != nil {
		return nil, err
	}
	outputs := c.outputs(true)
	c.advanceVersion(outputs, c.oldOutputs, c.keys, req.GetPreview())
	properties, err := encode(outputs)
	return &pulumirpc.UpdateResponse{Properties: properties}, err
}

// Read finds everything as it was left.
func (*server) Read(_ context.Context, req *pulumirpc.ReadRequest) (*pulumirpc.ReadResponse, error) {
	return &pulumirpc.ReadResponse{Id: req.GetId(), Properties: req.GetProperties(), Inputs: req.GetInputs()}, nil
}

func (*server) Delete(context.Context, *pulumirpc.DeleteRequest) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}
