package harness

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// Baseline is the setting that holds a policy's old faults: for each URN, what Faults gives for its findings. A fault
// that is there twice is listed twice.
type Baseline map[string][]string

// ParseBaseline reads a policy's `baseline` setting, which may be absent.
func ParseBaseline(setting []byte) (Baseline, error) {
	baseline := Baseline{}
	if setting != nil && (json.Unmarshal(setting, &baseline) != nil || baseline == nil) {
		return nil, errors.New(`baseline: it must look like {"urn:pulumi:...": ["tags: missing-key Owner"]}; let audit --write-baseline fill it`)
	}
	return baseline, nil
}

// maxKeyLength is that of the longest tag key.
const maxKeyLength = 128

var (
	listIndex  = regexp.MustCompile(`\[\d+\]`)
	lineNumber = regexp.MustCompile(`(?i)\b(line|column|part) \d+`)
)

// Faults identifies what a finding reports, within its policy and resource: "place: rule key", once for each key. A
// list's indexes are left out of the place, since they shift. Users' configs store these, so the form is fixed.
func Faults(finding check.Finding) []string {
	place := finding.Path
	if strings.Contains(place, "[") {
		place = listIndex.ReplaceAllLiteralString(place, "[]")
	}
	if place != "" {
		place += ": "
	}
	switch {
	case finding.Rule == PanicRule:
		return nil
	case finding.Rule == "" && finding.Key == "":
		return []string{place + digest(lineNumber.ReplaceAllString(strings.TrimSuffix(finding.Fault, leftOut), "$1"))}
	}
	faults := strings.Split(finding.Key, "\n")
	for i, key := range faults {
		if utf8.RuneCountInString(key) > maxKeyLength {
			key = digest(key)
		}
		if finding.Rule != "" && key != "" {
			key = " " + key
		}
		faults[i] = strings.ToValidUTF8(place+finding.Rule+key, "?")
	}
	return faults
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("#%x", sum[:6])
}

// ledger spends a baseline's entries, so that one covers a single fault.
type ledger struct {
	baseline Baseline
	left     map[string][]string
}

// settle marks a finding that is wholly old, and says what is new in one that is partly so.
func (l *ledger) settle(finding *check.Finding) {
	left, started := l.left[finding.URN]
	if !started {
		left = slices.Clone(l.baseline[finding.URN])
	}
	if len(left) == 0 {
		return
	}
	faults, keys := Faults(*finding), strings.Split(finding.Key, "\n")
	var fresh []string
	for i, fault := range faults {
		if at := slices.Index(left, fault); at >= 0 {
			left = slices.Delete(left, at, at+1)
		} else {
			fresh = append(fresh, keys[i])
		}
	}
	if l.left == nil {
		l.left = map[string][]string{}
	}
	l.left[finding.URN] = left
	switch {
	case len(fresh) == len(faults):
	case len(fresh) == 0:
		finding.Baselined, finding.Level = true, check.Advisory
	default:
		finding.Fault += " (not in the baseline: " + prop.QuoteAll(fresh) + ")"
	}
}
