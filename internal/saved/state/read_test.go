package state

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/pulumi/pulumi/sdk/v3/go/property"
	"golang.org/x/text/encoding/unicode"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

const (
	prefix      = "urn:pulumi:prod::shop::"
	providerURN = prefix + "pulumi:providers:aws::east"
	vpcURN      = prefix + "aws:ec2/vpc:Vpc::café::a"
	signature   = `"4dabf18193072939515e22adb298388d":`
	secretSig   = signature + `"1b47061264138c4ac30d75fd1eb44270"`
)

const deployment = `{"manifest": {}, "resources": [
  {"urn": "` + providerURN + `", "type": "pulumi:providers:aws", "inputs": {"region": "us-east-1"}},
  {"urn": "` + vpcURN + `", "type": "aws:ec2/vpc:Vpc", "delete": true, "inputs": {"tags": {"Owner": "old"}}},
  {"urn": "` + vpcURN + `", "type": "aws:ec2/vpc:Vpc", "provider": "` + providerURN + `::id-1", "external": true,
   "inputs": {"__meta": 1, "tags": {"__defaults": [], "Owner": "Zoë"}}, "outputs": {"id": "vpc-1"},
   "ignoreChanges": ["tags"], "propertyDependencies": {"tags": ["` + providerURN + `"], "none": null}}
]}`

const export = `{"version": 3, "deployment": ` + deployment + "}\n"

func readAll(input string) ([]*Stack, error) {
	var stacks []*Stack
	err := Read(strings.NewReader(input), nil, func(stack *Stack) { stacks = append(stacks, stack) })
	return stacks, err
}

func readOne(t *testing.T, input string) *Stack {
	t.Helper()
	stacks, err := readAll(input)
	if err != nil || len(stacks) != 1 {
		t.Fatalf("got %d stacks and the error %v", len(stacks), err)
	}
	return stacks[0]
}

func zstandard(text string) string { return string(zstd.EncodeTo(nil, []byte(text))) }

func gzipped(text string) string {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	_, _ = io.WriteString(writer, text)
	_ = writer.Close()
	return buffer.String()
}

func utf16(order unicode.Endianness, bom unicode.BOMPolicy, text string) string {
	encoded, _ := unicode.UTF16(order, bom).NewEncoder().String(text)
	return encoded
}

func withInputs(inputs string) string {
	return `{"version": 3, "deployment": {"resources": [{"urn": "` + vpcURN + `", "inputs": ` + inputs + `}]}}`
}

func TestEveryFormGivesTheSameStack(t *testing.T) {
	powerShell := utf16(unicode.LittleEndian, unicode.UseBOM, strings.ReplaceAll(export, "\n", "\r\n"))
	for name, input := range map[string]string{
		"export":                 export,
		"version 1":              `{"version": 1, "deployment": ` + deployment + `}`,
		"version 4, sorted keys": `{"deployment": ` + deployment + `, "features": ["taint"], "version": 4}`,
		"checkpoint":             `{"version": 3, "checkpoint": {"stack": "organization/shop/prod", "latest": ` + deployment + `}}`,
		"unversioned checkpoint": `{"stack": "prod", "config": {}, "latest": ` + deployment + `}`,
		"gzip":                   gzipped(export),
		"zstd":                   zstandard(export),
		"UTF-8 BOM":              "\ufeff" + export,
		"PowerShell":             powerShell,
		"gzipped PowerShell":     gzipped(powerShell),
		"big-endian":             utf16(unicode.BigEndian, unicode.UseBOM, export),
	} {
		t.Run(name, func(t *testing.T) {
			stack := readOne(t, input)
			if stack.Name != "shop/prod" || len(stack.Resources) != 2 {
				t.Fatalf("got %q with %d resources", stack.Name, len(stack.Resources))
			}
			vpc := stack.Resources[1]
			want := property.NewMap(map[string]property.Value{"tags": property.New(map[string]property.Value{"Owner": property.New("Zoë")})})
			if !property.New(vpc.Inputs).Equals(property.New(want)) {
				t.Errorf("got the inputs %#v", vpc.Inputs)
			}
			if vpc.Name != "café::a" || vpc.Type != "aws:ec2/vpc:Vpc" || vpc.Line != 4 || !vpc.External {
				t.Errorf("got %q of type %q on line %d, external %t", vpc.Name, vpc.Type, vpc.Line, vpc.External)
			}
			if vpc.Provider != &stack.Resources[0].Resource || vpc.Outputs().Get("id").AsString() != "vpc-1" {
				t.Errorf("got the provider %v and the outputs %#v", vpc.Provider, vpc.Outputs())
			}
			if !slices.Equal(vpc.IgnoreChanges, []string{"tags"}) || len(vpc.PropertyDependencies) != 1 {
				t.Errorf("got ignoreChanges %q and dependencies %q", vpc.IgnoreChanges, vpc.PropertyDependencies)
			}
		})
	}
}

