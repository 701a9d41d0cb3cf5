package userdata_test

import (
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/pelletier/go-toml/v2"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"pgregory.net/rapid"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/boot"
	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/internal/rules/bootrules"
	"github.com/plumbline-iac/plumbline/userdata"
)

func equal[V any](t out.T, got, want V) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}

// passing decodes user data on which no policy has a finding, not even a likely one. The exceptions are two values
// that the pack cannot know to be meant: $(...) or ${...} in the cluster's name or a flag, and a CRLF inside a script.
func passing(t out.T, reader boot.Reader, output pulumi.StringOutput) string {
	t.Helper()
	data := decode(t, output)
	for _, finding := range bootrules.Judge(data, false, reader).Findings {
		if !strings.HasPrefix(finding.Fault, `slot "$`) && !strings.Contains(finding.Fault, "ends in CRLF") {
			t.Fatalf("%s: %s\n%s", finding.Policy, finding.Message(), data)
		}
	}
	return data
}

// drawn is a node with one of everything. Its text goes wherever any text may.
type drawn struct {
	node
	text, key, value, flag, script string
}

func draw(t *rapid.T) drawn {
	name := rapid.OneOf(rapid.SampledFrom([]string{"on", "123", "1e3", "null", "1.30"}), rapid.StringMatching(`[a-z0-9][a-z0-9_.-]{0,9}[A-Z0-9]`))
	d := drawn{
		text:  out.HostileText().Filter(func(s string) bool { return s != "" && !strings.Contains(s, "\x00") }).Draw(t, "text"),
		key:   rapid.SampledFrom([]string{"", "example.com/"}).Draw(t, "prefix") + name.Draw(t, "key"),
		value: name.Draw(t, "value"),
		flag:  "--root-dir=" + rapid.SampledFrom([]string{"on", "$(id)", "`id`", "a;b&c", "<5%", "*", "#", "[a]", "</powershell>"}).Draw(t, "flag"),
	}
	d.script = bash + "echo " + serialize.ShellWord(d.text) + "\n"
	d.node = node{
		cluster: cluster(named(str(d.text))),
		labels:  pulumi.StringMap{d.key: str(d.value)},
		taints:  []userdata.Taint{{Key: str(d.key), Value: str(d.value), Effect: userdata.NoExecute}},
	}
	return d
}

func (d drawn) flags() []string {
	pair := d.key + "=" + d.value
	return []string{"--node-labels=" + pair, "--register-with-taints=" + pair + ":NoExecute", d.flag}
}

func TestAL2023ReadsBack(t *testing.T) {
	out.Check(t, func(t *rapid.T) {
		d := draw(t)
		parts := partsOf(t, passing(t, boot.Reader{Family: boot.AL2023, Merger: boot.Nobody}, userdata.AL2023(userdata.AL2023Args{
			Cluster: d.cluster, Labels: d.labels, Taints: d.taints, KubeletFlags: words(d.flag),
			KubeletConfig: pulumi.Map{"staticPodURLHeader": pulumi.Map{d.text: words(d.text)}},
			Parts:         []userdata.Part{userdata.Script(str(d.script))},
		})))
		flags := d.flags()
		equal(t, yamlAt(t, parts[0], "spec"), any(map[string]any{
			"cluster": map[string]any{"name": d.text, "apiServerEndpoint": endpoint, "certificateAuthority": authority, "cidr": "172.20.0.0/16"},
			"kubelet": map[string]any{
				"config": map[string]any{"staticPodURLHeader": map[string]any{d.text: []any{d.text}}},
				"flags":  []any{flags[0], flags[1], flags[2]},
			},
		}))
		equal(t, parts[1:], []string{d.script})
	})
}

func TestAL2ReadsBack(t *testing.T) {
	out.Check(t, func(t *rapid.T) {
		d := draw(t)
		parts := partsOf(t, passing(t, boot.Reader{Family: boot.AL2, Merger: boot.Nobody}, userdata.AL2(userdata.AL2Args{
			Cluster: cluster(named(str(d.value))), Labels: d.labels, Taints: d.taints, KubeletFlags: words(d.flag),
			BootstrapArgs: words("--docker-config-json", d.text), Parts: []userdata.Part{userdata.Script(str(d.script))},
		})))
		equal(t, parts[0], d.script)
		equal(t, lastCommand(t, parts[1]), []string{
			"/etc/eks/bootstrap.sh", d.value, "--apiserver-endpoint", endpoint, "--b64-cluster-ca", authority, "--dns-cluster-ip", "172.20.0.10",
			"--kubelet-extra-args", strings.Join(d.flags(), " "), "--docker-config-json", d.text,
		})
	})
}

