package userdata_test

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"pgregory.net/rapid"

	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/userdata"
)

const (
	bash        = "#!/bin/bash\n"
	cloudConfig = "#cloud-config\n"
	settings    = "[settings]\n"
)

func fill(template string, value pulumi.Input) pulumi.StringOutput {
	return userdata.FromTemplate([]byte(template), pulumi.Map{"IT": value})
}

func TestSlotsAreQuotedForTheirPlace(t *testing.T) {
	for _, c := range []struct {
		start, template string
		value           pulumi.Input
		want            string
	}{
		{cloudConfig, "hostname: <IT>", str("web-1"), "hostname: web-1"},
		{cloudConfig, "hostname: <IT> # <IT>", str("on"), `hostname: "on" # on`},
		{cloudConfig, "hostname: <IT>", str("0755"), `hostname: "0755"`},
		{cloudConfig, "hostname: <IT>", str(""), `hostname: ""`},
		{cloudConfig, "hostname: '<IT>'", str("123"), "hostname: '123'"},
		{cloudConfig, "package_update: <IT>", pulumi.Bool(true), "package_update: true"},
		{cloudConfig, "packages: [<IT>, b]", str("a,c"), `packages: ["a,c", b]`},
		{cloudConfig, "packages: [<IT>, b]", str("app:"), `packages: ["app:", b]`},
		{cloudConfig, "packages: [<IT>, b]", str("app:1"), `packages: [app:1, b]`},
		{cloudConfig, "final_message: <IT>", str("a\tb"), `final_message: "a\tb"`},
		{cloudConfig, "final_message: '<IT>'", str("a\tb"), "final_message: 'a\tb'"},
		{cloudConfig, "write_files:\n- {path: /a, content: !!binary <IT>}", str("YQ=="), "write_files:\n- {path: /a, content: !!binary YQ==}"},
		{"#!/bin/ash\n", "echo <IT>", str("a b"), "echo 'a b'"},
		{"#!/bin/ash\n", "X=<IT>", str(""), "X="},
		{"#!/usr/bin/env ksh\n", "echo <IT>", str("a b"), "echo 'a b'"},
		{cloudConfig, "final_message: <IT>", str("a\nruncmd: [x]"), `final_message: "a\nruncmd: [x]"`},
		{cloudConfig, "final_message: 'Hi <IT>'", str("it's"), "final_message: 'Hi it''s'"},
		{cloudConfig, "ssh_authorized_keys:\n- <IT>", str("ssh-ed25519 AAAA me@host"), "ssh_authorized_keys:\n- ssh-ed25519 AAAA me@host"},
		{cloudConfig, "write_files:\n- content: |\n    <IT>\n  path: /a", str("b\nc: d\n"), "write_files:\n- content: |\n    b\n    c: d\n  path: /a"},
		{cloudConfig, "runcmd:\n- curl <IT>/x", str("https://a.example"), "runcmd:\n- curl https://a.example/x"},
		{bash, "X=<IT>; echo <IT>", str("a b"), "X='a b'; echo 'a b'"},
		{bash, "echo <IT> x", str(""), "echo '' x"},
		{bash, `echo "$(basename "<IT>")"`, str(`$a"`), `echo "$(basename "\$a\"")"`},
		{bash, "cat <<'EOF' >/a\n<IT>\nEOF", str("$b\nc\n"), "cat <<'EOF' >/a\n$b\nc\nEOF"},
		{bash, "cat <<EOF>/a\nb=<IT>\nEOF\n# usage: x <FILE>\necho '<b>'", str("c"), "cat <<EOF>/a\nb=c\nEOF\n# usage: x <FILE>\necho '<b>'"},
		{bash, "sleep $((<IT> + 1))", pulumi.Int(2), "sleep $((2 + 1))"},
		{bash, "# <IT>", str("<IT>"), "# <IT>"},
		{settings, `motd = "Hi <IT>"`, str("\"\n"), `motd = "Hi \"\n"`},
		{settings, "motd = <IT>", str("on"), `motd = "on"`},
		{settings, "kubernetes.max-pods = <IT>", pulumi.Int(58), "kubernetes.max-pods = 58"},
		{"<powershell>\n", "echo '<IT>'\n</powershell>", str("a,b"), "echo 'a,b'\n</powershell>"},
	} {
		t.Run(c.template, func(t *testing.T) {
			if got := decode(t, fill(c.start+c.template+"\n", c.value)); got != c.start+c.want+"\n" {
				t.Errorf("got\n%s\nwant\n%s", got, c.want)
			}
		})
	}
}

