package bootrules

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/printable"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/cloudinit"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

func checkScript(pass *check.Pass, part *boot.Part) {
	if err := part.Script().Err; err != nil && !placeholder.OnLine(part, err.Line) {
		finding := part.At(err.Line, err.Column).Finding("the script does not parse"+part.Document.Detail(err.Text), "bash will stop there", "")
		if !err.Certain {
			finding.Effect, finding.Likely = "bash will probably fail there", true
		}
		pass.Report(finding)
	}
	if at := strings.Index(part.Body, " \\ \n"); at >= 0 && !strings.Contains(part.Body[strings.LastIndexByte(part.Body[:at], '\n')+1:at], "#") &&
		strings.HasPrefix(strings.TrimSpace(part.Body[at+len(" \\ \n"):]), "-") {
		pass.Report(part.AtOffset(at+1).Likely("a space follows the backslash", "the next line will run as a command of its own", "remove the space"))
	}
	// cloud-init converts a script only if its first line ends in CRLF.
	first, _, _ := strings.Cut(part.Body, "\n")
	if at := strings.Index(strings.TrimRight(part.Body, "\r\n"), "\r\n"); at >= 0 && !strings.HasSuffix(first, "\r") {
		pass.Report(part.AtOffset(at).Likely("this line ends in CRLF, and the first does not", "the carriage return becomes part of the command", "use LF throughout"))
	}
}

// commonCommands start most scripts, and no appliance's settings.
var commonCommands = []string{
	"sudo", "set", "echo", "export", "yum", "dnf", "apt", "apt-get", "amazon-linux-extras", "systemctl", "service", "curl", "wget", "mkdir",
	"cd", "cat", "aws", "docker", "sysctl", "chmod", "sed", "touch", "mount", "pip", "pip3", "snap", "useradd", "hostnamectl", "/etc/eks/bootstrap.sh",
}

var powerShellCommand = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:Get|Set|New|Add|Install|Invoke|Write|Start|Enable|Import|Rename)-[A-Z]\w+$`)
})

// checkMarker reports text that was meant for cloud-init, but lacks the first line by which cloud-init would know it.
func checkMarker(pass *check.Pass, part *boot.Part) (reported bool) {
	const skipped = "cloud-init will skip it all"
	number, contentSeen := 0, false
	for line := range strings.Lines(part.Body) {
		number++
		indented := line != strings.TrimLeft(line, " \t")
		if line = strings.TrimSpace(line); contentSeen && (indented || !strings.HasPrefix(line, "#")) {
			continue
		}
		squeezed := strings.ReplaceAll(line, " ", "")
		_, likeCloudConfig := suggest.Closest(squeezed, []string{"#cloud-config"})
		word, _, _ := strings.Cut(line, " ")
		key, _, isKey := strings.Cut(line, ":")
		var finding check.Finding
		switch at := part.At(number, 1); {
		case line == "#cloud-config" || strings.HasPrefix(line, "#!/"):
			finding = at.Finding("this marker is not on the first line", skipped, "move it to the very top")
			// Further down, it may be a script within some other tool's document.
			finding.Likely = contentSeen
		case contentSeen:
			continue
		case likeCloudConfig:
			finding = at.Finding("the marker is misspelt", skipped, "write exactly #cloud-config")
		case strings.HasPrefix(squeezed, "#!/"), strings.HasPrefix(squeezed, "#/bin/"), strings.HasPrefix(squeezed, "!/bin/"), strings.HasPrefix(squeezed, "!#/"):
			finding = at.Finding("the #! line is misspelt", skipped, "write #!/bin/bash")
		case line == "" || line == "---" || strings.HasPrefix(line, "#"):
			continue
		case slices.Contains(commonCommands, word) && !strings.Contains(part.Body, "\n#!/"):
			finding = at.Likely("the commands have no #! line", skipped, "make #!/bin/bash the first line")
		case powerShellCommand().MatchString(word):
			finding = at.Likely("the commands have no <powershell> tags", "Windows will not run them", "put them between <powershell> and </powershell>")
		case isKey && slices.Contains(cloudinit.Keys, key) && !strings.Contains(part.Body, "\n#cloud-config"):
			finding = at.Likely("the cloud-config has no marker", skipped, "make #cloud-config the first line")
		default:
			contentSeen = true
			continue
		}
		pass.Report(finding)
		return true
	}
	return false
}

func checkWindowsTags(pass *check.Pass, part *boot.Part) {
	folded := printable.LowerASCII(part.Body)
	for _, name := range []string{"powershell", "script"} {
		open, end := "<"+name+">", "</"+name+">"
		opensAt, endsAt := strings.Index(folded, open), strings.LastIndex(folded, end)
		// A PowerShell script may write HTML.
		if outer := strings.Index(folded, "<powershell>"); name == "script" && outer >= 0 && max(opensAt, endsAt) > outer &&
			(max(opensAt, endsAt) < strings.LastIndex(folded, "</powershell>") || !strings.Contains(folded, "</powershell>")) {
			continue
		}
		const effect = "Windows will not run the script"
		switch {
		case opensAt < 0 && endsAt < 0:
		case opensAt < 0:
			pass.Report(part.AtOffset(endsAt).Finding(end+" has no "+open, effect, "add it before the script"))
		case endsAt < opensAt:
			pass.Report(part.AtOffset(opensAt).Finding(open+" is never closed", effect, "end the script with "+end))
		case name == "powershell" && (!strings.HasPrefix(part.Body[opensAt:], open) || !strings.HasPrefix(part.Body[endsAt:], end)):
			pass.Report(part.AtOffset(opensAt).Finding("the tags are not in lower case", effect, "write "+open+" and "+end))
		}
	}
}
