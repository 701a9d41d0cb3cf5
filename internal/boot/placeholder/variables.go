package placeholder

import (
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
)

func namedAsTerraformDoes(name string) bool {
	return name == strings.ToLower(name) && strings.Contains(strings.Trim(name, "_"), "_") && !strings.HasSuffix(name, "_proxy")
}

// unsetVariables finds ${names} left from a template: in lower case, as Terraform's are, or given to bootstrap.sh.
func (f *finder) unsetVariables() {
	for _, doubled := range f.part.Script().Doubled {
		if !f.part.Jinja {
			f.add("$$"+doubled.Name, doubled.Line, doubled.Column, Escaped, true)
		}
	}
	for _, expansion := range f.part.Script().Unset {
		name := expansion.Name
		if (namedAsTerraformDoes(name) || f.inBootstrap("", expansion.Line)) && !f.part.Jinja {
			f.add("${"+name+"}", expansion.Line, expansion.Column, Dollar, true)
		}
	}
}

// unexpandedSettings finds ${names} in the cloud-config keys that never reach a shell.
func (f *finder) unexpandedSettings() {
	if f.part.Kind != boot.CloudConfig || f.part.Jinja || !strings.Contains(f.part.Body, "${") {
		return
	}
	root := f.part.YAML().Root
	var values []*yamltree.Node
	for _, key := range []string{"hostname", "fqdn", "timezone", "packages", "ssh_authorized_keys"} {
		values = append(append(values, yamltree.Get(root, key)), yamltree.Items(yamltree.Get(root, key))...)
	}
	for _, item := range slices.Concat(yamltree.Items(yamltree.Get(root, "users")), yamltree.Items(yamltree.Get(root, "write_files"))) {
		values = append(append(values, yamltree.Get(item, "name"), yamltree.Get(item, "path")), yamltree.Items(yamltree.Get(item, "ssh_authorized_keys"))...)
	}
	for _, value := range values {
		if yamltree.TypeOf(value) != yamltree.String {
			continue
		}
		if text := slots().FindString(value.Value); strings.HasPrefix(text, "${") {
			f.add(text, value.Line, value.Column, Dollar, false)
		}
	}
	// In commands and files, a shell or the file's own reader may have the variable.
	if runsTemplatingTool(f.part) || f.part.Document.Mentions("source ", " . ", "nginx", "envsubst", "Environment") {
		return
	}
	body := f.part.Body
	for _, at := range slots().FindAllStringIndex(body, maxSlots) {
		text, position := body[at[0]:at[1]], f.part.AtOffset(at[0])
		name, isVariable := strings.CutPrefix(strings.TrimSuffix(text, "}"), "${")
		line := body[strings.LastIndexByte(body[:at[0]], '\n')+1 : at[1]]
		if isVariable && namedAsTerraformDoes(name) && strings.Count(body, name) == strings.Count(body, text) && withoutComment(line) == line {
			f.add(text, position.Line, position.Column, Dollar, true)
		}
	}
}
