package bootrules

import (
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

func checkScript(pass *check.Pass, part *boot.Part) {
	checkShebang(pass, part)
	if boot.HidesMIME(part.Body) {
		pass.Report(part.Start().Rule("mime-framing").Likely("a #! line stands before the MIME headers", "the whole document will run as one script", "remove the line"))
		return
	}
	if err := part.Script().Err; err != nil && !placeholder.OnLine(part, err.Line) {
		finding := part.At(err.Line, err.Column).Rule("shell-syntax").Finding("the script does not parse"+part.Document.Detail(err.Text), "bash will stop there", "")
		if !err.Certain {
			finding.Effect, finding.Likely = "bash will probably fail there", true
		}
		pass.Report(finding)
	}
	if at := strings.Index(part.Body, " \\ \n"); at >= 0 && !strings.Contains(part.Body[strings.LastIndexByte(part.Body[:at], '\n')+1:at], "#") &&
		strings.HasPrefix(strings.TrimSpace(part.Body[at+len(" \\ \n"):]), "-") {
		pass.Report(part.AtOffset(at+1).Rule("space-after-backslash").Likely("a space follows the backslash", "the next line will run as a command of its own", "remove the space"))
	}
	if r := part.Document.Reader; r.Merger == boot.Karpenter && r.Family == boot.AL2023 {
		return // it removes carriage returns
	}
	// cloud-init converts a script only if its first line ends in CRLF.
	first, _, _ := strings.Cut(part.Body, "\n")
	if at := strings.Index(strings.TrimRight(part.Body, "\r\n"), "\r\n"); at >= 0 && !strings.HasSuffix(first, "\r") {
		pass.Report(part.AtOffset(at).Rule("mixed-line-breaks").Likely("this line ends in CRLF, and the first does not", "the carriage return becomes part of the command", "use LF throughout"))
	}
}
