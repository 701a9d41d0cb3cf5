//go:build parsers

package policies_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/dev/differential"
	"github.com/plumbline-iac/plumbline/internal/rules/bootrules"
)

// Both oracles only parse. Neither runs anything of its input.

func cleanScripts(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no script matches %s: %v", pattern, err)
	}
	scripts := make([]string, len(paths))
	for i, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		scripts[i] = string(text)
	}
	return scripts
}

// scriptJudge returns a judge of scripts in their frame, and fails if it finds anything in a clean one.
func scriptJudge(t *testing.T, clean []string, before, after string) func(string) []check.Finding {
	t.Helper()
	judge := func(script string) []check.Finding {
		// A slot explains the syntax error on its line, and is a fault whether or not the script parses.
		return slices.DeleteFunc(bootrules.Judge(before+script+after, false, boot.Reader{}).Findings, func(f check.Finding) bool {
			return f.Policy != "user-data-syntax" && f.Policy != "user-data-placeholder"
		})
	}
	for _, script := range clean {
		for _, finding := range judge(script) {
			t.Errorf("in a clean script: %s", finding.Message())
		}
	}
	return judge
}

func TestScriptsAgreeWithBash(t *testing.T) {
	clean := cleanScripts(t, "testdata/scripts/*.bash")
	inputs := differential.Mutants(1, clean, []string{
		`"`, "'", "`", "(", ")", "{", "}", "[", "]", "[[ ", " ]]", "((", "))", "$(", "${", ";", ";;", "&", "&&", "|", "<", ">", "<<", `\`, "#", "\n", " ", "!",
		"if", "then", "else", "fi", "do", "done", "esac", "in", "=", "$", "*", "@",
	}, 5000)
	// A warning is for a here-document that runs to the end, and so swallows what follows it.
	const oracle = `while IFS= read -r line; do
		complaint=$(base64 -d <<<"$line" | bash -n 2>&1)
		echo "${complaint%%$'\n'*}"
	done`
	differential.Compare(t, inputs, differential.Ask(t, exec.CommandContext(t.Context(), "bash", "-c", oracle), inputs), scriptJudge(t, clean, "#!/bin/bash\n", ""))
}

func TestScriptsAgreeWithPowerShell(t *testing.T) {
	clean := cleanScripts(t, "testdata/scripts/*.powershell")
	inputs := differential.Mutants(2, clean, []string{
		`"`, "'", "`", "(", ")", "{", "}", "[", "]", "$(", "@(", "@{", `@"`, ";", "|", "<", ">", "<#", "#", "\n", " ", ",", ".", ":", "=", "$", "-", "+",
		"if", "else", "catch", "in", "-eq", "$x", "1",
	}, 5000)
	const oracle = `while ($null -ne ($line = [Console]::In.ReadLine())) {
		$errors = $null
		$text = [Text.Encoding]::UTF8.GetString([Convert]::FromBase64String($line))
		$null = [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors)
		[Console]::Out.WriteLine($(if ($errors) { "$($errors[0].ErrorId) on line $($errors[0].Extent.StartLineNumber)" } else { '' }))
	}`
	pwsh := exec.CommandContext(t.Context(), "pwsh", "-NoProfile", "-NonInteractive", "-Command", oracle)
	pwsh.Env = append(os.Environ(), "HOME="+t.TempDir(), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1")
	refusals, judge := differential.Ask(t, pwsh, inputs), scriptJudge(t, clean, "<powershell>\n", "\n</powershell>\n")
	differential.Compare(t, inputs, refusals, judge)

	// Every finding here is advisory, so the comparison alone would pass a parser that refused everything.
	taken, doubted := 0, 0
	for i, input := range inputs {
		if refusals[i] != "" {
			continue
		}
		taken++
		// A stray else parses, as a command that does not exist.
		if findings := judge(input); len(findings) > 0 && !strings.Contains(findings[0].Fault, "follows no if") {
			doubted++
		}
	}
	if t.Logf("%d of the %d inputs that PowerShell takes have a finding", doubted, taken); doubted*50 > taken {
		t.Error("that is over 2%")
	}
}
