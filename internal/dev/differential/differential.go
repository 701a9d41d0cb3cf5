// Package differential compares Plumbline's verdicts with those of a consumer's real parser, on mutants of clean inputs.
package differential

import (
	"encoding/base64"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
)

// Mutants returns n distinct texts: the clean ones, and then each with one or two slips. pieces are what a slip may type.
func Mutants(seed uint64, clean, pieces []string, n int) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	mutants, seen := slices.Clone(clean), map[string]bool{}
	for _, text := range clean {
		seen[text] = true
	}
	for len(mutants) < n {
		text := clean[random.IntN(len(clean))]
		for range 1 + random.IntN(2) {
			text = slip(random, text, pieces[random.IntN(len(pieces))])
		}
		if !seen[text] {
			seen[text], mutants = true, append(mutants, text)
		}
	}
	return mutants
}

func slip(random *rand.Rand, text, piece string) string {
	if text == "" {
		return piece
	}
	runes, lines := []rune(text), slices.Collect(strings.Lines(text))
	at, line := random.IntN(len(runes)), random.IntN(len(lines))
	before, after := string(runes[:at]), string(runes[at+1:])
	switch random.IntN(10) {
	case 0, 1:
		return before + piece + string(runes[at:])
	case 2:
		return before + piece + after
	case 3:
		return before + after
	case 4, 5: // in place of a word
		const separators = " \n=,"
		return before[:strings.LastIndexAny(before, separators)+1] + piece + strings.TrimLeftFunc(string(runes[at:]), func(r rune) bool {
			return !strings.ContainsRune(separators, r)
		})
	case 6:
		lines = slices.Delete(lines, line, line+1)
	case 7:
		lines = slices.Insert(lines, random.IntN(len(lines)), lines[line])
	case 8:
		lines[line] = " " + lines[line]
	default:
		lines[line] = strings.TrimPrefix(lines[line], " ")
	}
	return strings.Join(lines, "")
}

// Ask gives an oracle the inputs, one a line in base64, and returns its line for each: empty if the consumer takes the
// input, and otherwise why it refuses.
func Ask(t testing.TB, oracle *exec.Cmd, inputs []string) []string {
	t.Helper()
	var lines strings.Builder
	for _, input := range inputs {
		lines.WriteString(base64.StdEncoding.EncodeToString([]byte(input)) + "\n")
	}
	oracle.Stdin, oracle.Stderr = strings.NewReader(lines.String()), os.Stderr
	output, err := oracle.Output()
	if err != nil {
		t.Fatalf("%s: %v", oracle, err)
	}
	refusals := strings.Split(strings.TrimSuffix(string(output), "\n"), "\n")
	if len(refusals) != len(inputs) {
		t.Fatalf("%s gave %d verdicts for %d inputs", oracle, len(refusals), len(inputs))
	}
	return refusals
}

// Compare fails a test if judge blocks an input that the consumer takes, or finds nothing in over 1% of those that it
// refuses. It logs the figures.
func Compare(t testing.TB, inputs, refusals []string, judge func(input string) []check.Finding) {
	t.Helper()
	const shown = 20
	var refused, missed, blocked, falselyBlocked int
	for i, input := range inputs {
		findings := judge(input)
		block := slices.IndexFunc(findings, func(f check.Finding) bool { return !f.Likely })
		if refusals[i] != "" {
			refused++
		}
		switch {
		case refusals[i] == "" && block >= 0:
			if falselyBlocked++; falselyBlocked <= shown {
				t.Errorf("the consumer takes %q\nblocked: %s", input, findings[block].Message())
			}
		case refusals[i] != "" && len(findings) == 0:
			if missed++; missed <= shown {
				t.Logf("no finding on %q\nrefused: %s", input, refusals[i])
			}
		case block >= 0:
			blocked++
		}
	}
	t.Logf("%d inputs: %d taken, of which %d blocked; %d refused, of which %d found and %d blocked",
		len(inputs), len(inputs)-refused, falselyBlocked, refused, refused-missed, blocked)
	if min(refused, len(inputs)-refused) < len(inputs)/10 {
		t.Error("the consumer must take a tenth of the inputs and refuse a tenth, or the comparison says little")
	}
	if missed*100 > refused {
		t.Errorf("no finding on %d of the %d inputs that the consumer refuses", missed, refused)
	}
}
