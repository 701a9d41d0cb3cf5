package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/cli/report"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/audit"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

type checkFlags struct {
	family   family
	merged   bool
	config   string
	encoding encoding
	output   report.Options
}

func (a *app) checkCommand() *cobra.Command {
	flags := checkFlags{encoding: detect, output: report.Options{Format: report.Text}}
	command := &cobra.Command{
		Use:   "check [flags] FILE|- ...",
		Short: "Check a user-data file",
		Long: `Check a user-data file, raw or base64, gzipped or not. Lines and columns are those of the decoded text.
With neither --family nor --merged, only what holds for any reader is reported.

--family al2023, al2, bottlerocket and windows are EKS nodes. For Karpenter and Lightsail, which take plain text,
the file is read as it is unless --encoding says otherwise.

--config gives the policies their levels and settings. Its excludes, baselines and exceptions name resources, so
they do not apply to a file.`,
		Example: fmt.Sprintf(`  %[1]s check cloud-config.yaml
  %[1]s check --family al2023 nodes.mime
  %[1]s check --family al2023 --merged extra.mime
  %[1]s check --family karpenter-al2023 --config policy.json setup.sh`, a.pack.Name),
		Args: needsFiles("a user-data file"),
		RunE: func(_ *cobra.Command, args []string) error { return a.check(flags, args) },
	}
	addChoice(command, &flags.family, "family", "the `reader` of the file: "+strings.Trim(fmt.Sprint(familyNames()), "[]"), familyNames()...)
	addConfigFlag(command, &flags.config)
	command.Flags().BoolVar(&flags.merged, "merged", false, "EKS adds its own bootstrap: a managed node group whose template has no imageId")
	addChoice(command, &flags.encoding, "encoding", "how the file is saved", detect, raw, base64Text)
	addChoice(command, &flags.output.Format, "format", "form of the report", report.Text, report.JSON, report.SARIF, report.Markdown)
	return command
}

func (a *app) check(flags checkFlags, paths []string) error {
	reader, err := readerOf(flags.family, flags.merged)
	if err != nil {
		return err
	}
	runner, err := a.fileRunner(flags.config)
	if err != nil {
		return err
	}
	if flags.encoding == detect && (reader.Merger == boot.Karpenter || reader.Merger == boot.Lightsail) {
		flags.encoding = raw
	}
	result := &audit.Report{Pack: a.pack}
	for _, path := range paths {
		data, err := a.readUserData(path, flags.encoding)
		if err != nil {
			result.Failed = append(result.Failed, state.Failure{File: path, Err: err})
			continue
		}
		template := boot.Carrying(string(data), false, reader)
		found := runner.Resource(check.Deployment{}, template)
		found.Add(runner.Stack(check.Deployment{}, []*check.Resource{template}))
		result.Stacks = append(result.Stacks, ofFile(path, found))
	}
	flags.output.Colour = a.colour()
	err = report.Check(a.stdout, result, flags.output)
	a.finish(result.Unread, result.Counts().Mandatory > 0)
	return err
}

// fileRunner configures the policies that judge user data, and turns the others off.
func (a *app) fileRunner(path string) (*harness.Runner, error) {
	file, err := a.loadConfig(path)
	if err != nil {
		return nil, err
	}
	if _, err := harness.NewRunner(a.pack.Policies, file.Policies); err != nil {
		return nil, inConfig(path, err)
	}
	config := map[string]harness.PolicyConfig{}
	for name, policy := range file.Policies {
		policy.Settings = maps.Clone(policy.Settings)
		delete(policy.Settings, "exclude")
		delete(policy.Settings, harness.BaselineKey)
		config[name] = policy
	}
	for _, policy := range a.pack.Policies {
		if !harness.ChecksUserData(policy) {
			config[policy.Name] = harness.PolicyConfig{Level: check.Disabled, Settings: config[policy.Name].Settings}
		}
	}
	return harness.NewRunner(a.pack.Policies, config)
}

// ofFile drops the URN and paths of the template that carried the file, and puts the findings in the file's order.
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
