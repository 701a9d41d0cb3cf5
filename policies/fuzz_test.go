package policies_test

import (
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/rules/bootrules"
	"github.com/plumbline-iac/plumbline/policies"
)

// userDataSeeds returns the user data of every fixture.
func userDataSeeds(t testing.TB) []string {
	t.Helper()
	var seeds []string
	for _, policy := range policies.All() {
		for _, f := range load(t, policy.Name) {
			for _, resource := range f.Stack() {
				if value := resource.Inputs.Get("userData"); value.IsString() {
					if data, ok := unwrap.Base64(value.AsString()); ok && len(data) < 2048 && !unwrap.IsGzip(data) {
						seeds = append(seeds, data)
					}
				}
			}
		}
	}
	return seeds
}

// FuzzUserData reaches every decoder: base64, gzip, MIME, shell, YAML, TOML and the slot finder.
func FuzzUserData(f *testing.F) {
	for i, seed := range userDataSeeds(f) {
		f.Add([]byte(seed), uint8(i))
	}
	families := []boot.Family{boot.AnyFamily, boot.AL2023, boot.AL2, boot.Bottlerocket, boot.Windows}
	mergers := []boot.Merger{boot.UnknownMerger, boot.EKS, boot.Nobody, boot.Batch, boot.Karpenter, boot.Lightsail}
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) {
		reader := boot.Reader{Family: families[int(choice)%len(families)], Merger: mergers[int(choice)%len(mergers)], ECS: choice > 127}
		for _, finding := range bootrules.Judge(string(data), false, reader).Findings {
			shown := finding.Message() + finding.Excerpt
			if strings.Contains(finding.Fault, " panicked") || strings.ContainsAny(shown, "\x1b\n\r") || strings.Contains(shown, "<{%") || finding.Fault == "" {
				t.Fatalf("%s: %q", finding.Policy, shown)
			}
		}
	})
}