func TestSlotsThatCannotBeMadeSafe(t *testing.T) {
	for _, c := range []struct{ template, value, want string }{
		{cloudConfig + "hostname: <IT>", "123", "a number or a boolean"},
		{cloudConfig + "hostname: 1.<IT>", "30", "double quotes"},
		{cloudConfig + "final_message: Hi <IT>", "a: b", "double quotes"},
		{cloudConfig + "runcmd:\n- <IT>", "a; b", "another program"},
		{cloudConfig + "write_files:\n- content: |\n    echo <IT>", "$(a)", "another program"},
		{cloudConfig + "# <IT>", "a\nb: c", "only letters"},
		{bash + "# <IT>", "a\nb", "only letters"},
		{bash + `sudo bash -c "echo <IT>"`, "a; b", "as code"},
		{bash + `echo "echo <IT>" | sh`, "a; b", "as code"},
		{bash + `/etc/eks/bootstrap.sh x --kubelet-extra-args '--node-labels=<IT>'`, "a b", "as code"},
		{bash + "echo `echo <IT>`", "`", "as code"},
		{bash + "echo $A<IT>", "b", "variable's name"},
		{bash + "cat <<EOF\n<IT>\nEOF", "$(a)", "quoted delimiter"},
		{bash + "cat <<'EOF'\n<IT>\nEOF", "EOF", "ends the here-document"},
		{"#!/usr/bin/python3\nprint('<IT>')", "'", "only letters"},
		{settings + "kernel.sysctl.<IT> = '1'", "vm.swappiness", "break up the key"},
		{settings + "motd = '<IT>'", "it's", "double quotes"},
		{"<powershell>\necho '<IT>'</powershell>", "\u2019", "only letters"},
		{"<powershell>\necho <IT> </powershell>", "a,b", "comma"},
		{"MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\n\n" + bash + "echo '<IT>'\n--B--", "\n--B\n", "MIME boundary"},
	} {
		t.Run(c.template, func(t *testing.T) {
			out.MustFail(t, fill(c.template+"\n", str(c.value)), "the value of <IT> would not stay text", c.want)
		})
	}
}

func TestSlotsAndValuesMustMatch(t *testing.T) {
	out.MustFail(t, userdata.FromTemplate([]byte(bash+"echo <CLUSTER>\necho <KUBE_API>\n"), pulumi.Map{"CLUSTR": unknown("eks")}),
		`line 2: the slot <CLUSTER> has no value; is "CLUSTR" meant for it?`, "line 3: the slot <KUBE_API>", `the value "CLUSTR" has no slot`)
	for _, value := range []pulumi.Input{nil, words("a"), pulumi.StringPtrOutput(out.From[*string]("eks", nil))} {
		out.MustFail(t, fill(bash+"echo <IT>", value), `values.IT: it is not a string`)
	}
	out.MustFail(t, fill(strings.Repeat("<IT>", 20000), str("")), "80000 bytes")
	values := pulumi.Map{"A": unknown("eks"), "b": secret("<A>")}
	if got := out.Describe(userdata.FromTemplate([]byte(bash+"echo <A> <b>"), values)); got != "secret unknown from eks, vault" {
		t.Errorf("got %s", got)
	}
	values["A"] = str("<b>")
	if got := decode(t, userdata.FromTemplate([]byte(bash+"echo <A> <b>"), values)); got != bash+"echo '<b>' '<A>'" {
		t.Errorf("a value was filled in its turn: %s", got)
	}
}

func TestFilledValuesReadBack(t *testing.T) {
	out.Check(t, func(t *rapid.T) {
		value := out.HostileText().Filter(func(s string) bool { return !strings.Contains(s, "\x00") }).Draw(t, "value")
		command := lastCommand(t, decode(t, fill(bash+`echo <IT> "a<IT>" '<IT>b'`+"\n", str(value))))
		equal(t, command, []string{"echo", value, "a" + value, value + "b"})

		equal(t, yamlAt(t, decode(t, fill(cloudConfig+`final_message: "a<IT>"`+"\n", str(value))), "final_message"), any("a"+value))
		bare := fill(cloudConfig+"packages: [<IT>]\nfinal_message: <IT>\n", str(value))
		if _, err := out.Text(bare); err == nil || !strings.Contains(err.Error(), "number or a boolean") {
			equal(t, yamlAt(t, decode(t, bare)), any(map[string]any{"packages": []any{value}, "final_message": value}))
		}

		var document any
		must(t, toml.Unmarshal([]byte(decode(t, fill(settings+`motd = "<IT>"`+"\n", str(value)))), &document))
		equal(t, at(document, "settings", "motd"), any(value))
	})
}
