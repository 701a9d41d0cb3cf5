package userdata_test

import (
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
)

// FuzzFromTemplate finds templates that crash the reader, or that put a secret value into an error.
func FuzzFromTemplate(f *testing.F) {
	for _, template := range []string{
		bash + "echo <IT> \"<IT>\" '<IT>'\ncat <<'E'\n<IT>\nE\n",
		cloudConfig + "hostname: <IT>\nwrite_files:\n- {path: /a, content: \"<IT>\"}\nruncmd: [<IT>]\n",
		settings + "motd = \"<IT>\"\nkubernetes.max-pods = <IT>\n",
		"<powershell>\n<IT>\n</powershell>",
		"MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/cloud-config\n\na: |\n  <IT>\n--B--\n",
	} {
		f.Add(template, "a b\n'\"")
		f.Add(template, "plain")
	}
	f.Fuzz(func(t *testing.T, template, value string) {
		const marker = "zq7marker"
		_, err := out.Text(fill(template, pulumi.ToSecret(marker+value)))
		if err != nil && (strings.Contains(err.Error(), "panic") && !strings.Contains(template, "panic") ||
			strings.Contains(err.Error(), marker) && !strings.Contains(template, marker)) {
			t.Fatal(err)
		}
	})
}
