// Command pulumi-resource-kubernetes is an offline stand-in for the Kubernetes provider, with just enough for the
// example ingress-ips: a ConfigGroup, and objects whose status is unknown in a preview.
package main

import (
	"context"
	"errors"
	"io"
	"log"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi/provider"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"go.yaml.in/yaml/v3"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"
)

// ingress holds the addresses of each Service's load balancer.
var ingress = map[string][]any{
	"metrics":        {map[string]any{"ip": "192.0.2.9"}},
	"cilium-ingress": {map[string]any{"ip": "192.0.2.2"}, map[string]any{"hostname": "lb.example.com"}, map[string]any{"ip": "192.0.2.1"}},
}

type server struct {
	pulumirpc.UnimplementedResourceProviderServer
	host *provider.HostClient
}

func main() {
	err := provider.Main("kubernetes", func(host *provider.HostClient) (pulumirpc.ResourceProviderServer, error) {
		return &server{host: host}, nil
	})
	if err != nil {
		log.Fatal(err)
	}
}

func (*server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: "4.0.0"}, nil
}

func (*server) Configure(context.Context, *pulumirpc.ConfigureRequest) (*pulumirpc.ConfigureResponse, error) {
	return &pulumirpc.ConfigureResponse{AcceptSecrets: true, AcceptResources: true, SupportsPreview: true}, nil
}

func (*server) Check(_ context.Context, req *pulumirpc.CheckRequest) (*pulumirpc.CheckResponse, error) {
	return &pulumirpc.CheckResponse{Inputs: req.GetNews()}, nil
}

// Diff leaves the engine to compare the inputs.
func (*server) Diff(context.Context, *pulumirpc.DiffRequest) (*pulumirpc.DiffResponse, error) {
	return &pulumirpc.DiffResponse{}, nil
}

func (*server) Create(_ context.Context, req *pulumirpc.CreateRequest) (*pulumirpc.CreateResponse, error) {
	object := req.GetProperties().AsMap()
	object["status"] = map[string]any{"loadBalancer": map[string]any{"ingress": ingress[req.GetName()]}}
	id := req.GetName()
	if req.GetPreview() {
		id, object["status"] = "", plugin.UnknownObjectValue
	}
	properties, err := structpb.NewStruct(object)
	return &pulumirpc.CreateResponse{Id: id, Properties: properties}, err
}

func (s *server) Construct(ctx context.Context, req *pulumirpc.ConstructRequest) (*pulumirpc.ConstructResponse, error) {
	return provider.Construct(ctx, req, s.host.EngineConn(), configGroup)
}

func configGroup(
	ctx *pulumi.Context, token, name string, inputs provider.ConstructInputs, options pulumi.ResourceOption,
) (*provider.ConstructResult, error) {
	var args struct {
		YAML string `pulumi:"yaml"`
	}
	var group struct{ pulumi.ResourceState }
	if err := errors.Join(inputs.CopyTo(&args), ctx.RegisterComponentResource(token, name, &group, options)); err != nil {
		return nil, err
	}
	var resources pulumi.Array
	for decoder := yaml.NewDecoder(strings.NewReader(args.YAML)); ; {
		var object struct {
			Kind     string
			Metadata map[string]string
		}
		if err := decoder.Decode(&object); errors.Is(err, io.EOF) {
			return &provider.ConstructResult{URN: group.URN(), State: pulumi.Map{"resources": resources}}, nil
		} else if err != nil {
			return nil, err
		}
		child := &struct{ pulumi.CustomResourceState }{}
		properties := pulumi.Map{"metadata": pulumi.ToStringMap(object.Metadata)}
		if err := ctx.RegisterResource("kubernetes:core/v1:"+object.Kind, object.Metadata["name"], properties, child, pulumi.Parent(&group)); err != nil {
			return nil, err
		}
		resources = append(resources, pulumi.NewResourceOutput(child))
	}
}
