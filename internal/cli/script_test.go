package cli_test

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/cli"
	"github.com/plumbline-iac/plumbline/policies"
)

// TestMain lets scripts run two packs as programs: Plumbline's own, and one with none of its policies.
func TestMain(m *testing.M) {
	program := func(pack check.Pack) func() {
		return func() { os.Exit(cli.Main(pack, os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
	}
	testscript.Main(m, map[string]func(){
		"plumbline": program(check.Pack{Name: "plumbline", Version: "1.0.0", Policies: policies.All()}),
		"acme":      program(acme),
	})
}

// TestScripts runs testdata/script. With -update, a `cmp` that fails rewrites the script's own copy of the output.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exitsWith},
	})
}

// exitsWith is `exits STATUS PROGRAM ARG...`. Unlike `! exec`, it tells a finding from a failure to run.
func exitsWith(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARG...")
	}
	var status int
	err := ts.Exec(args[1], args[2:]...)
	if exit, exited := errors.AsType[*exec.ExitError](err); exited {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("got status %d, want %s", status, args[0])
	}
}
