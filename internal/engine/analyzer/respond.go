package analyzer

import (
	"fmt"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/proto"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
)

func (s *server) policy(name string) *pulumirpc.PolicyInfo {
	for _, policy := range s.info.GetPolicies() {
		if policy.GetName() == name {
			return policy
		}
	}
	return nil
}

func (s *server) respond(result check.Result, wholeStack bool) *pulumirpc.AnalyzeResponse {
	response := &pulumirpc.AnalyzeResponse{NotApplicable: notApplicable(result.Unchecked, wholeStack)}
	for _, finding := range result.Findings {
		message := finding.Message()
		if finding.Excerpt != "" {
			message += fmt.Sprintf("\n%4d | %s", finding.Line, finding.Excerpt)
		}
		policy := s.policy(finding.Policy)
		response.Diagnostics = append(response.Diagnostics, &pulumirpc.AnalyzeDiagnostic{
			PolicyName: finding.Policy, PolicyPackName: s.pack.Name, PolicyPackVersion: s.pack.Version,
			Description: policy.GetDescription(), Severity: policy.GetSeverity(),
			Message: message, EnforcementLevel: wireLevels[finding.Level], Urn: finding.URN,
		})
	}
	if proto.Size(response) > maxReply {
		response.Diagnostics = abridge(response.Diagnostics, maxReply-proto.Size(&pulumirpc.AnalyzeResponse{NotApplicable: response.NotApplicable}))
	}
	return response
}

// These keep the answer for a first preview of a large stack small.
const reasonsShown, reasonLength = 10, 400

// notApplicable gives each policy one entry, which is all that the protocol has room for.
func notApplicable(unchecked []check.Unchecked, wholeStack bool) []*pulumirpc.PolicyNotApplicable {
	var entries []*pulumirpc.PolicyNotApplicable
	reasons := map[string][]string{}
	for _, u := range unchecked {
		if reasons[u.Policy] == nil {
			entries = append(entries, &pulumirpc.PolicyNotApplicable{PolicyName: u.Policy})
		}
		reason := u.Message()
		if wholeStack {
			reason = printable.Line(u.URN[strings.LastIndex(u.URN, ":")+1:]) + ": " + reason
		}
		reasons[u.Policy] = append(reasons[u.Policy], printable.Shorten(reason, reasonLength))
	}
	for _, entry := range entries {
		all := reasons[entry.GetPolicyName()]
		if len(all) > reasonsShown {
			all = append(all[:reasonsShown], fmt.Sprintf("and %d more", len(all)-reasonsShown))
		}
		entry.Reason = strings.Join(all, "; ")
	}
	return entries
}
