package outputs_test

import (
	"errors"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumix"

	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/outputs"
)

type data = map[string]any

type base struct {
	Name pulumi.StringInput
	Zone string
}

type server struct {
	*base
	Zone  pulumix.Output[string]
	Ports []*pulumix.Output[int]
	Unset pulumi.StringOutput
	Next  *server
}

func TestTemplate(t *testing.T) {
	port, text := out.From("port", 80), "pointed at"
	web := server{base: &base{Name: pulumi.String("web"), Zone: "hidden"}, Zone: out.From("zone", "a"), Ports: list(&port)}
	shared := &base{Zone: "z"}
	endpoint := struct {
		Port int                `json:"port"`
		Host pulumi.StringInput `json:"host"`
		Path string             `json:"path,omitempty"`
	}{Port: 80, Host: pulumi.Sprintf(`a"b`)}
	for _, c := range []struct {
		text string
		data any
		want string
	}{
		{"{{.Name}} {{.Zone}} {{range .Ports}}{{.}}{{end}}", web, "web a 80 from port, zone"},
		{"{{if or .Unset .Next}}set{{else}}unset{{end}}", &web, "unset from port, zone"},
		{"{{.A.B.Name}}", data{"A": out.From("outer", data{"B": out.Secret(out.From("inner", web))})}, "secret web from inner, outer, port, zone"},
		{`{{printf "%s %d" .P .N}} {{eq .P "x"}}`, data{"P": pulumi.StringPtr("x"), "N": pulumi.IntPtr(2)}, "x 2 true"},
		{`{{printf "%s" .}}`, out.From("a", &text), "pointed at from a"},
		{"{{range $k, $v := .}}{{$k}}={{$v}} {{end}}", pulumi.StringMap{"b": pulumi.String("2"), "a": pulumi.Sprintf("1")}, "a=1 b=2 "},
		{`{{index . "a-b" 1}}`, data{"a-b": pulumix.Array[int]{pulumix.Val(1), pulumix.Val(2)}}, "2"},
		{`{{index . 7}}`, map[int64]pulumi.Bool{7: true}, "true"},
		{"{{.key}}", map[pulumi.StringOutput]int{pulumi.Sprintf("key"): 1}, "1"},
		{"{{.T.Year}} {{.A}} {{.D}}", data{"T": time.Unix(0, 0).UTC(), "A": out.From("a", netip.IPv6Loopback()), "D": time.Minute}, "1970 ::1 1m0s from a"},
		{"{{range .}}{{.Zone}}{{end}}", list(shared, shared), "zz"},
		{"{{shellQuote .}} {{quote .}}", pulumi.String("it's \"$(é)\""), `'it'\''s "$(é)"' "it's \"$(\u00E9)\""`},
		{`{{define "n"}}<{{.}}>{{end}}{{$x := .Nil}}{{template "n" .A}}`, data{"A": pulumi.String("{{.}}"), "Nil": nil}, "<{{.}}>"},
		{"{{.StringOutput}}:{{.Port}}", struct {
			pulumi.StringOutput
			Port int
		}{pulumi.Sprintf("host"), 80}, "host:80"},
		{`{{join "," .}} {{. | join ""}}`, pulumi.Array{pulumi.Sprintf("a"), pulumi.Int(2)}, "a,2 a2"},
		{`[{{join "," .}}]`, []string(nil), "[]"},
		{"{{indent 2 .}}", "a\n\nb\r\nc\rd\n", "  a\n\n  b\r\n  c\r  d\n"},
		{"{{base64 .S}} {{base64 .B}}", data{"S": pulumi.ToSecret("é"), "B": []byte("é")}, "secret w6k= w6k="},
		{"{{powerShellQuote .}}", "it's $x</powershell>", `('it''s $x' + [char]0x003C + '/powershell>')`},
		{
			"{{toJson .A}} {{toJson .Nil}} {{toJson 1.5}} {{slice .L 1 | toJson}}",
			data{"A": endpoint, "Nil": nil, "L": list(endpoint, endpoint)},
			`{"port":80,"host":"a\"b"} null 1.5 [{"port":80,"host":"a\"b"}]`,
		},
		{"no data", nil, "no data"},
		{"{{.A}}", data{"A": out.Unknown[string]("a"), "Unused": out.Secret(out.From("b", 1))}, "secret unknown from a, b"},
		{"{{.A}}", data{"A": out.From("outer", list(out.Unknown[int]("a"), out.From("b", 1)))}, "unknown from a, b, outer"},
	} {
		if got := out.Describe(outputs.Template(c.text, c.data)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestTemplateErrors(t *testing.T) {
	for _, c := range []struct {
		text string
		data any
		want string
	}{
		{"{{.Nmae}}", server{base: &base{}}, `no entry for key "Nmae"`},
		{"{{.A.B}}", data{"A": pulumi.StringMap{}}, `no entry for key "B"`},
		{`{{index . "b"}}`, pulumi.StringMap{"a": pulumi.String("")}, `no key "b"`},
		{`{{index . 1}}`, list(1), "out of range"},
		{"{{.A}}", nil, "nil data"},
		{"\n{{with .}}{{.A}}{{end}}", data{"A": out.From[*string]("a", nil)}, `text:2:12: executing "text" at <_printing .A>`},
		{`{{printf "%s" .Unset}}`, server{}, "the value is nil"},
		{"{{shellQuote .}}", "\x00", "NUL"},
		{`{{join "," .}}`, []any{"a", nil}, "the value is nil"},
		{`{{join "," .}}`, "a", "and then a list"},
		{"{{indent -1 .}}", "a", "from 0 to"},
		{"{{base64 .A}}", data{"A": nil}, "the value is nil"},
		{"{{toJson .}}", "\xff", "UTF-8"},
		{"{{.A", data{"A": out.Unknown[string]("a")}, "unclosed action"},
		{"", list(out.Unknown[int]("a"), out.Failed[int](errors.New("boom"))), "outputs.Template: boom"},
	} {
		out.MustFail(t, outputs.Template(c.text, c.data), c.want)
	}
}

func TestTemplateErrorsHoldNoSecret(t *testing.T) {
	secret := data{"S": pulumi.ToSecret("MARKER"), "M": data{}}
	for _, text := range []string{"{{range .S}}{{end}}", "{{index .M .S}}", "{{call .S}}", "{{.S.X}}", "{{.S 1}}", "{{slice .S 9}}"} {
		if got := out.MustFail(t, outputs.Template(text, secret), "text:1"); strings.Contains(got, "MARKER") {
			t.Errorf("%s: got %s", text, got)
		}
	}
	out.MustFail(t, outputs.Template("{{.Typo}}", secret), `no entry for key "Typo"`)
}

func TestCycles(t *testing.T) {
	pointer, mapped, sliced := &server{}, data{}, make([]any, 1)
	pointer.Next, mapped["self"], sliced[0] = pointer, mapped, sliced
	output, resolve := out.Pending()
	resolve(data{"self": output})
	for _, cyclic := range []any{pointer, mapped, sliced, output, pulumix.Val(pointer)} {
		out.MustFail(t, outputs.Template("", cyclic), "refers to itself")
		out.MustFail(t, outputs.YAML(cyclic), "refers to itself")
	}
}

func TestDataIsCopiedAtTheCall(t *testing.T) {
	late, resolve := out.Pending()
	given := &struct {
		Late pulumi.Output
		Name string
	}{late, "before"}
	result := outputs.Template("{{.Late}} {{.Name}}", given)
	given.Name = "after"
	resolve("late")
	if got := out.Describe(result); got != "late before" {
		t.Errorf("got %s", got)
	}
}

func TestResourceAsData(t *testing.T) {
	withBucket(t, func(b *bucket) {
		if got := out.Describe(outputs.Template("{{.ID}} {{.Region}}", b)); got != "logs-id north" {
			t.Errorf("got %s", got)
		}
	})
}
