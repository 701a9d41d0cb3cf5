package boot

import (
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/powershell"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
)

// PowerShell returns the part's PowerShell script, which is empty if it has none. Offsets are into Body.
func (p *Part) PowerShell() powershell.Script { return parsePowerShell(p) }

var parsePowerShell = PerPart(func(p *Part) powershell.Script {
	if p.Spoilt || p.Kind != PowerShell && p.Kind != WindowsTags {
		return powershell.Script{}
	}
	if p.Kind == PowerShell {
		return powershell.Parse(p.Body)
	}
	const open, end = "<powershell>", "</powershell>"
	folded := printable.LowerASCII(p.Body)
	// What is outside the tags becomes blank lines, which keeps the offsets.
	script := []byte(strings.Repeat("\n", len(folded)))
	for from := 0; ; {
		start := strings.Index(folded[from:], open)
		if start < 0 {
			return powershell.Parse(string(script))
		}
		start += from + len(open)
		inside, _, _ := strings.Cut(folded[start:], end)
		from = start + copy(script[start:], p.Body[start:start+len(inside)])
	}
})
