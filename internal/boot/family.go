package boot

import (
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/shell"
)

// Family is a kind of AMI. Its value is its name in messages.
type Family string

// The families.
const (
	AnyFamily    Family = ""
	AL2023       Family = "AL2023"
	AL2          Family = "AL2"
	Bottlerocket Family = "Bottlerocket"
	Windows      Family = "Windows"
	// AmazonLinux is AL2 or AL2023: EKS's default, which depends on the version and on when the group was made.
	AmazonLinux Family = "Amazon Linux"
)

// IsAmazonLinux reports whether the family is AL2, AL2023 or one of the two.
func (f Family) IsAmazonLinux() bool { return f == AL2023 || f == AL2 || f == AmazonLinux }

// FamilyOfAMIType returns the family of a node group's amiType.
func FamilyOfAMIType(amiType string) Family {
	prefix, _, _ := strings.Cut(amiType, "_")
	return map[string]Family{"AL2023": AL2023, "AL2": AL2, "BOTTLEROCKET": Bottlerocket, "WINDOWS": Windows}[prefix]
}

// FamilyOfImage returns the family of an image that is given as one of AWS's public parameters. An AMI id has none.
func FamilyOfImage(image string) Family {
	parameter, public := strings.CutPrefix(image, "resolve:ssm:/aws/service/")
	switch {
	case !public:
	case strings.Contains(parameter, "al2023") || strings.Contains(parameter, "amazon-linux-2023"):
		return AL2023
	case strings.Contains(parameter, "amzn2-") || strings.Contains(parameter, "amazon-linux-2"):
		return AL2
	case strings.HasPrefix(parameter, "bottlerocket"):
		return Bottlerocket
	case strings.HasPrefix(parameter, "ami-windows"):
		return Windows
	}
	return AnyFamily
}

// imagePrefixes start the names of the images that AWS publishes for EKS.
var imagePrefixes = map[string]Family{
	"amazon-eks-node-al2023-": AL2023, "amazon-eks-node-1.": AL2, "amazon-eks-arm64-node-1.": AL2, "amazon-eks-gpu-node-1.": AL2,
	"bottlerocket-aws-": Bottlerocket, "Windows_Server-": Windows,
}

// FamilyOfImageName returns the family of one of AWS's images for EKS, by its name.
func FamilyOfImageName(name string) Family {
	for prefix, family := range imagePrefixes {
		if strings.HasPrefix(name, prefix) {
			return family
		}
	}
	return AnyFamily
}

// WrittenFor returns the family that the document's own content points to.
func (d *Document) WrittenFor() Family {
	switch kind := d.Kind(); {
	case kind == TOML:
		return Bottlerocket
	case kind == WindowsTags || kind == WindowsYAML || kind == PowerShell:
		return Windows
	case d.Has(NodeConfig):
		return AL2023
	case len(d.Calls(BootstrapScript)) > 0:
		return AL2
	}
	return AnyFamily
}

// Call is a call of a program in one of a document's scripts.
type Call struct {
	shell.Call
	Part *Part
}

// Position returns where the call starts.
func (c Call) Position() Position { return c.Part.At(c.Line, 0) }

// Calls returns the calls of BootstrapScript or Nodeadm.
func (d *Document) Calls(program string) []Call {
	var calls []Call
	for _, part := range d.Parts {
		if part.Spoilt || !strings.Contains(part.Body, program) {
			continue
		}
		for _, call := range part.Script().Calls {
			if call.Program == program {
				calls = append(calls, Call{Call: call, Part: part})
			}
		}
	}
	return calls
}

// Mentions reports whether any part has one of the words outside a comment line, ignoring case.
func (d *Document) Mentions(words ...string) bool {
	for _, part := range d.Parts {
		body := LowerBody(part)
		for _, word := range words {
			if word = strings.ToLower(word); !strings.Contains(body, word) {
				continue
			}
			for line := range strings.Lines(body) {
				if strings.Contains(line, word) && !strings.HasPrefix(strings.TrimSpace(line), "#") {
					return true
				}
			}
		}
	}
	return false
}

// LowerBody returns a part's body in lower case.
var LowerBody = PerPart(func(part *Part) string { return strings.ToLower(part.Body) })
