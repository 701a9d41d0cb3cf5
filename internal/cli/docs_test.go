package cli_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the output of the examples in docs/cli.md")

const misspeltNodeConfig = `MIME-Version: 1.0
Content-Type: multipart/mixed; boundary="//"

--//
Content-Type: application/node.eks.aws

apiVersion: node.eks.aws/v1alpha1
kind: NodeConfig
spec:
  kublet:
    flags: [--max-pods=58]
--//--
`

// TestExamplesInTheManual runs each block of the page that starts with a prompt, and compares the rest of it.
func TestExamplesInTheManual(t *testing.T) {
	path, err := filepath.Abs("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(readFile(t, path), "\r\n", "\n")
	inFolder(t, map[string]string{
		"nodes.mime":  misspeltNodeConfig,
		"policy.json": `{"required-tags": {"keys": ["Owner"]}, "tag-propagation": "disabled", "auto-tag": {"tags": {"Owner": "payments"}, "tagSpecifications": ["instance"]}}`,
		"prod.json": export(
			resource(vpcType, "main", `{}`),
			resource(templateType, "nodes", `{"tags": {"Owner": "payments"}, "userData": "`+encode(misspeltNodeConfig)+`"}`,
				`"outputs": {"id": "lt-1", "latestVersion": 3}`),
			resource(nodeGroupType, "workers", `{"tags": {"Owner": "payments"}, "launchTemplate": {"id": "lt-1", "version": "3"}}`,
				fmt.Sprintf(`"propertyDependencies": {"launchTemplate": [%q]}`, urnOf(templateType, "nodes"))),
		),
	})
	example := regexp.MustCompile("(?s)```\n\\$ plumbline ([^\n]*)\n.*?```")
	if found := len(example.FindAllString(page, -1)); found < 4 {
		t.Fatalf("found %d examples, and each command has one", found)
	}
	want := example.ReplaceAllStringFunc(page, func(block string) string {
		args := example.FindStringSubmatch(block)[1]
		got := run(plumbline(), "", strings.Fields(args)...)
		return "```\n$ plumbline " + args + "\n" + got.stdout + got.stderr + "```"
	})
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if page != want {
		t.Error("docs/cli.md is stale; run: go test ./internal/cli -run Manual -update")
	}
}
