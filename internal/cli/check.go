package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/cli/report"
	"github.com/plumbline-iac/plumbline/internal/rules/probe"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

type checkFlags struct {
	target   probe.Target
	encoding encoding
	output   report.Options
}

func (a *app) checkCommand() *cobra.Command {
	flags := checkFlags{encoding: detect, output: report.Options{Format: report.Text}}
	command := &cobra.Command{
		Use:   "check [flags] FILE|- ...",
		Short: "Check a user-data file",
		Long: `Check a user-data file, raw or base64, gzipped or not. Lines and columns are those of the decoded text.
With neither --family nor --merged, only what holds for any reader is reported.`,
		Example: fmt.Sprintf(`  %[1]s check cloud-config.yaml
  %[1]s check --family al2023 nodes.mime
  %[1]s check --family al2023 --merged extra.mime`, a.pack.Name),
		Args: needsFiles("a user-data file"),
		RunE: func(_ *cobra.Command, args []string) error { return a.check(flags, args) },
	}
	addChoice(command, &flags.target.Family, "family", "AMI family of the EKS nodes that read it", probe.AL2023, probe.AL2, probe.Bottlerocket, probe.Windows)
	command.Flags().BoolVar(&flags.target.Merged, "merged", false, "EKS adds its own bootstrap: a managed node group whose template has no imageId")
	addChoice(command, &flags.encoding, "encoding", "how the file is saved", detect, raw, base64Text)
	addChoice(command, &flags.output.Format, "format", "form of the report", report.Text, report.JSON, report.SARIF, report.Markdown)
	return command
}

func (a *app) check(flags checkFlags, paths []string) error {
	result := &audit.Report{Pack: a.pack}
	for _, path := range paths {
		data, err := a.readUserData(path, flags.encoding)
		if err != nil {
			result.Failed = append(result.Failed, state.Failure{File: path, Err: err})
			continue
		}
		result.Stacks = append(result.Stacks, ofFile(path, probe.UserData(a.pack.Policies, data, false, flags.target)))
	}
	flags.output.Colour = a.colour()
	err := report.Check(a.stdout, result, flags.output)
	a.finish(result.Unread, result.Counts().Mandatory > 0)
	return err
}

// ofFile drops the URNs and paths of the stack that the probe made up, and puts the findings in the file's order.
func ofFile(path string, result check.Result) *audit.Stack {
	file := &audit.Stack{File: path}
	for _, finding := range result.Findings {
		finding.URN, finding.Path = "", ""
		file.Findings = append(file.Findings, audit.Finding{Finding: finding})
	}
	slices.SortStableFunc(file.Findings, func(a, b audit.Finding) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	for _, unchecked := range result.Unchecked {
		if unchecked.Path == "" || unchecked.Path == "userData" {
			file.Unchecked = append(file.Unchecked, check.Unchecked{Policy: unchecked.Policy, Reason: unchecked.Reason})
		}
	}
	return file
}
