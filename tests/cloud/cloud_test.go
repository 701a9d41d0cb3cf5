// Package cloud_test rolls the pack out through the real CLI, against the stand-in for Pulumi Cloud.
package cloud_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/policies"
	"github.com/plumbline-iac/plumbline/tests/rig"
	"github.com/plumbline-iac/plumbline/tests/standin/cloud"
)

const (
	packName = cloud.Organization + "/plumbline"
	config   = `{
		"auto-tag": {"tags": {"Stack": "${organization}/${project}/${stack}"}},
		"required-tags": {"enforcementLevel": "mandatory", "keys": ["Owner", "Stack"]}
	}`
	// Every runner in an organisation downloads the archive.
	maxArchiveBytes = 2 << 20
)

// login gives each actor a PULUMI_HOME of its own, as on separate machines.
func login(t *testing.T, service *cloud.Service) *rig.Env {
	t.Helper()
	env := rig.New(t)
	env.Setenv("PULUMI_BACKEND_URL", service.URL)
	env.Setenv("PULUMI_ACCESS_TOKEN", cloud.Token)
	return env
}

func TestPublishEnableAndEnforce(t *testing.T) {
	service := cloud.Start()
	defer service.Close()
	admin, cli := login(t, service), rig.Pulumi(t)

	admin.MustRun(rig.Path(), cli, "policy", "publish", cloud.Organization)
	pack := service.Pack()
	checkPublished(t, pack)

	configFile := admin.WriteFile("config.json", config)
	admin.MustRun(admin.Home, cli, "policy", "validate-config", packName, pack.VersionTag, "--config", configFile)
	wrongType := admin.WriteFile("config.json", `{"required-tags": {"keys": "Owner"}}`)
	if out := admin.Pulumi(admin.Home, "policy", "validate-config", packName, pack.VersionTag, "--config", wrongType); out.Code == 0 ||
		!strings.Contains(out.Stderr, "Expected: array") {
		t.Errorf("validate-config did not refuse a string for a list:\n%s", out)
	}
	admin.MustRun(admin.Home, cli, "policy", "enable", packName, pack.VersionTag, "--config", configFile)

	// From here on, no command names the pack.
	stack := login(t, service).Project("examples/group-tags")
	stack.Preview().MustBeBlockedBy("tag-shape")
	stack.SetConfig("autoTags", "true")
	stack.Up().MustBeClean()
	added := rig.GroupTag{Key: "Stack", Value: "acme/group-tags/dev", PropagateAtLaunch: true}
	if tags := groupTags(t, stack); !slices.Contains(tags, added) {
		t.Errorf("got the Group's tags %v, want the remediation's %v among them", tags, added)
	}
	stack.Preview().MustBeClean().MustChangeNothing()
	if got := service.Pack().Downloads; got != 1 {
		t.Errorf("the runner downloaded the pack %d times, want once", got)
	}

	// Pulumi's form of a schema cannot forbid a key, so a misspelt one is caught only by the pack, as the docs warn.
	misspelt := admin.WriteFile("config.json", `{"required-tags": {"kyes": ["Owner"]}}`)
	for _, command := range []string{"validate-config", "enable"} {
		admin.MustRun(admin.Home, cli, "policy", command, packName, pack.VersionTag, "--config", misspelt)
	}
	if result := stack.Preview(); result.Err == nil || !strings.Contains(result.Text, "kyes") {
		t.Errorf("the preview did not name the misspelt key:\n%s", result.Text)
	}
	if out := admin.Plumbline(admin.Home, "audit", "--config", misspelt, stack.ExportFile()); out.Code != 2 || !strings.Contains(out.Stderr, "kyes") {
		t.Errorf("audit did not name the misspelt key:\n%s", out)
	}

	admin.MustRun(admin.Home, cli, "policy", "disable", packName, "--version", pack.VersionTag)
	stack.Up().MustSucceed()
	if tags := groupTags(t, stack); slices.Contains(tags, added) {
		t.Errorf("the docs warn that dropping the pack drops its tags, but the Group still has %v", tags)
	}
}

func groupTags(t *testing.T, stack *rig.Stack) []rig.GroupTag {
	t.Helper()
	return rig.Decode[[]rig.GroupTag](t, stack.Export().OfType("aws:autoscaling/group:Group")[0].Inputs["tags"])
}

func checkPublished(t *testing.T, pack cloud.Pack) {
	t.Helper()
	if !pack.Complete || pack.Runtime != "go" || pack.VersionTag == "" {
		t.Fatalf("published with complete=%t, runtime %q and version %q", pack.Complete, pack.Runtime, pack.VersionTag)
	}
	if got, want := len(pack.Policies), len(policies.All()); got != want {
		t.Errorf("published %d policies, want %d", got, want)
	}
	for _, policy := range pack.Policies {
		if policy.Description == "" || policy.Severity == "" || policy.RemediationSteps == "" || policy.ConfigSchema == nil {
			t.Errorf("the console would show an incomplete page for %+v", policy)
		}
	}
	t.Logf("the archive has %d bytes", len(pack.Archive))
	if len(pack.Archive) > maxArchiveBytes {
		t.Errorf("the archive has %d bytes, over %d", len(pack.Archive), maxArchiveBytes)
	}
	for _, name := range archiveFiles(t, pack.Archive) {
		for _, folder := range []string{"/.git/", "/.tools/", "/bin/", "/dist/", "/node_modules/"} {
			if strings.Contains(name, folder) {
				t.Fatalf("the archive holds %s", name)
			}
		}
	}
}

func archiveFiles(t *testing.T, archive []byte) []string {
	t.Helper()
	unzipped, err := gzip.NewReader(bytes.NewReader(archive))
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return names
		}
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, header.Name)
	}
}
