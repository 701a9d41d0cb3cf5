//go:build parsers

package policies_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/dev/differential"
	"github.com/plumbline-iac/plumbline/internal/rules/bootrules"
)

func askCloudInit(t *testing.T, inputs []string) []string {
	t.Helper()
	library := os.Getenv("CLOUD_INIT_PATH")
	if library == "" {
		t.Fatal("CLOUD_INIT_PATH is not set; run `make test-parsers`")
	}
	oracle := exec.CommandContext(t.Context(), "/usr/bin/python3", "-B", "testdata/cloud_init.py")
	oracle.Env = append(os.Environ(), "PYTHONPATH="+library)
	return differential.Ask(t, oracle, inputs)
}

// forCloudInit reports whether cloud-init, and no other reader, decides about the data.
func forCloudInit(data string) bool {
	document := boot.Split(data)
	family := document.WrittenFor()
	return document.Readable() && !document.Doubled && len(document.Outputs) == 0 && (family == boot.AnyFamily || family == boot.AL2) &&
		!strings.Contains(data, "node.eks.aws") && !strings.Contains(data, "[settings") && !strings.HasPrefix(data, "#include")
}

// On the user data of every fixture, Plumbline blocks only what Debian's cloud-init fails on, and is never silent about that.
func TestFixturesAgreeWithCloudInit(t *testing.T) {
	seeds := slices.DeleteFunc(userDataSeeds(t), func(data string) bool { return !forCloudInit(data) })
	if len(seeds) < 50 {
		t.Fatalf("only %d documents", len(seeds))
	}
	failures := 0
	for i, refusal := range askCloudInit(t, seeds) {
		result := bootrules.Judge(seeds[i], false, boot.Reader{})
		blocks := slices.ContainsFunc(result.Findings, func(f check.Finding) bool {
			return !f.Likely && (f.Policy == "user-data-syntax" || f.Policy == "user-data-encoding")
		})
		if refusal != "" {
			failures++
		}
		if blocks && refusal == "" {
			t.Errorf("blocked, but cloud-init takes it: %q\n%v", seeds[i], result.Findings)
		}
		if refusal != "" && len(result.Findings)+len(result.Unchecked) == 0 {
			t.Errorf("silent, but cloud-init meets %v: %q", refusal, seeds[i])
		}
	}
	t.Logf("%d documents, of which cloud-init fails on %d", len(seeds), failures)
}

var cleanCloudConfigs = []string{
	"packages: [jq, nginx]\npackage_update: true\nruncmd:\n  - systemctl enable nginx\n  - [sh, -c, 'echo it''s up']\n  - \"echo a\\tb\"\n",
	"write_files:\n  - path: /etc/app.conf\n    permissions: '0644'\n    content: |\n      workers = 4\n      # tuned\n  - {path: /etc/b, content: \"a\\n\"}\n",
	"users:\n- default\n- name: app\n  groups: [wheel]\n  expiredate: 2031-12-30 # renewed yearly\nbootcmd:\n- >-\n  mkdir -p\n  /data\n",
	"base: &repo\n  enabled: yes\n  priority: 10\nyum_repos:\n  tools:\n    <<: *repo\n    baseurl: https://example.com/el9\n",
	"{\"runcmd\": [\"echo https:\\/\\/example.com \\ud83d\\ude00\"],\n \"mounts\": [[\"xvdb\", \"/data\"]], \"swap\": {\"size\": 0}}\n",
	"---\nwrite_files:\n- encoding: b64\n  content: aGVsbG8K\n  path: /a\n- content: !!binary |\n    aGVsbG8K\n  path: /b\n  append: true\n",
	"final_message: up after\n  a while\nruncmd:\n  - |\n    \tif true; then\n      echo done\n    fi\n  - 'one\n    two'\n",
}

var yamlPieces = []string{
	"\t", " ", "\n", "\r\n", ":", ": ", "- ", "-", "? ", "?", ",", "[", "]", "{", "}", "[]", "{}", "#", " #", "'", `"`, `\`, `\/`, `\'`, `\x4`, `\ud83d`, `\e`,
	"&a ", "*a", "&repo ", "*repo", "!", "! ", "!Ref ", "!!str ", "!!int ", "!!map ", "|", ">", "|2", "|+", "%", "@", "`", "=", "<<", "<<: ", "~", "null", "---", "\n---\n", "\n...\n",
	"yes", "n", "off", "3", "1e3", "0o7", "1.5", "12:30", "0x1F", "2024-01-02", "2024-13-45", "é", "😀", "\x1b", "\u00a0", "\u2028", "app:", "a:b", "{{ name }}", "${1}",
}

func TestCloudConfigAgreesWithPyYAML(t *testing.T) {
	inputs := differential.Mutants(1, cleanCloudConfigs, yamlPieces, 5000)
	for i, body := range inputs {
		inputs[i] = "#cloud-config\n" + body
	}
	differential.Compare(t, inputs, askCloudInit(t, inputs), func(input string) []check.Finding {
		return bootrules.Judge(input, false, boot.Reader{}).Findings
	})
}
