//go:build aws

package aws_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func TestRemediationTagsANodeProgram(t *testing.T) {
	t.Parallel()
	a := newAccount(t)
	// Node's Automation API looks for the CLI on PATH.
	a.UsePlugin(rig.Pulumi(t))
	request, err := json.Marshal(struct {
		WorkDir    string            `json:"workDir"`
		Config     map[string]string `json:"config"`
		Image      string            `json:"image"`
		Pack       string            `json:"pack"`
		PackConfig string            `json:"packConfig"`
	}{
		t.TempDir(), providerConfig, motoImage, rig.Plumbline(t),
		a.WriteFile("config.json", `{"auto-tag": {"tags": {"Owner": "payments", "Project": "${project}"}}, "required-tags": {"keys": ["Owner"]}}`),
	})
	a.check(err)
	reportFile := filepath.Join(t.TempDir(), "report.json")
	a.MustRun(rig.Path("tests", "node"), "node", "deploy.js", string(request), reportFile)

	text, err := os.ReadFile(reportFile)
	a.check(err)
	report := rig.Decode[struct {
		VpcID, GroupName string
		Findings         []string
		SecondUp         map[string]int
	}](t, json.RawMessage(text))

	want := tags{"Owner": "payments", "Project": "storefront"}
	wantTags(t, "the VPC", a.ec2Tags(report.VpcID), want)
	wantTags(t, "the VPC", a.ec2Tags(report.VpcID), tags{"Name": "storefront"})
	own, instances := a.group(report.GroupName)
	wantTags(t, "the Group", own, want)
	for _, instance := range instances {
		wantTags(t, "an instance", instance, want)
	}
	if len(report.Findings) > 0 {
		t.Errorf("want no finding, got %q", report.Findings)
	}
	if len(report.SecondUp) != 1 || report.SecondUp["same"] == 0 {
		t.Errorf("the second up made the changes %v", report.SecondUp)
	}
}
