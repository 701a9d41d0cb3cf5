package analyzer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

const (
	// maxReply is under the 4 MiB past which the proxy of Pulumi's Node host fails a call.
	maxReply = 4_000_000
	// noticeRoom is kept for the last finding.
	noticeRoom = 16 << 10
)

type diagnostics = []*pulumirpc.AnalyzeDiagnostic

func blocks(d *pulumirpc.AnalyzeDiagnostic) bool {
	return d.GetEnforcementLevel() == pulumirpc.EnforcementLevel_MANDATORY
}

func wireSize(d *pulumirpc.AnalyzeDiagnostic) int { return 1 + protowire.SizeBytes(proto.Size(d)) }

func totalSize(all diagnostics) (size int) {
	for _, d := range all {
		size += wireSize(d)
	}
	return size
}

// abridge fits findings into room bytes. Advisory ones go first. Blocking ones then lose words, and only when even their
// URNs do not fit are some left to the last finding, which then blocks for them.
func abridge(all diagnostics, room int) diagnostics {
	room -= noticeRoom
	blocking := slices.DeleteFunc(slices.Clone(all), func(d *pulumirpc.AnalyzeDiagnostic) bool { return !blocks(d) })
	advisory := slices.DeleteFunc(slices.Clone(all), blocks)
	notice := &pulumirpc.AnalyzeDiagnostic{
		PolicyName: all[0].GetPolicyName(), PolicyPackName: all[0].GetPolicyPackName(), PolicyPackVersion: all[0].GetPolicyPackVersion(),
		EnforcementLevel: pulumirpc.EnforcementLevel_ADVISORY,
	}
	var clauses []string
	if totalSize(blocking) > room {
		blocking = shorten(blocking, room)
		clauses = append(clauses, "blocking findings are cut short")
	}
	kept, left := slices.Concat(blocking, advisory), diagnostics(nil)
	for i, d := range kept {
		if room -= wireSize(d); room < 0 {
			kept, left = kept[:i:i], kept[i:]
			break
		}
	}
	if len(left) > 0 {
		notice.PolicyName, notice.EnforcementLevel = left[0].GetPolicyName(), left[0].GetEnforcementLevel()
		clauses = append(clauses, "findings are left out: "+census(left))
	}
	notice.Message = "to keep this reply under 4 MB, " + strings.Join(clauses, ", and ") + "; the audit command lists them all"
	return append(kept, notice)
}

// shorten drops the policies' descriptions, which each finding repeats, and gives each message an equal share of the rest.
// Where that would leave no words, a policy's findings on one resource become one, which an exception still matches.
func shorten(blocking diagnostics, room int) diagnostics {
	const fewestWords, framing = 60, 8
	share := func() int {
		free := room
		for _, d := range blocking {
			free -= wireSize(d) - len(d.GetMessage()) + framing
		}
		return free / len(blocking)
	}
	for _, d := range blocking {
		d.Description = ""
	}
	if share() < fewestWords {
		first := map[[2]string]bool{}
		blocking = slices.DeleteFunc(blocking, func(d *pulumirpc.AnalyzeDiagnostic) bool {
			key := [2]string{d.GetPolicyName(), d.GetUrn()}
			repeated := first[key]
			first[key] = true
			return repeated
		})
	}
	length := max(share(), 0)
	for _, d := range blocking {
		if len(d.GetMessage()) > length {
			d.Message = strings.ToValidUTF8(d.GetMessage()[:length], "") + "..."
		}
	}
	return blocking
}

// census counts findings by level and policy.
func census(left diagnostics) string {
	counts := map[string]int{}
	for _, d := range left {
		counts[string(levelOf(d.GetEnforcementLevel()))+" of "+d.GetPolicyName()]++
	}
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		entries = append(entries, fmt.Sprintf("%d %s", counts[key], key))
	}
	return strings.Join(entries, ", ")
}
