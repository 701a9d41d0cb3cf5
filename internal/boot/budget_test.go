package boot

import (
	"compress/gzip"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/internal/harness"
)

func gzipped(t *testing.T, text string) property.Map {
	t.Helper()
	var zipped strings.Builder
	writer := gzip.NewWriter(&zipped)
	if _, err := writer.Write([]byte(text)); err != nil || writer.Close() != nil {
		t.Fatal("gzip failed", err)
	}
	return property.NewMap(map[string]property.Value{"userData": property.New(base64.StdEncoding.EncodeToString([]byte(zipped.String())))})
}

func TestAStackDecompressesOnlySoMuch(t *testing.T) {
	var stack harness.Scope
	decode := func(inputs property.Map) *Document {
		resource := &check.Resource{Type: "aws:ec2/launchTemplate:LaunchTemplate", Inputs: inputs}
		stack.Add(resource)
		return Of(resource)[0]
	}
	bomb, read := gzipped(t, "#!/bin/sh\n"+strings.Repeat(":\n", 500_000)), 0
	for range 40 {
		if d := decode(bomb); d.Readable() {
			read++
		} else if d.Unknown != overAllowance {
			t.Fatalf("it is unread with the reason %q", d.Unknown)
		}
	}
	if read < 16 || read > 17 {
		t.Errorf("%d scripts of 1 MB were read", read)
	}
	if d := decode(gzipped(t, "#!/bin/sh\necho ready\n")); !d.Readable() {
		t.Errorf("an ordinary script after them is unread: %s", d.Unknown)
	}
}
