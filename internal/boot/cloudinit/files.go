package cloudinit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/base/suggest"
	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
	"github.com/plumbline-iac/plumbline/internal/base/yamltree"
	"github.com/plumbline-iac/plumbline/internal/boot/placeholder"
)

const stopsFiles = "cloud-init will fail on it, and write no later file"

var (
	fileKeys  = []string{"path", "content", "source", "owner", "permissions", "encoding", "append", "defer"}
	encodings = []string{"b64", "base64", "gz+b64", "gz+base64", "gzip+b64", "gzip+base64", "gz", "gzip", "text/plain"}
)

func (c *config) checkFiles() {
	files := c.list("write_files")
	if len(files) == 0 {
		return
	}
	madeLater := c.accounts()
	for _, file := range files {
		path := yamltree.Get(file, "path")
		switch kind := yamltree.TypeOf(path); {
		case yamltree.IsEmpty(path):
			c.report(c.at(file, "file-path").Finding("this write_files entry has no path", "the file will not be written", "add one, or check the indentation"))
			continue
		case kind != yamltree.String:
			c.report(c.at(path, "file-path").Finding("the file's path is "+string(kind)+", not a string", stopsFiles, "put it in quotes"))
		}
		c.checkFileKeys(file)
		c.checkContent(file)
		c.checkMode(yamltree.Get(file, "permissions"))
		c.checkOwner(file, madeLater)
	}
}

func (c *config) checkFileKeys(file *yamltree.Node) {
	quote := c.part.Document.Quote
	for _, lost := range yamltree.Repeats(file) {
		c.report(c.at(lost.Key, "repeated-key", "write_files."+lost.Key.Value).Likely("key "+quote(lost.Key.Value)+" is repeated in one write_files entry",
			"cloud-init keeps only the last", "start each file with a dash"))
		break // a missing dash repeats them all
	}
	for _, entry := range yamltree.Entries(file) {
		name := entry.Key.Value
		if slices.Contains(fileKeys, name) {
			continue
		}
		if closest, slip := suggest.Closest(name, fileKeys); slip {
			c.report(c.at(entry.Key, "unknown-key", "write_files."+name).Likely("unknown key "+quote(name), "cloud-init will ignore it", fmt.Sprintf("did you mean %q?", closest)))
		}
	}
}

func (c *config) checkContent(file *yamltree.Node) {
	content, encoding := yamltree.Get(file, "content"), yamltree.Get(file, "encoding")
	name := strings.ToLower(strings.TrimSpace(yamltree.Text(encoding)))
	switch kind := yamltree.TypeOf(content); {
	case content == nil, placeholder.OnLine(c.part, content.Line):
	case kind != yamltree.String:
		finding := c.at(content, "file-content").Finding("the file's content is "+string(kind)+", not a string", stopsFiles, "write it after `content: |`, or put it in quotes")
		// Later releases take null for an empty file, and content is only the fallback of a source.
		finding.Likely = kind == yamltree.Null || yamltree.Get(file, "source") != nil
		c.report(finding)
	case !yamltree.IsEmpty(encoding) && !slices.Contains(encodings, name):
		// It is what these users want.
		if !strings.Contains(name, "utf") && !strings.Contains(name, "text") && !strings.Contains(name, "plain") {
			c.report(c.at(encoding, "file-encoding").Likely("unknown encoding "+c.part.Document.Quote(name), "the file will be written undecoded", suggest.Hint(name, encodings)))
		}
	case content.Tag == "!!binary", content.Value == "":
	case name == "gz" || name == "gzip":
		c.report(c.at(encoding, "file-encoding").Likely("the content is text, so it cannot be gzip", stopsFiles, "use the encoding gz+b64"))
	case strings.HasSuffix(name, "64"):
		// Python passes over what is not base64, so that some plain text decodes too.
		_, isStrict := unwrap.Base64(strings.Join(strings.Fields(content.Value), ""))
		if (!yamltree.IsPythonBase64(content.Value) || !isStrict && strings.Contains(content.Value, " ")) && !placeholder.In(content.Value) {
			c.report(c.at(content, "file-encoding").Likely("the content is not base64, as its encoding says", "cloud-init will fail on it, or write other bytes", "encode it, or remove the encoding"))
		}
	}
}

// checkMode finds a mode whose leading zero is missing. Tools write 420 for 0644 on purpose.
func (c *config) checkMode(permissions *yamltree.Node) {
	text := yamltree.Text(permissions)
	number, _ := strconv.Atoi(text)
	if yamltree.TypeOf(permissions) == yamltree.Number && len(text) == 3 && strings.Trim(text, "01234567") == "" &&
		(number > 0o777 || slices.Contains([]int{400, 440, 444, 500}, number)) {
		c.report(c.at(permissions, "file-mode").Likely("the permissions are a decimal number", "the file will get another mode", "write them as '0644'"))
	}
}

// accounts returns the users and groups that the part creates, which cloud-init does after it writes files.
func (c *config) accounts() map[string]bool {
	made := map[string]bool{}
	if early := ScriptOf(c.part, "bootcmd").Text; strings.Contains(early, "useradd") || strings.Contains(early, "adduser") || strings.Contains(early, "groupadd") {
		return made
	}
	for _, user := range yamltree.Items(yamltree.Get(c.root, "users")) {
		made[yamltree.Text(user)], made[yamltree.Text(yamltree.Get(user, "name"))] = true, true
	}
	for _, group := range yamltree.Items(yamltree.Get(c.root, "groups")) {
		made[yamltree.Text(group)] = true
	}
	// Images have these already.
	for _, name := range []string{"", "root", "ec2-user", "core", "adm", "wheel", "sudo", "users", "docker"} {
		delete(made, name)
	}
	return made
}

func (c *config) checkOwner(file *yamltree.Node, madeLater map[string]bool) {
	owner := yamltree.Get(file, "owner")
	user, group, _ := strings.Cut(yamltree.Text(owner), ":")
	switch kind := yamltree.TypeOf(owner); {
	case yamltree.IsEmpty(owner), owner.Value == "0", placeholder.OnLine(c.part, owner.Line):
	case kind != yamltree.String || user != "" && strings.Trim(user, "0123456789") == "":
		c.report(c.at(owner, "file-owner").Likely("the file's owner is not a name", stopsFiles, "write user:group, by their names"))
	case (madeLater[user] || madeLater[group]) && yamltree.Get(file, "defer") == nil:
		c.report(c.at(owner, "file-owner").Likely("the owner "+c.part.Document.Quote(owner.Value)+" is created only after files are written", stopsFiles, "add `defer: true` to the entry"))
	}
}
