package analyzer

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"github.com/pulumi/pulumi/sdk/v3/go/propertyrpc"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/credential"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

type server struct {
	pulumirpc.UnimplementedAnalyzerServer
	pack      check.Pack
	info      *pulumirpc.AnalyzerInfo
	cancel    func()
	resources resources
	// direct is set by Handshake, which the Node host's proxy answers itself.
	direct atomic.Bool
	// stackCheck keeps resource checks off the resources while AnalyzeStack completes them.
	stackCheck sync.RWMutex

	mutex      sync.RWMutex
	runner     func() (*harness.Runner, error)
	deployment check.Deployment
}

func newServer(pack check.Pack, cancel func()) (*server, error) {
	if pack.Name == "" {
		return nil, errors.New("the policy pack has no name")
	}
	if err := harness.Validate(pack.Policies); err != nil {
		return nil, err
	}
	info, err := describe(pack)
	// The defaults wait until they are needed: a policy may require settings that Configure is about to bring.
	defaults := sync.OnceValues(func() (*harness.Runner, error) { return harness.NewRunner(pack.Policies, nil) })
	return &server{pack: pack, info: info, cancel: cancel, runner: defaults}, err
}

func (s *server) Handshake(context.Context, *pulumirpc.AnalyzerHandshakeRequest) (*pulumirpc.AnalyzerHandshakeResponse, error) {
	s.direct.Store(true)
	return &pulumirpc.AnalyzerHandshakeResponse{}, nil
}

func (s *server) GetAnalyzerInfo(context.Context, *emptypb.Empty) (*pulumirpc.AnalyzerInfo, error) {
	return s.info, nil
}

func (s *server) GetPluginInfo(context.Context, *emptypb.Empty) (*pulumirpc.PluginInfo, error) {
	return &pulumirpc.PluginInfo{Version: s.pack.Version}, nil
}

func (s *server) Cancel(context.Context, *emptypb.Empty) (*emptypb.Empty, error) {
	s.cancel()
	return &emptypb.Empty{}, nil
}

func (s *server) ConfigureStack(_ context.Context, request *pulumirpc.AnalyzerStackConfigureRequest) (*pulumirpc.AnalyzerStackConfigureResponse, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.deployment = check.Deployment{
		Organization: request.GetOrganization(), Tags: request.GetTags(),
		Project: request.GetProject(), Stack: request.GetStack(), Preview: request.GetDryRun(),
	}
	// Nil tags are not known, and the wire has no empty map.
	if request.GetStack() != "" && s.deployment.Tags == nil {
		s.deployment.Tags = map[string]string{}
	}
	s.resources.deploying.Store(request.GetStack() != "")
	return &pulumirpc.AnalyzerStackConfigureResponse{}, nil
}

func (s *server) Configure(_ context.Context, request *pulumirpc.ConfigureAnalyzerRequest) (*emptypb.Empty, error) {
	config := map[string]harness.PolicyConfig{}
	for name, wire := range request.GetPolicyConfig() {
		settings := map[string]json.RawMessage{}
		for key, value := range wire.GetProperties().GetFields() {
			encoded, err := value.MarshalJSON()
			if err != nil {
				return nil, status.Errorf(codes.InvalidArgument, "%s: %s: %v", name, key, err)
			}
			settings[key] = encoded
		}
		config[name] = harness.PolicyConfig{Level: levelOf(wire.GetEnforcementLevel()), Settings: settings}
	}
	runner, err := harness.NewRunner(s.pack.Policies, config)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	for _, warning := range runner.Warnings() {
		_, _ = fmt.Fprintf(os.Stderr, "warning: policy pack %s: %s\n", s.pack.Name, printable.Line(credential.Redact(warning.String())))
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.runner = func() (*harness.Runner, error) { return runner, nil }
	return &emptypb.Empty{}, nil
}

func (s *server) configured() (*harness.Runner, check.Deployment, error) {
	s.mutex.RLock()
	defer s.mutex.RUnlock()
	runner, err := s.runner()
	return runner, s.deployment, err
}

func (s *server) Analyze(_ context.Context, request *pulumirpc.AnalyzeRequest) (*pulumirpc.AnalyzeResponse, error) {
	runner, deployment, err := s.configured()
	if err != nil {
		return nil, err
	}
	resource, err := s.resources.decode(request)
	if err != nil {
		return s.respond(s.unreadable(err), false), nil
	}
	s.stackCheck.RLock()
	defer s.stackCheck.RUnlock()
	s.resources.remember(resource)
	return s.respond(runner.Resource(deployment, resource), false), nil
}

// unreadable is the result for a value of a kind that only a newer engine knows, which is no reason to stop it.
func (s *server) unreadable(err error) check.Result {
	var result check.Result
	for _, policy := range s.pack.Policies {
		result.Unchecked = append(result.Unchecked, check.Unchecked{Policy: policy.Name, Reason: fmt.Sprintf("the inputs cannot be decoded: %v", err)})
	}
	return result
}

func (s *server) AnalyzeStack(_ context.Context, request *pulumirpc.AnalyzeStackRequest) (*pulumirpc.AnalyzeResponse, error) {
	runner, deployment, err := s.configured()
	if err != nil {
		return nil, err
	}
	s.stackCheck.Lock()
	defer s.stackCheck.Unlock()
	stack := make([]*check.Resource, len(request.GetResources()))
	for i, wire := range request.GetResources() {
		stack[i] = s.resources.deployed(wire)
	}
	return s.respond(runner.Stack(deployment, stack), true), nil
}

func (s *server) Remediate(_ context.Context, request *pulumirpc.AnalyzeRequest) (*pulumirpc.RemediateResponse, error) {
	response := &pulumirpc.RemediateResponse{}
	runner, deployment, err := s.configured()
	if err != nil || !runner.Remediates() {
		return response, err
	}
	resource, err := s.resources.decode(request)
	if err != nil {
		response.NotApplicable = notApplicable(s.unreadable(err).Unchecked, false)
		return response, nil
	}
	remediations, panics := runner.Remediate(deployment, resource)
	add := func(policy, diagnostic string, inputs property.Map) {
		response.Remediations = append(response.Remediations, &pulumirpc.Remediation{
			PolicyName: policy, PolicyPackName: s.pack.Name, PolicyPackVersion: s.pack.Version,
			Description: s.policy(policy).GetDescription(), Diagnostic: diagnostic, Properties: propertyrpc.Marshal(prop.UnmarkEncrypted(inputs)),
		})
	}
	for _, finding := range panics {
		add(finding.Policy, finding.Message(), resource.Inputs)
	}
	for _, remediation := range remediations {
		add(remediation.Policy, "", remediation.Inputs)
	}
	// Inputs cannot be abridged. Without the proxy they need not be.
	if !s.direct.Load() && proto.Size(response) > maxReply {
		for _, remediation := range response.Remediations {
			remediation.Properties = nil
			remediation.Diagnostic = "the resource was not remediated: its inputs pass the 4 MB that Pulumi's Node host takes in a reply; " +
				"make the change in the program, or bundle the pack with --runtime go"
		}
	}
	return response, nil
}
