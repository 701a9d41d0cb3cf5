package kubelet

import (
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

// amounts is a map from names to amounts, which the kubelet parses as text and reads only when it starts.
type amounts struct {
	flag, setting string
	names         []string
	syntax        syntax
	// percent is set where a percentage may stand for a quantity.
	percent bool
}

var (
	reservable = []string{"cpu", "memory", "ephemeral-storage", "pid"}
	signals    = []string{
		"memory.available", "allocatableMemory.available", "nodefs.available", "nodefs.inodesFree", "imagefs.available",
		"imagefs.inodesFree", "containerfs.available", "containerfs.inodesFree", "pid.available",
	}
	amountMaps = []amounts{
		{"kube-reserved", ".kubeReserved", reservable, quantity, false},
		{"system-reserved", ".systemReserved", reservable, quantity, false},
		{"eviction-hard", ".evictionHard", signals, quantity, true},
		{"eviction-soft", ".evictionSoft", signals, quantity, true},
		{"eviction-minimum-reclaim", ".evictionMinimumReclaim", signals, quantity, true},
		{"eviction-soft-grace-period", ".evictionSoftGracePeriod", signals, duration, false},
	}
)

// checkAmount judges an entry of a flag or a setting, if that is one of amountMaps. Its findings are likely: the kubelet
// gains names, and no test can start one to confirm them.
func checkAmount(owner string, name boot.Value, amount string) []check.Finding {
	at := slices.IndexFunc(amountMaps, func(m amounts) bool { return "--"+m.flag == owner || m.setting == owner })
	if at < 0 || filledLater(name.Text+" "+amount) {
		return nil
	}
	rule, owner := amountMaps[at], strings.TrimPrefix(owner, ".")
	if !slices.Contains(rule.names, name.Text) {
		return []check.Finding{name.Rule("kubelet-amount", owner+" "+name.Text).Likely(owner+" has the unknown name "+name.Quoted(), Exits, suggest.Hint(name.Text, rule.names))}
	}
	share, isPercent := strings.CutSuffix(amount, "%")
	if _, err := strconv.ParseFloat(share, 32); rule.syntax.takes(amount) || rule.percent && isPercent && err == nil {
		return nil
	}
	return []check.Finding{name.Rule("kubelet-amount", owner+" "+name.Text).Likely(owner+" cannot take "+name.Part.Document.Quote(amount)+" for "+name.Quoted(), Exits, "write "+string(rule.syntax))}
}
