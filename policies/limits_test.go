package policies_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/rules/bootrules"
)

const (
	nodeConfigHead = "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n"
	mimeHead       = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n"
)

// floods are a start, and a piece that is repeated. A piece with %d is numbered.
var floods = map[string][2]string{
	"unknown fields":     {nodeConfigHead, "  field%d: a\n"},
	"repeated fields":    {nodeConfigHead, "  kubelet: [a]\n"},
	"wrong flags":        {nodeConfigHead + "  kubelet:\n    flags:\n", "    - --node-labels=k8s.io/a%d=b\n"},
	"wrong settings":     {nodeConfigHead + "  kubelet:\n    config:\n", "      maxPods: a\n"},
	"wrong commands":     {"#cloud-config\nruncmd:\n", "- a: b\n"},
	"wrong files":        {"#cloud-config\nwrite_files:\n", "- {path: a, content: []}\n"},
	"unmergeable TOML":   {"[settings]\n", "a%d = \"\\\"\"\n"},
	"dotted TOML":        {"[settings]\na", ".a"},
	"labels in one flag": {nodeConfigHead + "  kubelet:\n    flags:\n    - --node-labels=", "-,"},
	"unknown flags":      {nodeConfigHead + "  kubelet:\n    flags:\n    - --v=2", " --a%d"},
	"TOML labels":        {"[settings.kubernetes.node-labels]\n", "-%d = 'a'\n"},
	"tabs":               {"#cloud-config\nruncmd:\n- a", "\ta"},
	"ECS starts":         {"#!/bin/sh\n", "systemctl start ecs\n"},
	"ECS writes":         {"#!/bin/sh\n", "echo A%d=b > /etc/ecs/ecs.config\n"},
	"slots":              {"#!/bin/sh\n", "echo <A> {{ a }} <a-b></a-b>\n"},
	"variables":          {"#!/bin/sh\n", "echo ${a_%d}\n"},
	"bootstrap calls":    {"#!/bin/sh\n", "/etc/eks/bootstrap.sh --a\n"},
	"a long chain":       {"#!/bin/sh\na", " || a"},
	"nested expansions":  {"#!/bin/sh\n", "${a:-"},
	"nested arithmetic":  {"#!/bin/sh\necho $((", "1+"},
	"credentials":        {"#!/bin/sh\n", "password=a1b2c3d4 "},
	"encoded secrets":    {"#!/bin/sh\n", "echo cGFzc3dvcmQ9aHVudGVyMjJodW50ZXIK\n"},
	"addresses":          {"#!/bin/sh\n", "echo {0xc000137180}\n"},
	"folded headers":     {mimeHead + "A: b\n", " c\n"},
	"stray boundaries":   {mimeHead + "\n", "--C\nContent-Type: text/cloud-config\n"},
	"PowerShell":         {"<powershell>\n", "& Start-EKSBootstrap.ps1 -EKSClusterName <A>\n"},
	"PowerShell flags":   {"<powershell>\n& Start-EKSBootstrap.ps1", " -Wrong%d a"},
	"nested PowerShell":  {"<powershell></powershell><powershell>\n", `"$(@{a=(`},
	"chained variables":  {"<powershell></powershell><powershell>\n", "$a = "},
	"nested commands":    {"#!/bin/sh\n", "if a $(b "},
	"subshells":          {"#!/bin/sh\nif a; then\n", "((a; b) | c)\n"},
	"unmarked comments":  {"a\n", "  #!/a\n"},
	"nested collections": {"#cloud-config\n", "- "},
}

// floodSizes are just under the limit on decompressed size, and small enough to stay under the one on YAML nodes.
var floodSizes = []int{unwrap.MaxUnzipped - 100, 100_000}

func flood(start, piece string, size int) []byte {
	text := bytes.NewBufferString(start)
	for i := 0; text.Len() < size; i++ {
		text.WriteString(strings.ReplaceAll(piece, "%d", fmt.Sprint(i)))
	}
	var zipped bytes.Buffer
	writer := gzip.NewWriter(&zipped)
	_, _ = text.WriteTo(writer) // a Buffer cannot fail
	_ = writer.Close()
	return zipped.Bytes()
}

func checkFlood(data []byte) check.Result {
	return bootrules.Judge(string(data), false, boot.Reader{Family: boot.Bottlerocket, Merger: boot.EKS})
}

func TestAFloodOfFaultsGivesAShortReport(t *testing.T) {
	for name, parts := range floods {
		t.Run(name, func(t *testing.T) {
			for _, size := range floodSizes {
				findings := checkFlood(flood(parts[0], parts[1], size)).Findings
				if len(findings) == 0 || len(findings) > 250 || strings.Contains(fmt.Sprint(findings), "panicked") {
					t.Errorf("%d findings: %.500s", len(findings), fmt.Sprint(findings))
				}
			}
		})
	}
}

func BenchmarkFloods(b *testing.B) {
	for name, parts := range floods {
		data := flood(parts[0], parts[1], floodSizes[0])
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				checkFlood(data)
			}
		})
	}
}
