// Command demo shows Plumbline's main job on the real Pulumi engine, with no
// AWS account and no login. Run it with `make demo`.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/blang/semver"
	"github.com/pulumi/pulumi/sdk/v3"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

func main() {
	rig.Main(func(t rig.T) {
		if err := choosePulumi(t.Context()); err != nil {
			t.Fatalf("preparing the Pulumi CLI: %v", err)
		}
		fmt.Println("The engine and the programs are real. AWS is an offline stand-in, and state goes to a temporary folder.")
		for i, s := range scenes {
			s.play(t, os.Stdout, i+1)
		}
		fmt.Println("\nTo check a stack of your own: make build, then pulumi preview --policy-pack", rig.Path("bin", "plumbline"))
	})
}

// choosePulumi points the rig at the user's CLI if it is new enough, and otherwise builds one.
func choosePulumi(ctx context.Context) error {
	path, err := installedPulumi(ctx, sdk.Version)
	if err == nil {
		fmt.Printf("Using your %s.\n", path)
		return os.Setenv("RIG_PULUMI", path)
	}
	fmt.Printf("Using bin/pulumi, since %v.\n", err)
	build := exec.CommandContext(ctx, "make", "--no-print-directory", "-C", rig.Path(), "tools")
	build.Stdout, build.Stderr = os.Stdout, os.Stderr
	return build.Run()
}

// installedPulumi finds a CLI on PATH that is no older than the one that the tests use.
func installedPulumi(ctx context.Context, oldest semver.Version) (string, error) {
	path, err := exec.LookPath("pulumi")
	if err != nil {
		return "", errors.New("there is no pulumi on PATH")
	}
	home, err := os.MkdirTemp("", "plumbline-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(home)
	cmd := exec.CommandContext(ctx, path, "version")
	cmd.Env = append(os.Environ(), "PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_HOME="+home)
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("`%s version` failed: %w", path, err)
	}
	version, err := semver.ParseTolerant(string(out))
	if err != nil {
		return "", fmt.Errorf("%s gives no version number: %w", path, err)
	}
	if version.LT(oldest) {
		return "", fmt.Errorf("your pulumi is v%s and the demo needs v%s", version, oldest)
	}
	return path, nil
}
