package cli_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const (
	script       = "#!/bin/bash\nset -eu\nyum install -y amazon-ssm-agent\nsystemctl enable --now amazon-ssm-agent\n"
	brokenScript = script + "echo done \"now\n"
)

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func gzipped(text string) string {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	_, _ = writer.Write([]byte(text))
	_ = writer.Close()
	return buffer.String()
}

func powerShell(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

func TestCheckReadsEveryWayOfSaving(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"raw":            func(text string) string { return text },
		"gzip":           gzipped,
		"base64":         encode,
		"base64 of gzip": func(text string) string { return encode(gzipped(text)) + "\n" },
		"wrapped":        func(text string) string { return "  " + encode(text)[:76] + " \r\n  " + encode(text)[76:] + "\r\n\r\n" },
		"JSON string":    func(text string) string { return quote(encode(text)) + "\n" },
		"BOM":            func(text string) string { return "\ufeff" + encode(text) },
		"PowerShell":     func(text string) string { return powerShell(encode(text) + "\r\n") },
	} {
		t.Run(name, func(t *testing.T) {
			inFolder(t, map[string]string{"good": save(script), "bad": save(brokenScript)})
			run(plumbline(), "", "check", "good").expect(t, 0, "No findings in 1 file.")
			run(plumbline(), "", "check", "good", "bad").expect(t, 1, "bad:5:11: mandatory: ", "[user-data-syntax]", "5 | echo done \"…\n    |           ^\n")
		})
	}
}

func TestCheckJudgesTheFilesOwnBytes(t *testing.T) {
	for _, data := range []string{"\ufeff" + script, powerShell(script), encode(powerShell(script))} {
		run(plumbline(), data, "check", "-").expect(t, 1, "standard input:1:1: mandatory: ", "[user-data-encoding]")
	}
	run(plumbline(), encode(script), "check", "--encoding", "raw", "-").expect(t, 0, "[user-data-encoding]")
}

func TestCheckTakesTheConsumerIntoAccount(t *testing.T) {
	const partial = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=\"b\"\n\n--b\nContent-Type: application/node.eks.aws\n\n" +
		"apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    flags: [--v=2]\n--b--\n"
	run(plumbline(), partial, "check", "--family", "AL2023", "--merged", "-").expect(t, 0, "No findings")
	run(plumbline(), partial, "check", "--family", "al2023", "-").expect(t, 1, "apiServerEndpoint")
	run(plumbline(), partial, "check", "--family", "bottlerocket", "--merged", "-").expect(t, 1, "[eks-bootstrap]")
	run(plumbline(), script, "check", "--merged", "--family", "al2", "-").expect(t, 1, "MIME")
}

func TestCheckFormats(t *testing.T) {
	inFolder(t, map[string]string{"boot.sh": brokenScript})
	for format, want := range map[string]string{"json": `"column": 11`, "sarif": `"startColumn": 11`, "markdown": "`boot.sh:5:11`"} {
		run(plumbline(), "", "check", "--format", format, "boot.sh").expect(t, 1, want).lacks(t, "urn:pulumi")
	}
}

func TestCheckNamesWhatItCannotRead(t *testing.T) {
	inFolder(t, map[string]string{"empty": "", "cut": encode(script)[:41], "huge": strings.Repeat("#", 4<<20+1), "dir/a": "", "bad": brokenScript})
	run(plumbline(), "", "check", "empty", "cut", "huge", "dir", "missing", "bad").
		expect(t, 2, "empty: it is empty", "cut: it is not whole", "huge: it is larger than 4 MiB", "dir: it is a folder", "missing: ", "bad:5:11")
}

func TestCheckKnowsEachReader(t *testing.T) {
	const settings, tagged = "[settings.ecs]\ncluster = 'shop'\n", "<powershell>\nInitialize-ECSAgent -Cluster shop\n</powershell>\n"
	const cloudConfig = "#cloud-config\nruncmd: [echo ECS_CLUSTER=shop >>/etc/ecs/ecs.config]\n"
	cases := map[string]struct{ data, want string }{
		"al2023": {settings, "runs AL2023"}, "al2": {settings, "runs AL2,"}, "bottlerocket": {script, "only TOML"}, "windows": {script, "<powershell>"},
		"karpenter-al2023": {cloudConfig, "as a NodeConfig"}, "karpenter-al2": {encode(script), "takes plain text"},
		"karpenter-bottlerocket": {script, "only TOML"}, "karpenter-windows": {tagged, "remove the tags"},
		"ecs": {cloudConfig, "No findings"}, "ecs-bottlerocket": {settings, "No findings"}, "ecs-windows": {tagged, "No findings"},
		"batch": {script, "Batch takes only MIME"}, "lightsail": {cloudConfig, "Lightsail appends"},
	}
	for name, c := range cases {
		if got := run(plumbline(), c.data, "check", "--family", name, "-"); !strings.Contains(got.stdout, c.want) {
			t.Errorf("%s: want %q in %s%s", name, c.want, got.stdout, got.stderr)
		}
	}
	run(plumbline(), script, "check", "--family", "batch", "--merged", "-").expect(t, 2, "already says who merges")
}

func TestCheckTakesLevelsFromTheConfig(t *testing.T) {
	inFolder(t, map[string]string{
		"boot.sh":       brokenScript,
		"advisory.json": `{"user-data-syntax": "advisory", "required-tags": {"keys": ["Owner"]}}`,
		"off.json":      `{"user-data-syntax": "disabled"}`,
		"excluded.json": `{"user-data-syntax": {"exclude": ["aws:ec2/*"]}}`,
		"wrong.json":    `{"required-tags": {"kyes": []}}`,
	})
	run(plumbline(), "", "check", "--config", "advisory.json", "boot.sh").expect(t, 0, "boot.sh:5:11: advisory").lacks(t, "Owner")
	run(plumbline(), "", "check", "--config", "off.json", "boot.sh").expect(t, 0, "No findings")
	run(plumbline(), "", "check", "--config", "excluded.json", "boot.sh").expect(t, 1, "boot.sh:5:11: mandatory")
	run(plumbline(), "", "check", "--config", "wrong.json", "boot.sh").expect(t, 2, "wrong.json", "kyes")
}
