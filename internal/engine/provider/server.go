// Package provider serves the builders as the functions of a Pulumi provider, for programs in any language. It has no
// resources and no configuration.
package provider

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/common/util/rpcutil"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"
)

// Name is the package's name in tokens, and the plugin's.
const Name = "plumbline"

// Serve writes its port to stdout, and answers the engine until that is gone or ctx ends.
func Serve(ctx context.Context, version, engineAddress string, stdout io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	engine, err := grpc.NewClient(engineAddress, grpc.WithTransportCredentials(insecure.NewCredentials()))
	if err != nil {
		return err
	}
	defer engine.Close()
	if err := rpcutil.Healthcheck(ctx, engineAddress, time.Second, cancel); err != nil {
		return err
	}
	stop := make(chan bool)
	context.AfterFunc(ctx, func() { close(stop) })
	handle, err := rpcutil.ServeWithOptions(rpcutil.ServeOptions{Cancel: stop, Init: func(rpc *grpc.Server) error {
		pulumirpc.RegisterResourceProviderServer(rpc, &server{version: version, engine: pulumirpc.NewEngineClient(engine)})
		return nil
	}})
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintln(stdout, handle.Port); err != nil {
		return err
	}
	return <-handle.Done
}

type server struct {
	pulumirpc.UnimplementedResourceProviderServer
	version string
	engine  pulumirpc.EngineClient
}

func (s *server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: s.version}, nil
}

func (s *server) GetSchema(context.Context, *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	schema, err := Schema(s.version)
	return &pulumirpc.GetSchemaResponse{Schema: string(schema)}, err
}

func (s *server) Configure(context.Context, *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, SupportsPreview: true}, nil
}

// Cancel has nothing to stop: no function waits for anything.
func (s *server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	return &emptypb.Empty{}, nil
}

var wire = plugin.MarshalOptions{KeepUnknowns: true, KeepSecrets: true}

func (s *server) Invoke(ctx context.Context, request *pulumirpc.InvokeRequest) (*pulumirpc.InvokeResponse, error) {
	at := slices.IndexFunc(functions, func(f function) bool { return f.token == request.GetTok() })
	if at < 0 {
		return nil, status.Errorf(codes.NotFound, "pulumi-resource-%s %s has no function %q", Name, s.version, request.GetTok())
	}
	f := functions[at]
	args, err := plugin.UnmarshalProperties(request.GetArgs(), wire)
	if err != nil {
		return nil, status.Errorf(codes.InvalidArgument, "the arguments cannot be read: %v", err)
	}
	c := call{unknown: args.ContainsUnknowns(), secret: args.ContainsSecrets()}
	result := f.invoke(&c, resource.FromResourcePropertyMap(args))
	for _, warning := range c.warnings {
		// A warning that cannot be shown is no reason to withhold the result.
		_, _ = s.engine.Log(ctx, &pulumirpc.LogRequest{Severity: pulumirpc.LogSeverity_WARNING, Message: f.token + ": " + warning.Words(camelCase) + "\n"})
	}
	response := new(pulumirpc.InvokeResponse)
	for _, fault := range c.faults {
		path := strings.TrimPrefix(camelCase(fault.Argument)+fault.Keys, ".")
		response.Failures = append(response.Failures, &pulumirpc.CheckFailure{Property: path, Reason: fault.Words(camelCase)})
	}
	if len(c.faults) > 0 {
		return response, nil
	}
	results := map[string]property.Value{}
	for _, field := range fieldsOf(f.result) {
		value := property.New(result.FieldByIndex(field.Index).String())
		if c.unknown {
			value = property.New(property.Computed)
		}
		results[camelCase(field.Name)] = value.WithSecret(c.secret)
	}
	response.Return, err = plugin.MarshalProperties(resource.ToResourcePropertyMap(property.NewMap(results)), wire)
	return response, err
}
