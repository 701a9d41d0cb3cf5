package bootrules

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/shell"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/cloudinit"
)

// This file judges text that no reader will recognise, by what it was meant to be.

// commonCommands start most scripts, and no appliance's settings.
var commonCommands = []string{
	"sudo", "echo", "export", "yum", "dnf", "apt", "apt-get", "amazon-linux-extras", "systemctl", "service", "curl", "wget", "mkdir",
	"cd", "cat", "aws", "docker", "sysctl", "chmod", "chown", "sed", "touch", "mount", "pip", "pip3", "snap", "useradd", "hostnamectl",
	"exec", "source", "sleep", "printf", "git", "tar", "cp", "mv", "rm", "ln", "bash", "nodeadm", "zypper", "apk", "rpm",
}

var (
	// shellLine matches options, a program's path, a test, a loop, a function, and a variable that takes a command's output.
	shellLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile("^(?:set [-+]\\w|/(?:usr|s?bin|opt|etc/eks)/\\S+(?: |$)|(?:if|while|until) +(?:\\[|! )|for \\w+ in .*; *do|\\w+ ?\\(\\) *\\{|\\w+=\"?(?:\\$\\(|`))")
	})
	powerShellLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:\[\w+\])?\$[\w:]+ *=|(?:Get|Set|New|Add|Install|Invoke|Write|Start|Enable|Import|Rename|Initialize|Restart|Remove|Copy)-[A-Z]\w+(?: |$))`)
	})
	assignment = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\w+=`) })
)

func isShellLine(line string) bool {
	word, rest, _ := strings.Cut(line, " ")
	return slices.Contains(commonCommands, word) && !strings.HasPrefix(rest, "=") || shellLine().MatchString(line)
}

// checkMarker reports text that was meant for cloud-init, but lacks the first line by which cloud-init would know it.
func checkMarker(pass *check.Pass, part *boot.Part) (reported bool) {
	const skipped = "cloud-init will skip it all"
	// Cloudbase-Init's marker for PowerShell.
	if strings.HasPrefix(part.Body, "#ps1") {
		return false
	}
	number, contentSeen := 0, false
	for line := range strings.Lines(part.Body) {
		number++
		indented := line != strings.TrimLeft(line, " \t")
		if line = strings.TrimSpace(line); contentSeen && (indented || !strings.HasPrefix(line, "#")) {
			continue
		}
		squeezed := strings.ReplaceAll(line, " ", "")
		_, likeCloudConfig := suggest.Closest(squeezed, []string{"#cloud-config"})
		key, _, isKey := strings.Cut(line, ":")
		var finding check.Finding
		switch at := part.At(number, 1).Rule("marker"); {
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
		// Settings and scripts both start with variables.
		case line == "" || line == "---" || strings.HasPrefix(line, "#") || assignment().MatchString(line) && !isShellLine(line):
			continue
		case isShellLine(line) && !strings.Contains(part.Body, "\n#!/"):
			finding = at.Likely("the commands have no #! line", skipped, "make #!/bin/bash the first line")
		case powerShellLine().MatchString(line):
			finding = at.Likely("the commands have no <powershell> tags", "Windows will not run them", "put them between <powershell> and </powershell>")
		case isKey && slices.Contains(cloudinit.Keys, key) && !strings.Contains(part.Body, "\n#cloud-config"):
			finding = at.Likely("the cloud-config has no marker", skipped, "make #cloud-config the first line")
		default:
			contentSeen = true
			continue
		}
		finding.Likely = finding.Likely || assignmentsBefore(part, number)
		pass.Report(finding)
		return true
	}
	return false
}

// assignmentsBefore reports whether anything but comments stands before a line.
func assignmentsBefore(part *boot.Part, line int) bool {
	before := strings.SplitN(part.Body, "\n", line)[:line-1]
	return slices.ContainsFunc(before, assignment().MatchString)
}

// checkIgnition reports a config for Fedora CoreOS or Flatcar that is not the JSON that Ignition reads.
func checkIgnition(pass *check.Pass, part *boot.Part) (reported bool) {
	const stops = "Ignition reads only JSON, and the instance will get none of it"
	if isIgnition(part.Body) {
		if json.Valid([]byte(part.Body)) {
			return false
		}
		pass.Report(part.Start().Rule("ignition-syntax").Likely("the Ignition config is not valid JSON", stops, "make it with butane"))
		return true
	}
	if !strings.Contains(part.Body, "variant:") && !strings.Contains(part.Body, "units:") && !strings.Contains(part.Body, "storage:") && !strings.Contains(part.Body, "passwd:") {
		return false
	}
	root := part.YAML().Root
	has := func(outer, inner string) bool {
		return yamltree.TypeOf(yamltree.Get(yamltree.Get(root, outer), inner)) == yamltree.List
	}
	isButane := yamltree.TypeOf(yamltree.Get(root, "variant")) == yamltree.String && yamltree.TypeOf(yamltree.Get(root, "version")) != yamltree.Null
	// The older dialect has no variant.
	if !isButane && !has("systemd", "units") && !has("storage", "files") && !has("passwd", "users") {
		return false
	}
	pass.Report(part.Start().Rule("butane-not-compiled").Likely("it is Butane that was never compiled", stops, "pass what `butane` makes of it"))
	return true
}

func isIgnition(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && strings.Contains(text, `"ignition"`)
}

// checkShebang reports a #! line that names no program.
func checkShebang(pass *check.Pass, part *boot.Part) {
	first, _, _ := strings.Cut(strings.TrimSpace(part.Program()), "\n")
	program, _, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(first, "#!")), " ")
	if !strings.HasPrefix(first, "#!") || part.Document.Reader.Merger == boot.Lightsail {
		return
	}
	// cloud-init's working directory is the root, so bin/bash works.
	directory := strings.TrimPrefix(program[:strings.LastIndexByte(program, '/')+1], "/")
	isShell := shell.Interpreter(first) == "bash" || shell.Interpreter(first) == "sh"
	if isShell && slices.Contains([]string{"", "user/bin/", "bash/", "usr/", "bin/bash/"}, directory) {
		pass.Report(part.Start().Rule("shebang-path").Likely("the #! line names no shell that systems have", "the script will not run", "write #!/bin/bash"))
	}
}
