package cli_test

import (
	"encoding/base64"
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
	const vpc = "aws:ec2/vpc:Vpc"
	at := func(line int) string { return fmt.Sprintf(`"sourcePosition": "project:///index.ts#%d,1"`, line) }
	nodes := resource("aws:ec2/launchTemplate:LaunchTemplate", "nodes", `{"tags": {"Owner": "payments"}, "userData": "`+
		base64.StdEncoding.EncodeToString([]byte(misspeltNodeConfig))+`"}`, at(12))
	inFolder(t, map[string]string{
		"nodes.mime":  misspeltNodeConfig,
		"policy.json": `{"required-tags": {"keys": ["Owner"]}}`,
		"prod.json":   export(resource(vpc, "main", `{}`, at(5)), nodes),
		"preview.json": `{"steps": [{"op": "update", "newState": ` + resource(vpc, "main", `{"tags": {"Owner": "payments"}}`, at(5)) +
			`}, {"op": "create", "newState": ` + resource(vpc, "spare", `{}`, at(9)) + `}], "changeSummary": {"same": 1}}`,
	})
	example := regexp.MustCompile("(?s)```\n\\$ plumbline ([^\n]*)\n.*?```")
	if found := len(example.FindAllString(page, -1)); found < 4 {
		t.Fatalf("found %d examples, want 4", found)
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