func TestStacksWithNoResources(t *testing.T) {
	for input, name := range map[string]string{
		`{"version": 3, "deployment": {"manifest": {}}}`:                   "",
		`{"version": 3, "deployment": {"resources": null}}`:                "",
		`{"version": 3, "deployment": null}`:                               "",
		`{"version": 3, "checkpoint": {"stack": "organization/shop/new"}}`: "shop/new",
	} {
		if stack := readOne(t, input); stack.Name != name || len(stack.Resources) != 0 {
			t.Errorf("%s: got %+v", input, stack)
		}
	}
}

func TestDocumentsOneAfterAnother(t *testing.T) {
	stacks, err := readAll(export + strings.ReplaceAll(export, ":prod:", ":dev:"))
	if err != nil || len(stacks) != 2 || stacks[1].Name != "shop/dev" || stacks[1].Resources[1].Line != 11 {
		t.Fatalf("got %v, %v", stacks, err)
	}
}

func TestSpecialValues(t *testing.T) {
	for name, test := range map[string]struct {
		json string
		is   func(property.Value) bool
	}{
		"encrypted": {`{` + secretSig + `, "ciphertext": "v1:abc"}`, func(v property.Value) bool {
			return prop.IsSecret(v) && prop.IsEncrypted(v)
		}},
		"plaintext": {`{"plaintext": "{\"a\":[1],\"__defaults\":[]}", ` + secretSig + `}`, func(v property.Value) bool {
			return prop.IsSecret(v) && v.AsMap().Len() == 1 && v.AsMap().Get("a").AsArray().Get(0).AsNumber() == 1
		}},
		"unknown":    {`"04da6b54-80e4-46f7-96ec-b56ff0331ba9"`, property.Value.IsComputed},
		"newer kind": {`{` + signature + `"ffff"}`, property.Value.IsComputed},
		"asset": {`{` + signature + `"c44067f5952c0a294b673a41bacd8c17", "text": "hi"}`, func(v property.Value) bool {
			return v.AsAsset().Text == "hi"
		}},
		"archive": {
			`{` + signature + `"0def7320c3a5731c473e5ecbe6d01bc7", "assets": {"a": {` + signature + `"c44067f5952c0a294b673a41bacd8c17"}, "b": 1}}`,
			func(v property.Value) bool { return len(v.AsArchive().Assets) == 1 },
		},
		"reference": {`{` + signature + `"5cf8f73096256a8f31e491e813e4eb8e", "urn": "` + vpcURN + `"}`, property.Value.IsResourceReference},
		"bytes": {`{` + signature + `"803fd3297a5875dc03ca845dda5d2a98", "value": "/w=="}`, func(v property.Value) bool {
			return v.AsString() == "\xff"
		}},
		"infinity": {`{` + signature + `"` + floatSignature + `", "value": "7ff0000000000000"}`, func(v property.Value) bool {
			return math.IsInf(v.AsNumber(), 1)
		}},
		"empty list": {`[]`, property.Value.IsArray},
		"empty map":  {`{}`, property.Value.IsMap},
	} {
		t.Run(name, func(t *testing.T) {
			if got := readOne(t, withInputs(`{"x": `+test.json+`}`)).Resources[0].Inputs.Get("x"); !test.is(got) {
				t.Errorf("got %#v", got)
			}
		})
	}
}

func nested(depth int) string { return strings.Repeat("[", depth) + strings.Repeat("]", depth) }

