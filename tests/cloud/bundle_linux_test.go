package cloud_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/tests/rig"
)

// processes lists those that run in env, and whose command line matches.
func processes(env *rig.Env, command *regexp.Regexp) []int {
	var found []int
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		// A process that has ended gives nothing.
		if line, _ := os.ReadFile(folder + "/cmdline"); !command.Match(line) {
			continue
		}
		if variables, _ := os.ReadFile(folder + "/environ"); bytes.Contains(variables, []byte("PULUMI_HOME="+env.Home+"\x00")) {
			id, _ := strconv.Atoi(filepath.Base(folder))
			found = append(found, id)
		}
	}
	return found
}

func TestNoProcessOfABundleOutlivesTheEngine(t *testing.T) {
	launcherOrBinary := regexp.MustCompile(`run-policy-pack|/bundle/bin/|/program\x00|policy-pack\.exe`)
	engine := regexp.MustCompile("^" + regexp.QuoteMeta(rig.Pulumi(t)) + "\x00")
	for runtime := range runners {
		for ending, killed := range map[string]bool{"ends": false, "is killed": true} {
			t.Run(runtime+" when it "+ending, func(t *testing.T) {
				env := rig.New(t)
				pack := rig.PolicyPack{Path: env.Bundle(runtime)}
				var running []int
				result := env.Inline("shop", func(*pulumi.Context) error {
					running = processes(env, launcherOrBinary)
					if !killed {
						return nil
					}
					var err error
					for _, id := range processes(env, engine) {
						err = errors.Join(err, syscall.Kill(id, syscall.SIGKILL))
					}
					return err
				}).Preview(pack)
				if len(running) != 2 || (result.Err != nil) != killed {
					t.Fatalf("saw the processes %v, want a launcher and a binary; the preview ended with %v", running, result.Err)
				}
				for deadline := time.Now().Add(30 * time.Second); len(running) > 0; running = processes(env, launcherOrBinary) {
					if time.Now().After(deadline) {
						t.Fatalf("the processes %v still run", running)
					}
					time.Sleep(100 * time.Millisecond)
				}
			})
		}
	}
}
