package userdata

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/build/fill"
	"github.com/plumbline-iac/plumbline/internal/gosdk/resolve"
	"github.com/plumbline-iac/plumbline/internal/rules/probe"
)

// maxTemplate is four times what EC2 takes, which leaves room for UTF-16 and CRLF.
const maxTemplate = 64 << 10

// FromTemplate returns base64 user data from the contents of a file with slots such as <CLUSTER>, filled from the value
// of that name. A slot without a value and a value without a slot are errors.
//
// A value is a string, a number or a boolean. It is quoted as its place in the file's YAML, TOML or shell script
// needs, and where no quoting would keep it text, that is an error.
func FromTemplate(template []byte, values pulumi.Map) pulumi.StringOutput {
	file := string(template)
	return build("FromTemplate", probe.Unknown, values, func(given resolve.Value) (string, error) {
		if len(file) > maxTemplate {
			return "", fmt.Errorf("the template is %d bytes, and EC2 takes 16384 of user data", len(file))
		}
		text, err := asSaved(file)
		if err != nil || !utf8.ValidString(text) {
			return "", errors.New("the template is not text; save it as UTF-8")
		}
		fillings := map[string]serialize.Node{}
		for _, entry := range given.Entries {
			name := entry.Key.Text()
			value, err := entry.Value.Document()
			if entry.Value.Known() && (err != nil || value.Kind == serialize.Null || value.Kind >= serialize.List) {
				return "", fmt.Errorf("the value for %q is not a string, a number or a boolean", name)
			}
			fillings[name] = value
		}
		filled, err := fill.Fill(text, fillings)
		if !given.Known() {
			return "", err
		}
		return filled, err
	})
}
