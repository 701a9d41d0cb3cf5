//go:build cloudinit

package policies_test

import (
	"encoding/base64"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/rules/probe"
	"github.com/plumbline-iac/plumbline/policies"
)

// forCloudInit reports whether cloud-init, and no other reader, decides about the data.
func forCloudInit(data string) bool {
	document := boot.Decode(prop.At("userData", property.New(base64.StdEncoding.EncodeToString([]byte(data)))), boot.Base64)
	family := document.WrittenFor()
	return document.Readable() && !document.Doubled && len(document.Outputs) == 0 && (family == boot.AnyFamily || family == boot.AL2) &&
		!strings.Contains(data, "node.eks.aws") && !strings.Contains(data, "[settings") && !strings.HasPrefix(data, "#include")
}

// On the user data of every fixture, Plumbline blocks only what Debian's cloud-init fails on, and is never silent about that.
func TestVerdictsAgreeWithCloudInit(t *testing.T) {
	library := os.Getenv("CLOUD_INIT_PATH")
	if library == "" {
		t.Fatal("CLOUD_INIT_PATH is not set; run `make test-cloud-init`")
	}
	seeds := slices.DeleteFunc(userDataSeeds(t), func(data string) bool { return !forCloudInit(data) })
	var input strings.Builder
	for _, data := range seeds {
		input.WriteString(base64.StdEncoding.EncodeToString([]byte(data)) + "\n")
	}
	oracle := exec.CommandContext(t.Context(), "/usr/bin/python3", "-B", "testdata/cloud_init.py")
	oracle.Env, oracle.Stdin, oracle.Stderr = append(os.Environ(), "PYTHONPATH="+library), strings.NewReader(input.String()), os.Stderr
	output, err := oracle.Output()
	if err != nil {
		t.Fatal(err)
	}
	verdicts, failures := strings.Split(strings.TrimSpace(string(output)), "\n"), 0
	if len(verdicts) != len(seeds) || len(seeds) < 50 {
		t.Fatalf("%d verdicts for %d documents", len(verdicts), len(seeds))
	}
	for i, data := range seeds {
		var faults []string
		if err := json.Unmarshal([]byte(verdicts[i]), &faults); err != nil {
			t.Fatal(err)
		}
		result := probe.UserData(policies.All(), []byte(data), false, probe.Target{})
		blocks := slices.ContainsFunc(result.Findings, func(f check.Finding) bool {
			// The parser takes a repeated key without a word, and loses the first.
			return !f.Likely && (f.Policy == "user-data-syntax" || f.Policy == "user-data-encoding") && !strings.Contains(f.Fault, "is repeated")
		})
		if len(faults) > 0 {
			failures++
		}
		if blocks && len(faults) == 0 {
			t.Errorf("blocked, but cloud-init takes it: %q\n%v", data, result.Findings)
		}
		if len(faults) > 0 && len(result.Findings)+len(result.Unchecked) == 0 {
			t.Errorf("silent, but cloud-init meets %v: %q", faults, data)
		}
	}
	t.Logf("%d documents, of which cloud-init fails on %d", len(seeds), failures)
}
