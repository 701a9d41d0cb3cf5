// Package cloudinit reads cloud-config as cloud-init does: load each part with PyYAML, merge them, and hand the result to
// its modules.
package cloudinit

import (
	"fmt"
	"slices"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

// Keys are the top-level keys in most use. Distributions add their own, so only a near miss of one of these is reported.
var Keys = []string{
	"runcmd", "bootcmd", "write_files", "packages", "package_update", "package_upgrade", "package_reboot_if_required", "users", "groups",
	"ssh_authorized_keys", "ssh_pwauth", "hostname", "timezone", "mounts", "yum_repos", "final_message", "power_state", "fs_setup",
	"disk_setup", "preserve_hostname", "manage_etc_hosts", "disable_root", "repo_update", "repo_upgrade",
}

// nearKeys are real keys that look like slips of the above.
var nearKeys = []string{"user", "hosts", "ssh-authorized-keys", "zypper_repos", "apk_repos"}

// config is one part, and what has been found in it.
type config struct {
	part     *boot.Part
	root     *yamltree.Node
	findings []check.Finding
}

func (c *config) report(finding check.Finding) { c.findings = append(c.findings, finding) }

func (c *config) at(node *yamltree.Node, rule string, key ...string) boot.Position {
	return c.part.AtNode(node).Rule(rule, key...)
}

// Check judges a cloud-config part by itself.
func Check(part *boot.Part) []check.Finding {
	const ignoresAll = "cloud-init will ignore all of it"
	tree := part.YAML()
	if tree.Err != nil {
		return placeholder.YAMLFault(part, "it", ignoresAll)
	}
	c := &config{part: part, root: tree.Root}
	if tree.Second > 0 {
		c.report(part.At(tree.Second, 0).Rule("second-document").Finding("a second YAML document starts here", ignoresAll, "remove the ---"))
	}
	if kind := yamltree.TypeOf(c.root); kind != yamltree.Map && kind != yamltree.Null {
		c.report(c.at(c.root, "not-a-mapping").Finding("the cloud-config is "+string(kind)+", not a mapping", ignoresAll, "put commands under runcmd, or make it a script"))
	}
	c.checkKeys()
	c.checkCommands("bootcmd")
	c.checkCommands("runcmd")
	c.checkFiles()
	return c.findings
}

func (c *config) checkKeys() {
	quote := c.part.Document.Quote
	for _, lost := range yamltree.Repeats(c.root) {
		finding := c.at(lost.Key, "repeated-key", lost.Key.Value).Finding("key "+quote(lost.Key.Value)+" is repeated", "cloud-init keeps only the last", "merge the two")
		// Overriding a single value may be meant; losing a list of commands or files is not.
		finding.Likely = len(yamltree.Items(lost.Value)) == 0
		c.report(finding)
	}
	for _, entry := range yamltree.Entries(c.root) {
		name := entry.Key.Value
		if slices.Contains(Keys, name) || slices.Contains(nearKeys, name) || entry.Value.Anchor != "" {
			continue
		}
		if closest, slip := suggest.Closest(name, Keys); slip {
			c.report(c.at(entry.Key, "unknown-key", name).Likely("unknown key "+quote(name), "cloud-init will ignore it", fmt.Sprintf("did you mean %q?", closest)))
		}
	}
}

// list returns the items under a key, and reports anything else that stands there.
func (c *config) list(key string) []*yamltree.Node {
	node := yamltree.Get(c.root, key)
	if kind := yamltree.TypeOf(node); kind != yamltree.List && !yamltree.IsEmpty(node) {
		finding := c.at(node, "not-a-list", key).Finding(fmt.Sprintf("%s is %s, not a list", key, kind), "cloud-init will fail on it", "start each entry with a dash")
		// With `runcmd: false` nothing is lost.
		finding.Likely = kind != yamltree.Map && kind != yamltree.String
		c.report(finding)
	}
	return yamltree.Items(node)
}
