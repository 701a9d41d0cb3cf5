package analyzer_test

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"net"
	"strings"
	"sync"
	"testing"
	"time"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/structpb"

	"github.com/plumbline-iac/plumbline/internal/engine/analyzer"
	"github.com/plumbline-iac/plumbline/policies"
)

type served struct {
	pulumirpc.AnalyzerClient
	engine net.Listener
	done   chan error
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func serve(t *testing.T, extra ...policies.Policy) served {
	t.Helper()
	s := served{engine: must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0"))(t), done: make(chan error, 1)}
	t.Cleanup(func() { _ = s.engine.Close() })
	stdout, writer := io.Pipe()
	pack := policies.Pack{Name: "pack", Version: "1.2.3", Policies: append(policies.All(), extra...)}
	go func() { s.done <- analyzer.Serve(t.Context(), pack, s.engine.Addr().String(), writer) }()
	port := strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n'))(t))
	connection := must(grpc.NewClient("127.0.0.1:"+port, grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32))))(t)
	t.Cleanup(func() { _ = connection.Close() })
	s.AnalyzerClient = pulumirpc.NewAnalyzerClient(connection)
	return s
}

func object(json string) *structpb.Struct {
	wire := new(structpb.Struct)
	if err := wire.UnmarshalJSON([]byte(json)); err != nil {
		panic(err)
	}
	return wire
}

func request(typ, name, inputs string) *pulumirpc.AnalyzeRequest {
	return &pulumirpc.AnalyzeRequest{
		Type: typ, Name: name, Urn: "urn:pulumi:dev::shop::" + typ + "::" + name, Properties: object(inputs),
		Provider: &pulumirpc.AnalyzerProviderResource{Type: "pulumi:providers:aws", Urn: "provider", Properties: object(`{"version":"7.2.0"}`)},
	}
}

func (s served) configure(t *testing.T, policy string, level pulumirpc.EnforcementLevel, settings string) error {
	t.Helper()
	_, err := s.Configure(t.Context(), &pulumirpc.ConfigureAnalyzerRequest{
		PolicyConfig: map[string]*pulumirpc.PolicyConfig{policy: {EnforcementLevel: level, Properties: object(settings)}},
	})
	return err
}

func TestEngineAddress(t *testing.T) {
	for args, want := range map[string]bool{
		"127.0.0.1:5":   true,
		"127.0.0.1:5 .": true,
		"--logtostderr -v=9 --tracing http://localhost:1 [::1]:5": true,
		"":                  false,
		"--version":         false,
		"audit 127.0.0.1:5": false,
		"aws:s3":            false,
	} {
		if _, got := analyzer.EngineAddress(strings.Fields(args)); got != want {
			t.Errorf("%q: got %v", args, got)
		}
	}
}

func TestConcurrentCalls(t *testing.T) {
	s := serve(t)
	if err := s.configure(t, "auto-tag", pulumirpc.EnforcementLevel_REMEDIATE, `{"tags":{"At":"${organization}/${stack}/${tag:team}"}}`); err != nil {
		t.Fatal(err)
	}
	must(s.ConfigureStack(t.Context(), &pulumirpc.AnalyzerStackConfigureRequest{Organization: "acme", Tags: map[string]string{"team": "pay"}}))(t)
	var calls sync.WaitGroup
	for i := range 64 {
		calls.Go(func() {
			r := request("aws:ec2/launchTemplate:LaunchTemplate", fmt.Sprint(i), `{"userData":"#!/bin/sh\necho {0xc000137180}"}`)
			remediated, err := s.Remediate(t.Context(), r)
			if err != nil || len(remediated.GetRemediations()) != 1 ||
				remediated.GetRemediations()[0].GetProperties().GetFields()["tags"].GetStructValue().GetFields()["At"].GetStringValue() != "acme/dev/pay" {
				t.Errorf("Remediate: %v, %v", remediated, err)
			}
			if analyzed, err := s.Analyze(t.Context(), r); err != nil || len(analyzed.GetDiagnostics()) != 2 {
				t.Errorf("Analyze: %v, %v", analyzed, err)
			}
			shared := &pulumirpc.AnalyzerResource{Type: r.GetType(), Urn: request(r.GetType(), "0", `{}`).GetUrn(), Provider: r.GetProvider()}
			if _, err := s.AnalyzeStack(t.Context(), &pulumirpc.AnalyzeStackRequest{Resources: []*pulumirpc.AnalyzerResource{shared}}); err != nil {
				t.Errorf("AnalyzeStack: %v", err)
			}
			if info, err := s.GetAnalyzerInfo(t.Context(), &emptypb.Empty{}); err != nil || len(info.GetPolicies()) != len(policies.All()) {
				t.Errorf("GetAnalyzerInfo: %v", err)
			}
		})
	}
	calls.Wait()
}

