package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/vendored/tfplugin5"
)

// adapter gives the bridge, which wants a protocol 6 server, a provider that speaks protocol 5 over gRPC.
// The embedded interface is nil: the bridge calls its other methods only for imports and functions.
type adapter struct {
	tfprotov6.ProviderServer
	remote tfplugin5.ProviderClient
}

func (a adapter) GetProviderSchema(ctx context.Context, _ *tfprotov6.GetProviderSchemaRequest) (*tfprotov6.GetProviderSchemaResponse, error) {
	got, err := a.remote.GetSchema(ctx, &tfplugin5.GetProviderSchema_Request{})
	if err != nil {
		return nil, err
	}
	response := &tfprotov6.GetProviderSchemaResponse{ResourceSchemas: map[string]*tfprotov6.Schema{}}
	for name := range types {
		if response.ResourceSchemas[name], err = schemaFromWire(got.GetResourceSchemas()[name]); err != nil {
			return nil, err
		}
	}
	response.Provider, err = schemaFromWire(got.GetProvider())
	return response, err
}

func (adapter) GetResourceIdentitySchemas(
	context.Context, *tfprotov6.GetResourceIdentitySchemasRequest,
) (*tfprotov6.GetResourceIdentitySchemasResponse, error) {
	return &tfprotov6.GetResourceIdentitySchemasResponse{}, nil
}

func (a adapter) ValidateProviderConfig(
	ctx context.Context, req *tfprotov6.ValidateProviderConfigRequest,
) (*tfprotov6.ValidateProviderConfigResponse, error) {
	got, err := a.remote.PrepareProviderConfig(ctx, &tfplugin5.PrepareProviderConfig_Request{Config: toWire(req.Config)})
	return &tfprotov6.ValidateProviderConfigResponse{PreparedConfig: req.Config, Diagnostics: diagnostics(got.GetDiagnostics())}, err
}

func (a adapter) ConfigureProvider(ctx context.Context, req *tfprotov6.ConfigureProviderRequest) (*tfprotov6.ConfigureProviderResponse, error) {
	got, err := a.remote.Configure(ctx, &tfplugin5.Configure_Request{TerraformVersion: req.TerraformVersion, Config: toWire(req.Config)})
	return &tfprotov6.ConfigureProviderResponse{Diagnostics: diagnostics(got.GetDiagnostics())}, err
}

func (a adapter) ValidateResourceConfig(
	ctx context.Context, req *tfprotov6.ValidateResourceConfigRequest,
) (*tfprotov6.ValidateResourceConfigResponse, error) {
	got, err := a.remote.ValidateResourceTypeConfig(ctx,
		&tfplugin5.ValidateResourceTypeConfig_Request{TypeName: req.TypeName, Config: toWire(req.Config)})
	return &tfprotov6.ValidateResourceConfigResponse{Diagnostics: diagnostics(got.GetDiagnostics())}, err
}

func (a adapter) UpgradeResourceState(
	ctx context.Context, req *tfprotov6.UpgradeResourceStateRequest,
) (*tfprotov6.UpgradeResourceStateResponse, error) {
	got, err := a.remote.UpgradeResourceState(ctx, &tfplugin5.UpgradeResourceState_Request{
		TypeName: req.TypeName, Version: req.Version, RawState: &tfplugin5.RawState{Json: req.RawState.JSON},
	})
	return &tfprotov6.UpgradeResourceStateResponse{
		UpgradedState: fromWire(got.GetUpgradedState()), Diagnostics: diagnostics(got.GetDiagnostics()),
	}, err
}

func (a adapter) ReadResource(ctx context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	got, err := a.remote.ReadResource(ctx,
		&tfplugin5.ReadResource_Request{TypeName: req.TypeName, CurrentState: toWire(req.CurrentState), Private: req.Private})
	return &tfprotov6.ReadResourceResponse{
		NewState: fromWire(got.GetNewState()), Private: got.GetPrivate(), Diagnostics: diagnostics(got.GetDiagnostics()),
	}, err
}

func (a adapter) PlanResourceChange(ctx context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	got, err := a.remote.PlanResourceChange(ctx, &tfplugin5.PlanResourceChange_Request{
		TypeName:         req.TypeName,
		PriorState:       toWire(req.PriorState),
		ProposedNewState: toWire(req.ProposedNewState),
		Config:           toWire(req.Config),
		PriorPrivate:     req.PriorPrivate,
	})
	response := &tfprotov6.PlanResourceChangeResponse{
		PlannedState:                fromWire(got.GetPlannedState()),
		PlannedPrivate:              got.GetPlannedPrivate(),
		Diagnostics:                 diagnostics(got.GetDiagnostics()),
		UnsafeToUseLegacyTypeSystem: got.GetLegacyTypeSystem(),
	}
	for _, path := range got.GetRequiresReplace() {
		response.RequiresReplace = append(response.RequiresReplace, pathFromWire(path))
	}
	return response, err
}

func (a adapter) ApplyResourceChange(ctx context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	got, err := a.remote.ApplyResourceChange(ctx, &tfplugin5.ApplyResourceChange_Request{
		TypeName:       req.TypeName,
		PriorState:     toWire(req.PriorState),
		PlannedState:   toWire(req.PlannedState),
		Config:         toWire(req.Config),
		PlannedPrivate: req.PlannedPrivate,
	})
	return &tfprotov6.ApplyResourceChangeResponse{
		NewState:                    fromWire(got.GetNewState()),
		Private:                     got.GetPrivate(),
		Diagnostics:                 diagnostics(got.GetDiagnostics()),
		UnsafeToUseLegacyTypeSystem: got.GetLegacyTypeSystem(),
	}, err
}
