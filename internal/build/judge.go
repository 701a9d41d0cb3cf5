package build

import (
	"regexp"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/rules/bootrules"
)

// runcmdOrder is the one rule that is not a policy's, since only a builder knows what order the caller meant.
const runcmdOrder = "runcmd-order"

// decidedByPart names the policies whose findings stand whatever is added to the user data.
var decidedByPart = []string{"unresolved-output", "user-data-secrets", "user-data-size", "user-data-syntax"}

// nodeReader is the reader of an EKS node's user data. Without a cluster, EKS or Karpenter adds the bootstrap.
func (j *job) nodeReader(family boot.Family, c *Cluster) boot.Reader {
	switch {
	case c != nil:
		return boot.Reader{Family: family, Merger: boot.Nobody}
	case j.Karpenter:
		return boot.Reader{Family: family, Merger: boot.Karpenter}
	}
	return boot.Reader{Family: family, Merger: boot.EKS}
}

func (j *job) checkOptions(r boot.Reader) {
	rules := []string{runcmdOrder}
	for _, policy := range bootrules.All() {
		rules = append(rules, policy.Name)
	}
	for i, name := range j.Waive {
		if policy, _, _ := strings.Cut(name, "/"); !slices.Contains(rules, policy) {
			j.refuse(argument("Waive[%d]", i), "no rule is named %s; %s", prop.Quote(name, false), suggest.Hint(name, rules))
		}
	}
	switch at := argument("Gzip"); {
	case !j.Gzip:
	case j.Karpenter:
		j.refuse(at, "Karpenter takes only plain text; fetch large files at boot")
	case r.Family == boot.Windows:
		j.refuse(at, "Windows does not undo gzip; fetch large files at boot")
	case r.Merged():
		j.refuse(at, "EKS cannot merge gzip; fetch large files at boot, or give the launch template an image id and set Cluster")
	}
}

// judge runs the pack's policies on the data. Certain findings are faults, and likely ones warnings.
func (j *job) judge(d document, data []byte, r boot.Reader) {
	for _, finding := range bootrules.Judge(string(data), j.Secret, r).Findings {
		from := d.trace(finding.Line, finding.Fault)
		// To the pack, one part may be meant to override another. Of the arguments of one call, none is.
		dropsArgument := finding.Rule == "replaced-key" || finding.Rule == "taints-replaced" && j.tainted && from.Argument != "Taints"
		if j.Unknown && !from.settled && !dropsArgument && !slices.Contains(decidedByPart, finding.Policy) {
			continue
		}
		finding.Fault = partNumber.ReplaceAllString(finding.Fault, "an earlier part")
		fault := faultOf(from.Place, finding)
		fault.Rule = strings.TrimSuffix(finding.Policy+"/"+finding.Rule, "/")
		if from.Line > 0 && !j.Secret {
			fault.Excerpt = finding.Excerpt
		}
		// A host has no other way to get the key that its clients already trust.
		meant := from.hostKey && finding.Policy == "user-data-secrets" && strings.Contains(finding.Fault, "private key")
		j.report(fault, finding.Likely && !dropsArgument && finding.Rule != "gzip-not-undone" || meant)
	}
}

// partNumber counts the parts of the document, which are not those of the arguments.
var partNumber = regexp.MustCompile(`^part \d+`)

func faultOf(at Place, finding check.Finding) Fault {
	return Fault{Place: at, Message: check.Finding{Fault: finding.Fault, Effect: finding.Effect, Fix: finding.Fix}.Message()}
}
