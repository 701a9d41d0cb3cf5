package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/cli/manual"
	"github.com/plumbline-iac/plumbline/internal/cli/report"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

func (a *app) explainCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "explain [POLICY|TYPE]",
		Short: "Show a policy's page, or how a resource type is tagged",
		Long:  "Show a policy's page, or how a resource type is tagged. With no argument, list the policies.",
		Example: fmt.Sprintf(`  %[1]s explain required-tags
  %[1]s explain aws:autoscaling/group:Group
  %[1]s explain aws.ec2.LaunchTemplate`, a.pack.Name),
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: a.completeTopic,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 0 {
				return report.Policies(a.stdout, a.pack.Policies)
			}
			return a.explain(strings.TrimSpace(args[0]))
		},
	}
}

func (a *app) explain(topic string) error {
	names := harness.Names(a.pack.Policies)
	if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, topic) }); at >= 0 {
		_, err := io.WriteString(a.stdout, manual.Page(a.pack.Policies[at]))
		return err
	}
	types := typesNamed(topic)
	switch {
	case len(types) == 1:
		return report.Type(a.stdout, types[0])
	case len(types) > 1:
		return fmt.Errorf("%q could be any of %s", topic, strings.Join(types, ", "))
	case !strings.ContainsAny(topic, ":./"):
		return fmt.Errorf("no policy or type is named %q; %s", topic, suggest.Hint(topic, names))
	}
	byShortName := map[string]string{}
	var shortNames []string
	for _, token := range catalogue.Types() {
		byShortName[shortName(token)] = token
		shortNames = append(shortNames, shortName(token))
	}
	if closest, found := suggest.Closest(shortName(topic), shortNames); found {
		return fmt.Errorf("unknown type %q; did you mean %q?", topic, byShortName[closest])
	}
	return fmt.Errorf("unknown type %q; auto-tagging leaves alone what is not a known type of pulumi-aws or aws-native", topic)
}

// typesNamed finds types by their token, or by their name as a program or the Pulumi CLI spells it.
func typesNamed(topic string) []string {
	if _, known := catalogue.Lookup(topic, ""); known {
		return []string{topic}
	}
	wanted := shortName(topic)
	var found []string
	for _, token := range catalogue.Types() {
		if name := shortName(token); name == wanted || strings.HasSuffix(name, ":"+wanted) {
			found = append(found, token)
		}
	}
	return found
}

// shortName turns "aws:ec2/vpc:Vpc", "aws:ec2:Vpc" and "aws.ec2.Vpc" into "aws:ec2:vpc".
func shortName(token string) string {
	parts := strings.FieldsFunc(strings.ToLower(token), func(r rune) bool { return r == ':' || r == '.' })
	for i, part := range parts {
		part, _, _ = strings.Cut(part, "/")
		parts[i] = strings.ReplaceAll(part, "_", "-")
	}
	return strings.Join(parts, ":")
}

func (a *app) completeTopic(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var topics []string
	if len(args) == 0 {
		topics = harness.Names(a.pack.Policies)
		// The thousands of types would bury the policies.
		if strings.HasPrefix(typed, "aws") {
			topics = append(topics, catalogue.Types()...)
		}
	}
	return slices.DeleteFunc(topics, func(topic string) bool { return !strings.HasPrefix(topic, typed) }), cobra.ShellCompDirectiveNoFileComp
}
