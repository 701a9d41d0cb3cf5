package cli

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/harness"
	"github.com/plumbline-iac/plumbline/internal/saved/packconfig"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
	"github.com/plumbline-iac/plumbline/internal/tags/orgpolicy"
	"github.com/plumbline-iac/plumbline/internal/tags/settings"
)

func (a *app) importTagPolicyCommand() *cobra.Command {
	var configPath string
	command := &cobra.Command{
		Use:   "import-tag-policy FILE ...",
		Short: "Put an AWS Organizations tag policy into a config file",
		Long: `Put an AWS Organizations tag policy into a config file, as the setting of org-tag-policy, in place of any that is there.

A file holds a policy in source or effective form, or the JSON that the AWS CLI prints for describe-effective-policy,
describe-policy or list-required-tags; - is standard input. Several files are merged as AWS merges them: give the
parent first. Without --config, the effective policy is printed.`,
		Example: fmt.Sprintf(`  aws organizations describe-effective-policy --policy-type TAG_POLICY --output json |
    %[1]s config import-tag-policy - --config policy.json
  %[1]s config import-tag-policy root.json unit.json --config policy.json`, a.pack.Name),
		Args: needsFiles("a tag policy"),
		RunE: func(_ *cobra.Command, paths []string) error { return a.importTagPolicy(paths, configPath) },
	}
	addConfigFlag(command, &configPath)
	return command
}

func (a *app) importTagPolicy(paths []string, configPath string) error {
	documents := make([]orgpolicy.Document, len(paths))
	for i, path := range paths {
		var err error
		if documents[i], err = a.readTagPolicy(path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	policy := orgpolicy.Merge(documents...)
	for _, warning := range policy.Warnings {
		a.say("warning", warning)
	}
	if policy.Len() == 0 {
		a.say("warning", "the policy has no rules, so "+settings.OrgTagPolicy+" will check nothing")
	}
	effective, err := json.MarshalIndent(policy, "", "  ")
	if err != nil {
		return err
	}
	if configPath == "" {
		_, err = fmt.Fprintf(a.stdout, "%s\n", effective)
		return err
	}
	if _, err := packconfig.Update(configPath, func(file *packconfig.File) ([]byte, error) { return a.withTagPolicy(file, effective) }); err != nil {
		return inConfig(configPath, err)
	}
	_, err = fmt.Fprintf(a.stdout, "%s now holds the tag policy. Keys with rules: %d.\n", printable.Line(configPath), policy.Len())
	return err
}

// withTagPolicy never gives a config that would stop every deployment, as an auto-tag that the policy refuses does.
func (a *app) withTagPolicy(file *packconfig.File, policy []byte) ([]byte, error) {
	text, err := file.WithSetting(settings.OrgTagPolicy, "policy", policy)
	if err != nil {
		return nil, err
	}
	updated, err := packconfig.Parse(text)
	if err == nil {
		_, err = harness.NewRunner(a.pack.Policies, updated.Policies)
	}
	if err != nil {
		return nil, fmt.Errorf("it was left as it is, since it would not be valid: %w", err)
	}
	return text, nil
}

func (a *app) readTagPolicy(path string) (orgpolicy.Document, error) {
	input, err := state.Open(path, a.stdin)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Close() }()
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(input, unicode.BOMOverride(transform.Nop)), orgpolicy.MaxSize+1))
	if err != nil {
		return nil, err
	}
	return orgpolicy.Parse(data)
}
