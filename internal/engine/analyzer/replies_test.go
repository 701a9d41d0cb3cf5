package analyzer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"

	"github.com/plumbline-iac/plumbline/check"
)

const proxyLimit = 4_000_000

func TestAReplyFitsTheNodeProxy(t *testing.T) {
	for name, c := range map[string]struct {
		resources, blockEvery int
		notice                string
		noticeBlocks          bool
	}{
		"advisory findings go first":   {4000, 100, "advisory of loud", false},
		"blocking findings lose words": {4000, 1, "blocking findings are cut short; the audit", false},
		"the notice blocks for others": {20_000, 1, "mandatory of loud", true},
	} {
		t.Run(name, func(t *testing.T) {
			loud := check.Policy{Name: "loud", Description: "Is loud.", Level: check.Mandatory}
			loud.Checks.Stack = func(pass *check.Pass, stack *check.Stack) {
				fault := strings.Repeat("é ", 6_000_000/3/c.resources)
				for i, resource := range stack.Resources {
					pass.Report(check.Finding{URN: resource.URN, Fault: fault, Likely: i%c.blockEvery != c.blockEvery-1})
				}
			}
			stack := &pulumirpc.AnalyzeStackRequest{}
			for i := range c.resources {
				stack.Resources = append(stack.Resources, &pulumirpc.AnalyzerResource{Urn: fmt.Sprintf("urn:pulumi:dev::shop::a:b:C::%0200d", i)})
			}
			reply := must(serve(t, loud).AnalyzeStack(t.Context(), stack))(t)
			findings, last := reply.GetDiagnostics(), reply.GetDiagnostics()[len(reply.GetDiagnostics())-1]
			if size := proto.Size(reply); size > proxyLimit || size < proxyLimit*9/10 || !strings.Contains(last.GetMessage(), c.notice) {
				t.Errorf("%d bytes, ending in %v", size, last)
			}
			blocking := 0
			for _, finding := range findings[:len(findings)-1] {
				if finding.GetEnforcementLevel() == pulumirpc.EnforcementLevel_MANDATORY {
					blocking++
				}
			}
			lost := blocking < c.resources/c.blockEvery
			if lost != c.noticeBlocks || lost != (last.GetEnforcementLevel() == pulumirpc.EnforcementLevel_MANDATORY) {
				t.Errorf("%d blocking findings, and then %v", blocking, last)
			}
		})
	}
}

func TestAnOversizedRemediationIsSkippedOnlyBehindTheProxy(t *testing.T) {
	s := serve(t, check.Policy{Name: "pad", Level: check.Remediate, Checks: check.Checks{
		Remediate: func(_ *check.Pass, r *check.Resource) (property.Map, bool) {
			return r.Inputs.Set("padding", property.New(strings.Repeat("x", proxyLimit))), true
		},
	}})
	reply := must(s.Remediate(t.Context(), request("a:b:C", "c", `{}`)))(t)
	if proto.Size(reply) > proxyLimit || !strings.Contains(reply.GetRemediations()[0].GetDiagnostic(), "not remediated") {
		t.Errorf("got %.300v", reply)
	}
	must(s.Handshake(t.Context(), &pulumirpc.AnalyzerHandshakeRequest{}))(t)
	if reply = must(s.Remediate(t.Context(), request("a:b:C", "c", `{}`)))(t); proto.Size(reply) < proxyLimit {
		t.Errorf("got %v", reply)
	}
}

func TestOnlyABlindedSecretIsEncrypted(t *testing.T) {
	const secret = `{"4dabf18193072939515e22adb298388d":"1b47061264138c4ac30d75fd1eb44270","value":"[secret]"}`
	s := serve(t)
	if err := s.configure(t, "required-tags", pulumirpc.EnforcementLevel_MANDATORY, `{"allowedValues":{"Env":["dev"]}}`); err != nil {
		t.Fatal(err)
	}
	findings := func(value string) int {
		return len(must(s.Analyze(t.Context(), request("aws:ec2/vpc:Vpc", "v", `{"tags":{"Env":`+value+`}}`)))(t).GetDiagnostics())
	}
	if plain, blinded := findings(`"[secret]"`), findings(secret); plain != 1 || blinded != 0 {
		t.Errorf("under policy analyze: %d findings for plain text, and %d for a secret", plain, blinded)
	}
	must(s.ConfigureStack(t.Context(), &pulumirpc.AnalyzerStackConfigureRequest{Stack: "dev"}))(t)
	if findings(secret) != 1 {
		t.Error("in a deployment, a secret that reads [secret] was not judged")
	}
}
