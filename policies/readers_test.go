package policies_test

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"github.com/plumbline-iac/plumbline/check"
	"github.com/plumbline-iac/plumbline/check/checktest"
	"github.com/plumbline-iac/plumbline/policies"
)

func ExampleTagsOf() {
	group := checktest.Resource("aws:autoscaling/group:Group", "web", checktest.Props{
		"tags": []checktest.Props{{"key": "Env", "value": "prod", "propagateAtLaunch": true}},
	})
	tags, _ := policies.TagsOf(new(check.Pass), group)
	fmt.Println(tags.Get("Env"), tags.Get("Env").Path(), tags.Get("Owner").Absent())
	// Output: "prod" tags[0] true
}

func ExampleUserDataOf() {
	instance := checktest.Resource("aws:ec2/instance:Instance", "web", checktest.Props{"userData": "#!/bin/sh\nsetenforce 0\n"})
	for _, data := range policies.UserDataOf(new(check.Pass), instance) {
		for _, part := range data.Parts {
			if at := strings.Index(part.Body, "setenforce 0"); at >= 0 && part.Format == policies.ShellScript {
				fmt.Println(part.At(at, check.Finding{Fault: "SELinux is switched off"}).Message())
			}
		}
	}
	// Output: userData, line 2: SELinux is switched off
}

func ExampleTemplatesOf() {
	template := checktest.Resource("aws:ec2/launchTemplate:LaunchTemplate", "web", checktest.Props{"name": "web", "imageId": "ami-1"})
	group := checktest.Resource("aws:autoscaling/group:Group", "web", checktest.Props{"launchTemplate": checktest.Props{"name": "web"}})
	stack := &check.Stack{Resources: []*check.Resource{template, group}}
	fmt.Println(policies.TemplatesOf(new(check.Pass), stack, group)[0].Data.Get("imageId"))
	// Output: "ami-1"
}

func TestTagsOf(t *testing.T) {
	const vpc = "aws:ec2/vpc:Vpc"
	describe := check.Policy{Name: "p", Checks: check.Checks{Resource: func(pass *check.Pass, resource *check.Resource) {
		if tags, taggable := policies.TagsOf(pass, resource); taggable {
			words := []string{fmt.Sprint("Env=", tags.Get("Env"), " complete=", tags.Complete())}
			for key, value := range tags.All() {
				words = append(words, check.Quote(key, value.Secret())+"@"+value.Path())
			}
			pass.Report(check.Finding{Fault: strings.Join(words, " ")})
		}
	}}}
	resources := []*check.Resource{
		checktest.Resource(vpc, "over", checktest.Props{"tags": checktest.Props{"Env": "prod"}}),
		checktest.Resource(vpc, "default", nil),
		checktest.Resource("aws:autoscaling/group:Group", "group", nil),
		checktest.Resource("aws:ec2/route:Route", "untaggable", nil),
		checktest.Resource("aws:new/thing:Thing", "new", nil),
	}
	for _, resource := range resources {
		resource.Provider = checktest.Resource("pulumi:providers:aws", "aws", checktest.Props{"defaultTags": checktest.Props{"tags": checktest.Props{"Env": "dev"}}})
	}
	resources = append(resources,
		checktest.Resource(vpc, "later", checktest.Props{"tags": checktest.Unknown()}),
		checktest.Resource(vpc, "secret", checktest.Props{"tags": checktest.Secret(checktest.Props{"Env": "x"})}),
		checktest.Resource("aws:iam/role:Role", "role", checktest.Props{"tags": checktest.Props{"env": "x"}}),
	)
	checktest.Expect(t, describe, checktest.Case{Resources: resources},
		`over advisory: Env="prod" complete=true "Env"@tags.Env`, `default advisory: Env="dev" complete=true "Env"@tags`,
		`group advisory: Env=null complete=true`, `new unchecked: does not know`, `later advisory: Env=[unknown] complete=false`,
		`secret advisory: Env=[secret] complete=true [secret]@tags`, `role advisory: Env="x"`)
}

func TestUserDataOf(t *testing.T) {
	const document = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=B\n\n--B\nContent-Type: text/cloud-config\n\nruncmd: []\n" +
		"--B\nContent-Type: text/x-shellscript\n\n#!/bin/sh\necho hunter2\n--B--\n"
	describe := check.Policy{Name: "p", Checks: check.Checks{Resource: func(pass *check.Pass, resource *check.Resource) {
		for _, data := range policies.UserDataOf(pass, resource) {
			for _, part := range data.Parts {
				pass.Report(part.At(strings.Index(part.Body, "echo"), check.Finding{Fault: fmt.Sprint(part.Format, " secret=", data.Secret)}))
			}
		}
	}}}
	template := func(name string, value any) *check.Resource {
		return checktest.Resource("aws:ec2/launchTemplate:LaunchTemplate", name, checktest.Props{"userData": value})
	}
	outcome := checktest.Expect(t, describe, checktest.Case{Resources: []*check.Resource{
		template("mime", checktest.Secret(base64.StdEncoding.EncodeToString([]byte(document)))),
		template("later", checktest.Unknown()), template("broken", "H4sIAAAAAAAAA///"), template("none", nil),
	}},
		"mime advisory: userData part 1, line 7: cloud-config secret=true", "mime advisory: userData part 2, line 12: shell",
		"later unchecked: not known yet", "broken unchecked: could not be decoded")
	if strings.Contains(fmt.Sprint(outcome.Findings), "hunter2") {
		t.Errorf("got %v", outcome.Findings)
	}
}
