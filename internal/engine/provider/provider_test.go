package provider

import (
	"bufio"
	"context"
	"encoding/base64"
	"encoding/json"
	"io"
	"maps"
	"net"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/plugin"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/userdata"
)

type (
	object = map[string]any
	list   = []any
	str    = pulumi.String
)

var unknown = resource.Computed{Element: resource.NewProperty("")}

func secret(value any) *resource.Secret {
	return &resource.Secret{Element: resource.NewPropertyValue(value)}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// engine takes the provider's log.
type engine struct {
	pulumirpc.UnimplementedEngineServer
	logged chan *pulumirpc.LogRequest
}

func (e *engine) Log(_ context.Context, request *pulumirpc.LogRequest) (*emptypb.Empty, error) {
	e.logged <- request
	return &emptypb.Empty{}, nil
}

type session struct {
	pulumirpc.ResourceProviderClient
	logged     chan *pulumirpc.LogRequest
	stopEngine func()
	ended      chan error
}

func start(t *testing.T) session {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	must(t, err)
	rpc := grpc.NewServer()
	t.Cleanup(rpc.Stop)
	s := session{logged: make(chan *pulumirpc.LogRequest, 100), stopEngine: rpc.Stop, ended: make(chan error, 1)}
	pulumirpc.RegisterEngineServer(rpc, &engine{logged: s.logged})
	go func() { _ = rpc.Serve(listener) }()
	stdout, writer := io.Pipe()
	go func() { s.ended <- Serve(t.Context(), "1.2.3", listener.Addr().String(), writer) }()
	port, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	connection, err := grpc.NewClient("127.0.0.1:"+strings.TrimSpace(port), grpc.WithTransportCredentials(insecure.NewCredentials()))
	must(t, err)
	t.Cleanup(func() { connection.Close() })
	s.ResourceProviderClient = pulumirpc.NewResourceProviderClient(connection)
	return s
}

func (s session) call(t *testing.T, name string, args object) (resource.PropertyMap, []*pulumirpc.CheckFailure) {
	t.Helper()
	given, err := plugin.MarshalProperties(resource.NewPropertyMapFromMap(args), wire)
	must(t, err)
	response, err := s.Invoke(t.Context(), &pulumirpc.InvokeRequest{Tok: "plumbline:userdata:" + name, Args: given})
	must(t, err)
	result, err := plugin.UnmarshalProperties(response.GetReturn(), wire)
	must(t, err)
	return result, response.GetFailures()
}

func clusters(t *testing.T) (object, *userdata.Cluster) {
	pem, err := os.ReadFile("../../../userdata/testdata/ca.pem")
	must(t, err)
	authority := base64.StdEncoding.EncodeToString(pem)
	return object{"name": "on", "endpoint": "https://eks.example.com", "certificateAuthority": authority, "serviceCidr": "172.20.0.0/16"},
		&userdata.Cluster{Name: str("on"), Endpoint: str("https://eks.example.com"), CertificateAuthority: str(authority), ServiceCIDR: str("172.20.0.0/16")}
}

const script = "#!/bin/bash\necho caf\u00e9\n"

func TestSameBytesAsGo(t *testing.T) {
	s := start(t)
	cluster, goCluster := clusters(t)
	labels, goLabels := object{"b": "1", "a": "on", "B": ""}, pulumi.StringMap{"b": str("1"), "a": str("on"), "B": str("")}
	taints, goTaints := list{object{"key": "gpu", "effect": "NoSchedule"}}, []userdata.Taint{{Key: str("gpu"), Effect: userdata.NoSchedule}}
	parts := list{
		object{"script": script},
		object{"cloudConfig": object{"packages": list{"jq"}, "hostname": "no"}},
		object{"contentType": "text/cloud-boothook", "content": script},
	}
	goParts := []userdata.Part{
		userdata.Script(str(script)),
		userdata.CloudConfig(pulumi.Map{"packages": pulumi.StringArray{str("jq")}, "hostname": str("no")}),
		{ContentType: "text/cloud-boothook", Content: str(script)},
	}
	cases := map[string]struct {
		args object
		want pulumi.StringOutput
	}{
		"al2023": {
			object{
				"cluster": cluster, "labels": labels, "taints": taints, "kubeletConfig": object{"maxPods": 58, "memoryThrottlingFactor": 0.8},
				"parts": list{object{"nodeConfig": object{"featureGates": object{"FastImagePull": true}}}},
			},
			userdata.AL2023(userdata.AL2023Args{
				Cluster: goCluster, Labels: goLabels, Taints: goTaints,
				KubeletConfig: pulumi.Map{"maxPods": pulumi.Int(58), "memoryThrottlingFactor": pulumi.Float64(0.8)},
				Parts:         []userdata.Part{userdata.NodeConfig(pulumi.Map{"featureGates": pulumi.BoolMap{"FastImagePull": pulumi.Bool(true)}})},
			}),
		},
		"al2": {
			object{"cluster": cluster, "kubeletFlags": list{"--v=2"}, "bootstrapArgs": list{"--use-max-pods", "false"}, "parts": parts},
			userdata.AL2(userdata.AL2Args{
				Cluster: goCluster, KubeletFlags: pulumi.StringArray{str("--v=2")},
				BootstrapArgs: pulumi.StringArray{str("--use-max-pods"), str("false")}, Parts: goParts,
			}),
		},
		"bottlerocket": {
			object{"ecsCluster": "shop", "bootstrapContainers": list{object{"name": "setup", "user_data": script, "essential": true}}},
			userdata.Bottlerocket(userdata.BottlerocketArgs{
				ECSCluster: str("shop"), BootstrapContainers: []userdata.BootstrapContainer{{Name: str("setup"), UserData: str(script), Essential: true}},
			}),
		},
		"windows": {
			object{"cluster": cluster, "labels": labels, "script": "Write-Host hi", "persist": true},
			userdata.Windows(userdata.WindowsArgs{Cluster: goCluster, Labels: goLabels, Script: str("Write-Host hi"), Persist: true}),
		},
		"ecs": {
			object{"clusterName": "shop", "config": object{"ECS_INSTANCE_ATTRIBUTES": labels}},
			userdata.ECS(userdata.ECSArgs{ClusterName: str("shop"), Config: pulumi.Map{"ECS_INSTANCE_ATTRIBUTES": goLabels}}),
		},
		"mime": {object{"parts": parts, "gzip": true}, userdata.Builder{Gzip: true}.MIME(goParts...)},
		"fromTemplate": {
			object{"template": "#!/bin/sh\necho <AA> <BB>\n", "values": object{"AA": "it's", "BB": 2}},
			userdata.FromTemplate([]byte("#!/bin/sh\necho <AA> <BB>\n"), pulumi.Map{"AA": str("it's"), "BB": pulumi.Int(2)}),
		},
	}
	for _, f := range functions {
		name, isBuilder := strings.CutPrefix(f.token, "plumbline:userdata:")
		if !isBuilder {
			continue
		}
		want, err := outputtest.Text(cases[name].want)
		must(t, err)
		result, failures := s.call(t, name, cases[name].args)
		if len(failures) > 0 || want == "" || result["base64"].StringValue() != want {
			t.Fatalf("%s: got %v, %v\nwant %s", name, result, failures, want)
		}
		if text := result["text"].StringValue(); name != "mime" && base64.StdEncoding.EncodeToString([]byte(text)) != want {
			t.Errorf("%s: the text is %q", name, text)
		}
	}
}

func TestFailuresNameTheirArgument(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		name           string
		args           object
		property, want string
	}{
		{"al2023", object{"kubeletConfig": object{"maxPods": "110"}}, "kubeletConfig.maxPods", "maxPods"},
		{"al2023", object{"cluster": unknown, "kubeletConfig": object{"maxPods": "110", "cpuManagerPolicy": unknown}}, "kubeletConfig.maxPods", "maxPods"},
		{"al2023", object{"cluster": object{"name": "a", "endpoint": unknown, "certificateAuthority": unknown}}, "cluster.serviceCidr", "not set"},
		{"al2023", object{"cluster": "shop"}, "cluster", "its type is string, and must be object"},
		{"al2023", object{"labels": object{"a": 1}}, "labels.a", "its type is number, and must be string"},
		{"al2023", object{"labels": secret(object{"MARKER!": ""})}, "labels", "[secret]=[secret] has an invalid name"},
		{"al2023", object{"lables": object{}}, "lables", `did you mean "labels"?`},
		{"al2023", object{"taints": list{object{"key": "a", "effect": "NoSchedule", "vaule": ""}}}, "taints[0].vaule", `did you mean "value"?`},
		{"al2", object{"kubeletFlags": list{"--v=2"}}, "kubeletFlags", "needs a Cluster"},
		{"mime", object{}, "parts", "not set"},
		{"mime", object{"parts": list{object{"script": script, "cloudConfig": object{"a": 1}}}}, "parts[0]", "only one of"},
		{"mime", object{"parts": list{nil, object{"script": secret("#!/bin/sh\nif MARKER; then\n")}}}, "parts[1]", "parts[1], line 2"},
		{"mime", object{"parts": list{}, "waive": list{"user-data-secret"}}, "waive[0]", `did you mean "user-data-secrets"?`},
		{"bottlerocket", object{"settings": object{"a": list{&resource.Asset{Sig: resource.AssetSig, Text: "a"}}}}, "settings.a[0]", "an asset"},
	} {
		_, failures := s.call(t, c.name, c.args)
		if len(failures) != 1 || failures[0].GetProperty() != c.property || !strings.Contains(failures[0].GetReason(), c.want) ||
			strings.Contains(failures[0].String(), "MARKER") {
			t.Errorf("%v: got %v, want %s: %s", c.args, failures, c.property, c.want)
		}
	}
	if _, err := s.Invoke(t.Context(), &pulumirpc.InvokeRequest{Tok: "plumbline:userdata:al3"}); err == nil || !strings.Contains(err.Error(), "al3") {
		t.Errorf("got %v", err)
	}
}

