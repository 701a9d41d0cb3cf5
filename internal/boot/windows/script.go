package windows

import (
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// CheckSyntax judges a part's tags and its PowerShell.
func CheckSyntax(part *boot.Part) []check.Finding {
	if part.Kind == boot.WindowsTags {
		if findings := checkTags(part); len(findings) > 0 {
			return findings
		}
	}
	err := part.PowerShell().Err
	if err == nil {
		return nil
	}
	at := part.AtOffset(err.Offset)
	if placeholder.OnLine(part, at.Line) {
		return nil
	}
	// The parser is not PowerShell's own, and is compared with a later release than the one that runs user data.
	return []check.Finding{at.Rule("powershell-syntax").Likely("the script does not parse: "+err.Text, "PowerShell will probably run none of it", "")}
}

func checkTags(part *boot.Part) []check.Finding {
	const effect = "Windows will not run the script"
	var findings []check.Finding
	folded := printable.LowerASCII(part.Body)
	for _, name := range []string{"powershell", "script"} {
		open, end := "<"+name+">", "</"+name+">"
		opensAt, endsAt := strings.Index(folded, open), strings.LastIndex(folded, end)
		// A PowerShell script may write HTML.
		if outer := strings.Index(folded, "<powershell>"); name == "script" && outer >= 0 && max(opensAt, endsAt) > outer &&
			(max(opensAt, endsAt) < strings.LastIndex(folded, "</powershell>") || !strings.Contains(folded, "</powershell>")) {
			continue
		}
		at := func(offset int) boot.Position { return part.AtOffset(offset).Rule("windows-tags", name) }
		switch {
		case opensAt < 0 && endsAt < 0:
		case opensAt < 0:
			findings = append(findings, at(endsAt).Finding(end+" has no "+open, effect, "add it before the script"))
		case endsAt < opensAt:
			findings = append(findings, at(opensAt).Finding(open+" is never closed", effect, "end the script with "+end))
		case name == "powershell" && (!strings.Contains(part.Body, open) || !strings.Contains(part.Body, end)):
			findings = append(findings, at(opensAt).Finding("the tags are not in lower case", effect, "write "+open+" and "+end))
		}
	}
	// Some other document may only speak of the tags.
	if !strings.HasPrefix(strings.TrimSpace(folded), "<") && !strings.Contains(folded, "\n<powershell>") && !strings.Contains(folded, "\n</powershell>") {
		for i := range findings {
			findings[i].Likely = true
		}
	}
	return findings
}