func TestErrorsNameTheCauseAndQuoteNothing(t *testing.T) {
	const marker = "hunter2"
	for name, test := range map[string]struct{ input, want string }{
		"empty":          {" \n", "it is empty"},
		"cut short":      {export[:200], "cut short"},
		"gzip cut short": {gzipped(export)[:100], "cut short"},
		"message first":  {"warning: " + marker + "\n" + export, "line 1 is not JSON"},
		"message last":   {export + marker, "line 8 is not JSON"},
		"bad JSON":       {withInputs("{\n\n\"" + marker + "\": " + marker + "}"), "line 3 is not valid JSON"},
		"Latin-1":        {withInputs("{\n\"a\": \"" + marker + "\xe9 \"}"), "line 2 is not UTF-8"},
		"UTF-16, no BOM": {utf16(unicode.LittleEndian, unicode.IgnoreBOM, export), "byte order mark"},
		"zstd cut short": {zstandard(export)[:100], "cut short"},
		"newer":          {`{"version": 5, "deployment": {}}`, "state version 5"},
		"config":         {`{"all": "advisory"}`, "not a stack export"},
		"list":           {`[1]`, "not a stack export"},
		"workflow":       {`{"steps": [{"run": "make"}], "deployment": {"replicas": 1}}`, "not a stack export"},
		"Terraform":      {`{"version": 4, "terraform_version": "1.9.0", "resources": []}`, "Terraform state"},
		"events":         {`{"sequence": 0}`, "engine events"},
		"failed preview": {`{"diagnostics": [{"severity": "error", "message": "` + marker + `"}]}`, "preview that failed"},
		"bad URN":        {`{"deployment": {"resources": [{"urn": "` + marker + `"}]}}`, "no valid URN"},
		"wrong kind":     {withInputs(`"` + marker + `"`), `"inputs" has a string where an object belongs`},
		"bad secret":     {withInputs(`{"a": {` + secretSig + `, "plaintext": "` + marker + `"}}`), "plaintext of a secret"},
		"deep":           {withInputs(`{"a": ` + nested(maxDepth+1) + `}`), "256 levels"},
		"deep secret":    {withInputs(`{"a": {` + secretSig + `, "plaintext": "` + nested(maxDepth) + `"}}`), "256 levels"},
		"wide":           {withInputs(`{"a": [` + strings.Repeat("0,", maxValues) + `0]}`), "500,000 values"},
		"very deep":      {nested(100_000), "256 levels"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := readAll(test.input)
			if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), marker) {
				t.Errorf("got %v, want %q", err, test.want)
			}
		})
	}
}

func TestOutputsTooDeepAreUnknown(t *testing.T) {
	stack := readOne(t, withInputs(`{}, "outputs": {"id": "vpc-1", "a": `+nested(maxDepth+1)+`}`))
	if outputs := stack.Resources[0].Outputs(); !outputs.Get("a").HasComputed() || !outputs.Get("id").IsString() {
		t.Errorf("got the id %#v", outputs.Get("id"))
	}
}

// endless repeats a byte.
type endless byte

func (e endless) Read(buffer []byte) (int, error) {
	for i := range buffer {
		buffer[i] = byte(e)
	}
	return len(buffer), nil
}

func TestLimitsStopTheReading(t *testing.T) {
	for name, test := range map[string]struct {
		input   io.Reader
		want    error
		maxRead int64
	}{
		"endless string": {io.MultiReader(strings.NewReader(`{"a": "`), endless('a')), errResourceTooLarge, maxResourceSize + 1<<20},
		"endless space":  {endless(' '), errResourceTooLarge, maxResourceSize + 1<<20},
		"gzip bomb":      {strings.NewReader(strings.Repeat(gzipped(strings.Repeat(" ", 1<<20)), 4096)), errBomb, 128 << 10},
	} {
		t.Run(name, func(t *testing.T) {
			input := &counter{reader: test.input}
			if err := Read(input, nil, func(*Stack) {}); !errors.Is(err, test.want) || input.size > test.maxRead {
				t.Errorf("got %v after %d bytes", err, input.size)
			}
		})
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		export, previewJSON, gzipped(export), utf16(unicode.LittleEndian, unicode.UseBOM, export),
		`{"checkpoint": {"stack": "a", "latest": ` + deployment + `}}`,
		withInputs(`{"a": {` + secretSig + `, "plaintext": "{\"b\":[1.5,null,true]}"}}`),
		withInputs(`{"a": {` + signature + `"0def7320c3a5731c473e5ecbe6d01bc7", "assets": {"a": {` + signature + `"c44067f5952c0a294b673a41bacd8c17"}}}}`),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, input string) {
		stacks, err := readAll(input)
		if err == nil && len(stacks) == 0 {
			t.Error("got neither a stack nor an error")
		}
		for _, stack := range stacks {
			for _, resource := range stack.Resources {
				if resource.Outputs(); NameOf(resource.URN) == "" || resource.Line < 1 {
					t.Errorf("got %q on line %d", resource.URN, resource.Line)
				}
			}
		}
	})
}