func TestLevelsAndUnknowns(t *testing.T) {
	s := serve(t)
	group := request("aws:autoscaling/group:Group", "g", `{"tags":{"A":"a"}}`)
	for _, c := range [][2]pulumirpc.EnforcementLevel{
		{pulumirpc.EnforcementLevel_ADVISORY, pulumirpc.EnforcementLevel_ADVISORY},
		{pulumirpc.EnforcementLevel_REMEDIATE, pulumirpc.EnforcementLevel_MANDATORY},
	} {
		if err := s.configure(t, "tag-shape", c[0], `{}`); err != nil {
			t.Fatal(err)
		}
		if got := must(s.Analyze(t.Context(), group))(t).GetDiagnostics(); len(got) != 1 || got[0].GetEnforcementLevel() != c[1] || got[0].GetPolicyPackVersion() != "1.2.3" {
			t.Errorf("at %s: %v", c[0], got)
		}
	}
	for inputs, want := range map[string]string{
		`{"tags":"04da6b54-80e4-46f7-96ec-b56ff0331ba9"}`:     "tags: the value is not known yet",
		`{"tags":{"4dabf18193072939515e22adb298388d":"new"}}`: "cannot be decoded",
	} {
		got := must(s.Analyze(t.Context(), request(group.GetType(), "g", inputs)))(t)
		if len(got.GetDiagnostics()) > 0 || len(got.GetNotApplicable()) == 0 || !strings.Contains(got.GetNotApplicable()[0].GetReason(), want) {
			t.Errorf("%s: %v", inputs, got)
		}
	}
	if err := s.configure(t, "tag-shape", pulumirpc.EnforcementLevel_ADVISORY, `{"exlude":[]}`); err == nil || !strings.Contains(err.Error(), `did you mean "exclude"?`) {
		t.Errorf("an unknown key gave %v", err)
	}
}

func TestAPanicIsAnAdvisoryFindingThatNamesItsPolicy(t *testing.T) {
	s := serve(t, policies.Policy{Name: "fragile", Level: policies.Mandatory, Checks: policies.Checks{
		Resource: func(_ *policies.Pass, r *policies.Resource) { panic(r.Inputs.Get("password").AsString()) },
		Stack:    func(_ *policies.Pass, stack *policies.Stack) { _ = stack.Resources[7] },
	}})
	analyzed := must(s.Analyze(t.Context(), request("aws:iam/group:Group", "g", `{"password":"hunter2","tags":{"A":"a"}}`)))(t).GetDiagnostics()
	if len(analyzed) != 2 || analyzed[0].GetPolicyName() != "tag-shape" {
		t.Fatalf("the other policies did not run: %v", analyzed)
	}
	for _, got := range append(must(s.AnalyzeStack(t.Context(), &pulumirpc.AnalyzeStackRequest{}))(t).GetDiagnostics(), analyzed[1]) {
		if !strings.HasPrefix(got.GetMessage(), "policy fragile panicked in analyzer_test.") || strings.Contains(got.GetMessage(), "hunter2") ||
			got.GetEnforcementLevel() != pulumirpc.EnforcementLevel_ADVISORY {
			t.Errorf("got %v", got)
		}
	}
}

func TestStackChecksSeeInputsInAStackPastTheDefaultMessageSize(t *testing.T) {
	s := serve(t)
	stack := &pulumirpc.AnalyzeStackRequest{}
	add := func(r *pulumirpc.AnalyzeRequest, outputs string) {
		must(s.Analyze(t.Context(), r))(t)
		stack.Resources = append(stack.Resources, &pulumirpc.AnalyzerResource{Type: r.GetType(), Name: r.GetName(), Urn: r.GetUrn(), Properties: object(outputs)})
	}
	add(request("aws:ec2/launchTemplate:LaunchTemplate", "lt", `{"instanceType":"a"}`), `{"id":"lt-1"}`)
	add(request("aws:eks/nodeGroup:NodeGroup", "wrote", `{"launchTemplate":{"id":"lt-1"},"instanceTypes":["a"]}`), `{}`)
	add(request("aws:eks/nodeGroup:NodeGroup", "filled", `{"launchTemplate":{"id":"lt-1"}}`), `{"instanceTypes":["a"]}`)
	add(request("aws:ssm/parameter:Parameter", "large", `{}`), `{"value":"`+strings.Repeat("x", 8<<20)+`"}`)
	if got := must(s.AnalyzeStack(t.Context(), stack))(t).GetDiagnostics(); len(got) != 1 || !strings.HasSuffix(got[0].GetUrn(), "::wrote") {
		t.Errorf("got %v", got)
	}
}

func TestItExits(t *testing.T) {
	for name, end := range map[string]func(*testing.T, served){
		"when the engine cancels": func(t *testing.T, s served) { t.Helper(); must(s.Cancel(t.Context(), &emptypb.Empty{}))(t) },
		"when the engine dies":    func(t *testing.T, s served) { t.Helper(); must(s.engine.Accept())(t); _ = s.engine.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t)
			end(t, s)
			select {
			case err := <-s.done:
				if err != nil {
					t.Fatal(err)
				}
			case <-time.After(time.Minute):
				t.Fatal("still serving")
			}
		})
	}
}
