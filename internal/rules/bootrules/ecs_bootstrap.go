package bootrules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/powershell"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/ecs"
	"github.com/plumbline-iac/plumbline/internal/groups"
)

var ecsBootstrap = check.Policy{
	Name:        "ecs-bootstrap",
	Description: "An ECS container instance's user data must let its agent start and join the right cluster.",
	Details: "In any user data, it reports:\n\n" +
		"- a start of the `ecs` unit without `--no-block`. The unit waits for user data to end, so neither ever does\n" +
		"- a value in `/etc/ecs/ecs.config` that is not the JSON that the agent wants once the shell has had it: an unquoted `echo` drops the quotes\n" +
		"- `export` or quotes in that file, which the agent does not understand, and a second `>` that empties it\n\n" +
		"Where a capacity provider shows that a group is for ECS, it also reports user data that names no cluster, for Linux, Bottlerocket or Windows, " +
		"and a name in `ecs.config` that is not that of the provider's cluster. An AMI may hold the name itself, so those findings are likely.\n\n" +
		"It follows `echo`, here-documents, `tee` and `write_files`. Where something else may write the name, that is unchecked.\n\n" +
		"It starts as advisory. Raise it to mandatory once an audit shows no certain finding: only a hanging start and JSON that stops the agent will then block.\n\n" +
		"Needs the whole stack: the cluster's name.",
	RemediationSteps: "Mend the line that the finding names. `plumbline check --family ecs FILE` runs the same checks on a file.",
	ChecksUserData:   true,
	Severity:         check.High,
	Level:            check.Advisory,
	Checks:           check.Checks{Resource: checkECSAgent, Stack: checkECSCapacity},
}

// checkECSAgent says nothing of user data that it cannot read, since most of that is not for ECS.
func checkECSAgent(pass *check.Pass, resource *check.Resource) {
	for _, data := range userDataOf(resource) {
		agent := ecs.Read(data.Document)
		if agent != nil {
			reportAll(pass, agent.Findings)
		}
		// Batch names the cluster itself.
		if data.Reader.ECS && data.Reader.Merger != boot.Batch {
			checkNamesCluster(pass, data, agent)
		}
	}
}

func checkECSCapacity(pass *check.Pass, stack *check.Stack) {
	judged := map[*groups.Template]bool{}
	for _, capacity := range groups.ECSCapacity(stack) {
		cluster := path.Base(capacity.Cluster.Str())
		for _, use := range capacity.Group.Uses {
			if reason := use.Unusable(); reason != "" {
				pass.Unchecked(capacity.Group.Resource, use.Node.Path(), reason)
				continue
			}
			if judged[use.Template] || cluster == "default" || !use.Template.Declared {
				continue
			}
			judged[use.Template] = true
			documents := userDataOf(use.Template.Resource)
			if len(documents) == 0 {
				pass.Report(check.Finding{
					URN: use.Template.URN, Path: use.Template.Data.Get("userData").Path(), Rule: "ecs-no-cluster", Likely: true,
					Fault: "a capacity provider uses it, but it has no user data", Effect: ecs.JoinsDefault, Fix: ecsClusterFix(boot.FamilyOfImage(use.Template.Data.Get("imageId").Str())),
				})
			}
			for _, data := range documents {
				agent := ecs.Read(data.Document)
				checkNamesCluster(pass, data, agent)
				compareECSCluster(pass, agent, capacity.Cluster)
			}
		}
	}
}

func compareECSCluster(pass *check.Pass, agent *ecs.Agent, attached prop.Node) {
	// Either may be an ARN.
	if agent != nil && agent.Cluster != nil && attached.Set() && path.Base(agent.Cluster.Text) != path.Base(attached.Str()) {
		pass.Report(agent.Cluster.Rule("ecs-other-cluster").Likely(fmt.Sprintf("the cluster is %s here, but the capacity provider is attached to %s", agent.Cluster.Quoted(), attached.Quoted()),
			"that cluster's tasks will find no instance", "use the cluster's name output, which may have a suffix"))
	}
}

func ecsClusterFix(family boot.Family) string {
	switch family {
	case boot.Bottlerocket:
		return "set cluster under [settings.ecs]"
	case boot.Windows:
		return "call Initialize-ECSAgent -Cluster NAME inside <powershell>"
	}
	return "append ECS_CLUSTER=NAME to " + ecs.ConfigPath
}

func checkNamesCluster(pass *check.Pass, data userData, agent *ecs.Agent) {
	family := cmp.Or(data.Reader.Family, data.WrittenFor())
	var names, may bool
	switch {
	case !data.Readable():
		may = true
	case data.settings != nil:
		names, may = data.settings.Has("ecs", "cluster"), data.settings.Syntax != nil || data.settings.SelfConfiguring
	case family == boot.Bottlerocket:
	case family == boot.Windows:
		names = data.Mentions("ECS_CLUSTER") || slices.ContainsFunc(data.Parts, initializesAgent)
		may = data.Kind() == boot.WindowsYAML && data.Mentions("Initialize-ECSAgent") || data.Mentions("Invoke-Expression", "iex", ".ps1")
	default:
		// The agent also reads user data that is wholly JSON.
		names = data.Mentions("ECS_CLUSTER") && data.Mentions("ecs.config", "docker run") || data.Mentions("ECSAgentConfiguration") && data.Mentions(`"Cluster"`)
		may = agent != nil && agent.Opaque || data.Has(boot.Directive) || data.Has(boot.Unrecognised) || data.Mentions("| bash", "| sh", "|bash", "|sh", ".sh", "ansible", "cfn-init")
	}
	switch {
	case names:
	case may || slices.ContainsFunc(data.Parts, func(part *boot.Part) bool { return part.Spoilt }):
		pass.Unchecked(data.resource, data.Node.Path(), cmp.Or(data.Unknown, "whether it names an ECS cluster cannot be told from its text"))
	default:
		finding := data.Finding("the instance is for ECS, but its user data names no cluster", ecs.JoinsDefault, ecsClusterFix(family))
		finding.Rule, finding.Likely = "ecs-no-cluster", true
		pass.Report(finding)
	}
}

func initializesAgent(part *boot.Part) bool {
	return slices.ContainsFunc(part.PowerShell().Commands, func(command powershell.Command) bool {
		// The name may come first without -Cluster, or in a splatted table.
		return strings.EqualFold(command.Name.Text, "Initialize-ECSAgent") && len(command.Args) > 0 && (!command.Args[0].Parameter ||
			slices.ContainsFunc(command.Args, func(arg powershell.Word) bool {
				return arg.Parameter && strings.HasPrefix(strings.ToLower(arg.Text), "cl") || strings.HasPrefix(arg.Text, "@")
			}))
	})
}