func TestBottlerocketReadsBack(t *testing.T) {
	out.Check(t, func(t *rapid.T) {
		d := draw(t)
		var document any
		must(t, toml.Unmarshal([]byte(passing(t, boot.Reader{Family: boot.Bottlerocket, Merger: boot.Nobody}, userdata.Bottlerocket(userdata.BottlerocketArgs{
			Cluster: d.cluster, Labels: d.labels, Taints: d.taints,
			Settings: pulumi.Map{"motd": str(d.text), "pki": pulumi.Map{d.text: pulumi.Map{"data": str(d.text)}}},
		}))), &document))
		equal(t, at(document, "settings"), any(map[string]any{
			"motd": d.text,
			"pki":  map[string]any{d.text: map[string]any{"data": d.text}},
			"kubernetes": map[string]any{
				"cluster-name": d.text, "api-server": endpoint, "cluster-certificate": authority, "cluster-dns-ip": "172.20.0.10",
				"node-labels": map[string]any{d.key: d.value}, "node-taints": map[string]any{d.key: []any{d.value + ":NoExecute"}},
			},
		}))
	})
}

var powerShellPiece = regexp.MustCompile(`'((?:[^']|'')*)'|\[char\]0x([0-9A-F]{4})`)

// powerShellValue evaluates single-quoted strings and characters joined by +.
func powerShellValue(t out.T, argument string) string {
	var units []uint16
	rest := powerShellPiece.ReplaceAllStringFunc(argument, func(piece string) string {
		groups := powerShellPiece.FindStringSubmatch(piece)
		if unit, err := strconv.ParseUint(groups[2], 16, 16); err == nil {
			units = append(units, uint16(unit))
		}
		units = append(units, utf16.Encode([]rune(strings.ReplaceAll(groups[1], "''", "'")))...)
		return ""
	})
	equal(t, strings.Trim(rest, "( +)"), "")
	return string(utf16.Decode(units))
}

func TestWindowsReadsBack(t *testing.T) {
	out.Check(t, func(t *rapid.T) {
		d := draw(t)
		text := passing(t, boot.Reader{Family: boot.Windows, Merger: boot.Nobody}, userdata.Windows(userdata.WindowsArgs{Cluster: d.cluster, Labels: d.labels, Taints: d.taints, KubeletFlags: words(d.flag)}))
		call, rest, _ := strings.Cut(text, "</powershell>")
		equal(t, rest, "\n")
		equal(t, serialize.PlainASCII(text), true)
		var got []string
		for _, line := range strings.Split(strings.TrimSpace(call), " `\n  ")[1:] {
			_, argument, _ := strings.Cut(line, " ")
			got = append(got, powerShellValue(t, argument))
		}
		equal(t, got, []string{d.text, endpoint, authority, "172.20.0.10", "172.20.0.0/16", strings.Join(d.flags(), " ")})
	})
}

func TestMergedFormsReadBack(t *testing.T) {
	out.Check(t, func(t *rapid.T) {
		d := draw(t)
		given := []userdata.Part{userdata.Script(str(d.script)), userdata.CloudConfig(pulumi.Map{"final_message": str(d.text)})}
		for _, document := range []string{
			passing(t, boot.Reader{}, userdata.MIME(given...)),
			passing(t, boot.Reader{Family: boot.AL2, Merger: boot.EKS}, userdata.AL2(userdata.AL2Args{Parts: given})),
			passing(t, boot.Reader{Family: boot.AL2023, Merger: boot.EKS}, userdata.AL2023(userdata.AL2023Args{Labels: d.labels, Parts: given})),
		} {
			parts := partsOf(t, document)
			equal(t, slices.Index(parts, d.script), len(parts)-2)
			equal(t, yamlAt(t, parts[len(parts)-1], "final_message"), any(d.text))
		}
	})
}
