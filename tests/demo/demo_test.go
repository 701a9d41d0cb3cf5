package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/blang/semver"
)

func TestScenes(t *testing.T) {
	wants := [][]string{
		{`BLOCKED by tag-shape, at the Group "web"`, `propagateAtLaunch`, `RegisterAutoTags`},
		{`DEPLOYED`, `{key: Env, value: dev, propagateAtLaunch: true}\s+{key: Owner, value: payments, propagateAtLaunch: true}`},
		{`BLOCKED by unresolved-output, at the LaunchTemplate "nodes"`, `userData.* line \d+`, `Sprintf|Apply|userdata`},
		{`DEPLOYED on the first up`, `apiServerEndpoint: "?https://\w+\.gr7\.`, `certificateAuthority: "?LS0tLS1CRUdJTi`, `cidr: "?172\.20\.0\.0/16`},
	}
	for i, s := range scenes {
		t.Run(filepath.Base(s.example)+" "+s.command, func(t *testing.T) {
			t.Parallel()
			var out strings.Builder
			s.play(t, &out, i+1)
			_, outcome, _ := strings.Cut(out.String(), "--policy-pack")
			for _, want := range wants[i] {
				if !regexp.MustCompile(want).MatchString(outcome) {
					t.Errorf("no match for %q in:\n%s", want, &out)
				}
			}
		})
	}
}

func TestUsersOwnPulumiIsUsedIfNewEnough(t *testing.T) {
	for version, wantErr := range map[string]string{
		"v3.100.0": "",
		"v3.277.0": "",
		"v3.99.1":  "your pulumi is v3.99.1 and the demo needs v3.100.0",
		"unknown":  "gives no version number",
		"":         "there is no pulumi on PATH",
	} {
		t.Run(version, func(t *testing.T) {
			cli := filepath.Join(t.TempDir(), "pulumi")
			t.Setenv("PATH", filepath.Dir(cli))
			if version != "" {
				if err := os.WriteFile(cli, []byte("#!/bin/sh\necho "+version+"\n"), 0o700); err != nil {
					t.Fatal(err)
				}
			}
			path, err := installedPulumi(t.Context(), semver.MustParse("3.100.0"))
			if wantErr == "" && path != cli || wantErr != "" && (err == nil || !strings.Contains(err.Error(), wantErr)) {
				t.Errorf("got %q, %v; want the error %q", path, err, wantErr)
			}
		})
	}
}
