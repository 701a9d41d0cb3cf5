package cli_test

import (
	"compress/gzip"
	"encoding/base64"
	"io"
	"regexp"
	"strings"
	"testing"
)

func TestNoSecretReachesAnyOutput(t *testing.T) {
	const marker = "planted7Marker"
	// It is no secret to Pulumi, and is a credential by its form.
	accessKey := "AKIA" + "QZ7RT4WN2LXB5KJD"
	userData := func(name, text string) string {
		return resource(templateType, name, `{"userData": `+secret(quote(encode(text)))+`}`)
	}
	const roleType = "aws:iam/role:Role"
	provider := `"provider": "` + urnOf("pulumi:providers:aws", "p") + `::id"`
	state := export(
		resource("pulumi:providers:aws", "p", `{"defaultTags": `+secret(quote(`{"tags": {"Env": "`+marker+`&", "`+marker+`&": "a"}}`))+`}`),
		resource(roleType, "defaults", `{}`, provider),
		resource(roleType, "value", `{"tags": {"Env": `+secret(`"`+marker+`&"`)+`, "Owner": `+secret(`"`+marker+`"`)+`}}`),
		resource(roleType, "map", `{"tags": `+secret(`{"aws:`+marker+`": "a", "Env": "`+marker+`", "Owner": ["`+marker+`"]}`)+`}`),
		resource(groupType, "list", `{"tags": [{"key": `+secret(`"aws:`+marker+`"`)+`, "value": "a"}]}`),
		resource(groupType, "converted", `{"tags": `+secret(`{"`+marker+`": "`+marker+`"}`)+`}`),
		resource(thing, "output", `{"a": `+secret(`{"`+marker+`": "`+marker+` Calling __str__ on an Output[T] is not supported."}`)+`}`),
		userData("shell", "#!/bin/bash\n"+marker+" )\n"),
		userData("yaml", "#cloud-config\n"+marker+": [\n"),
		userData("toml", "[settings."+marker+"]\n[settings."+marker+"]\n"),
		userData("nodeadm", "apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  "+marker+": 1\n  cluster: {cidr: "+marker+"}\n"),
		resource(templateType, "plain", `{"userData": `+secret(`"#!/bin/sh\n`+marker+`"`)+`}`),
		resource(templateType, "credential", `{"userData": "`+encode("#!/bin/bash\nexport AWS_ACCESS_KEY_ID="+accessKey+" )\n")+`"}`),
	)
	inFolder(t, map[string]string{
		"state.json":  state,
		"broken.json": strings.Replace(state, `"plaintext": "`, `"plaintext": `+marker+`"`, 1),
		"boot.sh":     "#!/bin/bash\nexport AWS_ACCESS_KEY_ID=" + accessKey + " )\n",
		"policy.json": `{"required-tags": {"keys": ["Team"], "allowedValues": {"Env": ["dev"]}},
			"auto-tag": {"enforcementLevel": "advisory", "tags": {"Owner": "payments"}, "onConflict": "error"}}`,
	})
	leaks := []string{marker, strings.ToLower(marker), accessKey}
	for _, format := range []string{"text", "json", "sarif", "markdown"} {
		run(plumbline(), "", "audit", "-c", "policy.json", "--format", format, "--verbose", "state.json", "broken.json").
			expect(t, 2, "[secret]", "broken.json: line 2", "user-data-syntax", "tag-limits").lacks(t, leaks...)
		run(plumbline(), "", "check", "--format", format, "boot.sh").expect(t, 0, "an AWS access key id").lacks(t, leaks...)
		if format != "sarif" {
			run(plumbline(), "", "plan", "-c", "policy.json", "--format", format, "--verbose", "state.json").expect(t, 1, "[secret]").lacks(t, leaks...)
		}
	}
	for _, format := range []string{"text", "json", "csv", "html"} {
		counted := run(plumbline(), "", "tags", "-c", "policy.json", "--by", "tag:Owner", "--format", format, "--verbose", "state.json")
		if format == "html" {
			counted.stdout += pageResources(t, counted.stdout)
		}
		counted.expect(t, 0, "Owner").lacks(t, leaks...)
	}
	for _, flag := range []string{"--write-exceptions", "--write-baseline"} {
		run(plumbline(), "", "audit", "-c", "policy.json", flag, "--verbose", "state.json").expect(t, 0).lacks(t, leaks...)
	}
	outcome{stdout: readFile(t, "policy.json")}.expect(t, 0, `"exceptions"`, "missing-key Team").lacks(t, leaks...)
}

// pageResources unpacks the data behind the search of the census's page.
func pageResources(t *testing.T, page string) string {
	t.Helper()
	packed := regexp.MustCompile(`data-resources="([^"]+)"`).FindStringSubmatch(page)[1]
	reader, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed)))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(reader)
	if err != nil || !strings.Contains(string(text), "[hidden]") {
		t.Fatalf("got %s, %v", text, err)
	}
	return string(text)
}
