package bootrules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/shell"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// cloudConfigKeys are the keys in most use. Distributions add their own, so only a near miss of one of these is reported.
var cloudConfigKeys = []string{
	"runcmd", "bootcmd", "write_files", "packages", "package_update", "package_upgrade", "package_reboot_if_required", "users", "groups",
	"ssh_authorized_keys", "ssh_pwauth", "hostname", "timezone", "mounts", "yum_repos", "final_message", "power_state", "fs_setup",
	"disk_setup", "preserve_hostname", "manage_etc_hosts", "disable_root", "repo_update", "repo_upgrade",
}

// nearCloudConfigKeys are real keys that look like slips of the above.
var nearCloudConfigKeys = []string{"user", "hosts", "ssh-authorized-keys", "zypper_repos", "apk_repos"}

// reportYAMLError reports a part that does not parse, unless an unfilled slot explains that.
func reportYAMLError(pass *check.Pass, part *boot.Part, effect string) (failed bool) {
	switch err := part.YAML().Err; {
	case err == nil:
		return false
	case err.Limit:
		pass.Report(part.At(1, 0).Likely("the YAML is not checked: "+err.Text, "", "write it out plainly"))
	case !slices.ContainsFunc(placeholder.Find(part), func(s placeholder.Slot) bool { return !s.Likely }):
		pass.Report(part.At(err.Line, 0).Finding("it is not valid YAML"+part.Document.Detail(err.Text), effect, "check its indentation and quotes"))
	}
	return true
}

func checkCloudConfig(pass *check.Pass, part *boot.Part) {
	const ignoresAll = "cloud-init will ignore all of it"
	if reportYAMLError(pass, part, ignoresAll) {
		return
	}
	tree := part.YAML()
	if tree.Second > 0 {
		pass.Report(part.At(tree.Second, 0).Finding("a second YAML document starts here", ignoresAll, "remove the ---"))
	}
	if kind := yamltree.TypeOf(tree.Root); kind != yamltree.Map && kind != yamltree.Null {
		pass.Report(part.AtNode(tree.Root).Finding("the cloud-config is "+string(kind)+", not a mapping", ignoresAll, "put commands under runcmd, or make it a script"))
	}
	for _, key := range yamltree.Repeats(tree.Root) {
		finding := part.AtNode(key).Finding("key "+part.Document.Quote(key.Value)+" is repeated", "cloud-init keeps only the last", "merge the two")
		// Overriding a single value may be meant; losing a list of commands or files is not.
		finding.Likely = yamltree.TypeOf(yamltree.Get(tree.Root, key.Value)) != yamltree.List
		pass.Report(finding)
	}
	for _, entry := range yamltree.Entries(tree.Root) {
		switch name := entry.Key.Value; name {
		case "runcmd", "bootcmd":
			checkCommands(pass, part, name, entry.Value)
		case "write_files":
			checkWriteFiles(pass, part, entry.Value)
		default:
			if closest, slip := suggest.Closest(name, cloudConfigKeys); slip && closest != name && !slices.Contains(nearCloudConfigKeys, name) && entry.Value.Anchor == "" {
				pass.Report(part.AtNode(entry.Key).Likely("unknown key "+part.Document.Quote(name), "cloud-init will ignore it", fmt.Sprintf("did you mean %q?", closest)))
			}
		}
	}
}

// checkCloudConfigsMerge reports a list that replaces an earlier part's, which is cloud-init's default.
func checkCloudConfigsMerge(pass *check.Pass, data userData) {
	if len(data.Parts) < 2 || !data.Has(boot.CloudConfig) || data.Mentions("merge_how", "merge_type") || strings.Contains(strings.ToLower(data.Text), "merge-type:") {
		return
	}
	setIn := map[string]int{}
	for _, part := range data.Parts {
		if part.Kind != boot.CloudConfig || part.Jinja || part.Spoilt {
			continue
		}
		for _, entry := range yamltree.Entries(part.YAML().Root) {
			if earlier := setIn[entry.Key.Value]; earlier != 0 && earlier != part.Number && yamltree.TypeOf(entry.Value) == yamltree.List {
				pass.Report(part.AtNode(entry.Key).Likely(fmt.Sprintf("part %d also sets %s", earlier, data.Quote(entry.Key.Value)),
					"cloud-init keeps only the last list", "join the parts, or add `merge_how: list(append)+dict(recurse_array)`"))
			}
			setIn[entry.Key.Value] = part.Number
		}
	}
}

func checkList(pass *check.Pass, part *boot.Part, name string, list *yamltree.Node) {
	if kind := yamltree.TypeOf(list); kind != yamltree.List && kind != yamltree.Null {
		pass.Report(part.AtNode(list).Finding(fmt.Sprintf("%s is %s, not a list", name, kind), "cloud-init will fail on it", "start each entry with a dash"))
	}
}

func checkCommands(pass *check.Pass, part *boot.Part, name string, list *yamltree.Node) {
	checkList(pass, part, name, list)
	// cloud-init joins the entries into one script, so a construct may span several.
	var script strings.Builder
	var owners []*yamltree.Node
	for _, item := range yamltree.Items(list) {
		command := ":"
		if yamltree.TypeOf(item) == yamltree.String {
			command = item.Value
		}
		script.WriteString(command + "\n")
		owners = append(owners, slices.Repeat([]*yamltree.Node{item}, strings.Count(command, "\n")+1)...)
		if script.Len() > unwrap.MaxUnzipped {
			return // only aliases could make it so long
		}
	}
	if err := shell.Parse(script.String()).Err; err != nil && err.Certain && err.Line <= len(owners) && len(placeholder.Find(part)) == 0 {
		pass.Report(part.AtNode(owners[err.Line-1]).Likely("this command does not parse"+part.Document.Detail(err.Text), "the shell will stop there", ""))
	}
	for _, item := range yamltree.Items(list) {
		// Unlike nodeadm, cloud-init reads y and n as text.
		kind := yamltree.TypeOf(item)
		if kind == yamltree.Map || kind == yamltree.Number || kind == yamltree.Boolean && len(item.Value) > 1 {
			fix := "put the command in quotes"
			if kind == yamltree.Map {
				fix += ", since it holds a colon and a space"
			}
			pass.Report(part.AtNode(item).Finding(fmt.Sprintf("this %s entry is %s, not a command", name, kind), "cloud-init will run no command of "+name, fix))
		}
	}
}

func checkWriteFiles(pass *check.Pass, part *boot.Part, list *yamltree.Node) {
	checkList(pass, part, "write_files", list)
	for _, item := range yamltree.Items(list) {
		content, permissions := yamltree.Get(item, "content"), yamltree.Get(item, "permissions")
		switch kind := yamltree.TypeOf(content); {
		case yamltree.TypeOf(yamltree.Get(item, "path")) == yamltree.Null:
			pass.Report(part.AtNode(item).Finding("this write_files entry has no path", "the file will not be written", "add one, or check the indentation"))
		case (kind == yamltree.Map || kind == yamltree.List) && len(placeholder.Find(part)) == 0:
			pass.Report(part.AtNode(content).Finding("the file's content is "+string(kind)+", not a string", "cloud-init will fail on it", "write it after `content: |`"))
		case yamltree.TypeOf(permissions) == yamltree.Number && len(permissions.Value) == 3 && strings.Trim(permissions.Value, "4567") == "":
			pass.Report(part.AtNode(permissions).Likely("the permissions are a decimal number", "the file will get another mode", "write them as '0644'"))
		}
	}
}
