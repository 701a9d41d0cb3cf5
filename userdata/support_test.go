package userdata_test

import (
	_ "embed"
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"go.yaml.in/yaml/v3"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/userdata"
)

//go:embed testdata/ca.pem
var certificate string

var authority = base64.StdEncoding.EncodeToString([]byte(certificate))

const endpoint = "https://0123456789ABCDEF.gr7.us-west-2.eks.amazonaws.com"

type str = pulumi.String

func cluster(changes ...func(*userdata.Cluster)) *userdata.Cluster {
	c := &userdata.Cluster{Name: str("shop"), Endpoint: str(endpoint), CertificateAuthority: str(authority), ServiceCIDR: str("172.20.0.0/16")}
	for _, change := range changes {
		change(c)
	}
	return c
}

func named(name pulumi.StringPtrInput) func(*userdata.Cluster) {
	return func(c *userdata.Cluster) { c.Name = name }
}

func inRange(cidr string) func(*userdata.Cluster) {
	return func(c *userdata.Cluster) { c.ServiceCIDR = str(cidr) }
}

func words(items ...string) pulumi.StringArray { return pulumi.ToStringArray(items) }

func must(t out.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// decode returns what an instance would get.
func decode(t out.T, output pulumi.StringOutput) string {
	t.Helper()
	encoded, err := out.Text(output)
	must(t, err)
	data, err := base64.StdEncoding.DecodeString(encoded)
	must(t, err)
	return string(data)
}

func partsOf(t out.T, document string) []string {
	t.Helper()
	message, err := mail.ReadMessage(strings.NewReader(document))
	must(t, err)
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	must(t, err)
	var parts []string
	for reader := multipart.NewReader(message.Body, parameters["boundary"]); ; {
		part, err := reader.NextRawPart()
		if errors.Is(err, io.EOF) {
			return parts
		}
		must(t, err)
		var body io.Reader = part
		if part.Header.Get("Content-Transfer-Encoding") == "base64" {
			body = base64.NewDecoder(base64.StdEncoding, part)
		}
		content, err := io.ReadAll(body)
		must(t, err)
		parts = append(parts, string(content))
	}
}

// at returns the value at a path of keys.
func at(document any, path ...string) any {
	for _, key := range path {
		table, _ := document.(map[string]any)
		document = table[key]
	}
	return document
}

func yamlAt(t out.T, text string, path ...string) any {
	t.Helper()
	var document any
	must(t, yaml.Unmarshal([]byte(text), &document))
	return at(document, path...)
}

// lastCommand returns the words of a script's last command. Nothing is run: a command substitution is an error.
func lastCommand(t out.T, script string) []string {
	t.Helper()
	// The parser, unlike a shell, reads CRLF as LF.
	const carriageReturn = "\U000F000D"
	file, err := syntax.NewParser().Parse(strings.NewReader(strings.ReplaceAll(script, "\r", carriageReturn)), "")
	must(t, err)
	fields, err := expand.Fields(nil, file.Stmts[len(file.Stmts)-1].Cmd.(*syntax.CallExpr).Args...)
	must(t, err)
	for i, field := range fields {
		fields[i] = strings.ReplaceAll(field, carriageReturn, "\r")
	}
	return fields
}