func TestUnknownsAndSecretsCarryThrough(t *testing.T) {
	s := start(t)
	for _, args := range []object{
		{"cluster": unknown},
		{"taints": unknown},
		{"taints": list{unknown}},
		{"labels": object{"a": unknown}},
		{"gzip": unknown},
		{"settings": object{"kubernetes": object{"allowed-unsafe-sysctls": list{"a", unknown}}}},
		{"bootstrapContainers": list{unknown}},
	} {
		if result, failures := s.call(t, "bottlerocket", args); !result["base64"].IsComputed() || !result["text"].IsComputed() {
			t.Errorf("%v: got %v, %v", args, result, failures)
		}
	}
	plain, _ := s.call(t, "bottlerocket", object{"labels": object{"a": "b"}})
	hidden, _ := s.call(t, "bottlerocket", object{"labels": object{"a": secret("b")}})
	for _, name := range []resource.PropertyKey{"base64", "text"} {
		if !hidden[name].DeepEquals(resource.MakeSecret(plain[name])) {
			t.Errorf("%s: got %v", name, hidden[name])
		}
	}
}

func TestWarningsReachTheEngine(t *testing.T) {
	s := start(t)
	if _, failures := s.call(t, "al2023", object{"kubeletFlags": list{"--max-pod=110"}}); len(failures) > 0 || len(s.logged) != 1 {
		t.Fatalf("got %v and %d warnings", failures, len(s.logged))
	}
	if got := <-s.logged; got.GetSeverity() != pulumirpc.LogSeverity_WARNING || !strings.HasPrefix(got.GetMessage(), "plumbline:userdata:al2023: kubeletFlags[0]: ") {
		t.Errorf("got %v", got)
	}
}

func TestEndsWithTheEngine(t *testing.T) {
	s := start(t)
	s.stopEngine()
	must(t, <-s.ended)
}

func TestSchemaIsDocumented(t *testing.T) {
	response, err := start(t).GetSchema(t.Context(), &pulumirpc.GetSchemaRequest{})
	must(t, err)
	var spec packageSpec
	must(t, json.Unmarshal([]byte(response.GetSchema()), &spec))
	for token, object := range spec.Types {
		if object.Description == "" {
			t.Errorf("%s has no description", token)
		}
	}
	for want, object := range map[string]typeSpec{
		"certificateAuthority endpoint name serviceCidr":                                     spec.Types["plumbline:userdata:Cluster"],
		"bootstrapContainers cluster ecsCluster gzip karpenter labels settings taints waive": spec.Functions["plumbline:userdata:bottlerocket"].Inputs,
		"base64 text": spec.Functions["plumbline:userdata:mime"].Outputs,
	} {
		if got := strings.Join(slices.Sorted(maps.Keys(object.Properties)), " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
