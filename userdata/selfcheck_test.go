package userdata_test

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	out "github.com/plumbline-iac/plumbline/internal/dev/outputtest"
	"github.com/plumbline-iac/plumbline/userdata"
)

func TestPoliciesJudgeEveryFamily(t *testing.T) {
	eachFamily(t, func(t *testing.T, build func(node) pulumi.StringOutput) {
		for _, bad := range []string{"bm9wZQ==", "${ca}", certificate, base64.StdEncoding.EncodeToString([]byte(authority))} {
			out.MustFail(t, build(node{cluster: cluster(func(c *userdata.Cluster) { c.CertificateAuthority = str(bad) })}), "certificate")
		}
		out.MustFail(t, build(node{cluster: cluster(func(c *userdata.Cluster) { c.Endpoint = str("http://eks.example.com") })}), "https")
		out.MustFail(t, build(node{cluster: cluster(), labels: pulumi.StringMap{"node-role.kubernetes.io/worker": str("")}}), "node-role.kubernetes.io/worker")
		out.MustFail(t, build(node{cluster: cluster(named(str("{0xc000137180}")))}), "unresolved-output")

		got := out.MustFail(t, build(node{cluster: cluster(func(c *userdata.Cluster) { c.Endpoint = secret("MARKER") })}), "https")
		if strings.Contains(got, "MARKER") {
			t.Errorf("got %s", got)
		}
	})
}

func TestSizeLimit(t *testing.T) {
	const limit = 16384
	script := func(padding int) userdata.Part {
		return userdata.Script(str(bash + "#" + strings.Repeat("x", padding)))
	}
	room := limit - len(decode(t, userdata.MIME(script(0))))
	equal(t, len(decode(t, userdata.MIME(script(room)))), limit)
	out.MustFail(t, userdata.MIME(script(room+1)), "user-data-size")
	out.MustFail(t, userdata.AL2023(userdata.AL2023Args{Cluster: newCluster(), Parts: []userdata.Part{script(limit)}}), "user-data-size")
}

func TestBrokenScripts(t *testing.T) {
	const broken = bash + "if MARKER; then\n"
	out.MustFail(t, userdata.MIME(userdata.Script(str(broken))), "user-data-syntax", "parts[0], line 2")
	if got := out.MustFail(t, userdata.MIME(userdata.Script(secret(broken))), "user-data-syntax"); strings.Contains(got, "MARKER") {
		t.Errorf("got %s", got)
	}
	out.MustFail(t, userdata.MIME(userdata.Script(str(bash+"echo <CLUSTER> >>/etc/a\n"))), "user-data-placeholder")
	out.MustFail(t, userdata.AL2023(userdata.AL2023Args{Parts: []userdata.Part{userdata.Script(str(bash + "/etc/eks/bootstrap.sh shop\n"))}}), "eks-bootstrap")
}

func TestDollarsStayText(t *testing.T) {
	for _, name := range []pulumi.StringPtrInput{str("$(id) ${HOME}"), secret("$(id) ${HOME}")} {
		data := decode(t, userdata.AL2023(userdata.AL2023Args{Cluster: cluster(named(name))}))
		equal(t, yamlAt(t, partsOf(t, data)[0], "spec", "cluster", "name"), any("$(id) ${HOME}"))
	}
}

func TestOddScriptsAreNotRefused(t *testing.T) {
	for _, script := range []string{
		bash + "cat >/etc/fail2ban/filter.d/app.conf <<'EOF'\nfailregex = ^<HOST> denied\nEOF\n",
		bash + `sed -i "s/<REGION>/$REGION/" /etc/app.conf` + "\n",
		bash + "docker ps --format '{{.Names}}'\nsort <INPUT >OUTPUT\n",
		bash + "TOKEN=$(aws ssm get-parameter --name /app/token1)\n",
		bash + "((cd /tmp; ls) || true)\n",
		bash + "tail -n +4 \"$0\" | base64 -d | tar xz\nexit 0\nH4sI((( '\n",
		"#!/usr/bin/env python3\nprint(\"it's (\")\n",
	} {
		if _, err := out.Text(userdata.MIME(userdata.Script(str(script)))); err != nil {
			t.Errorf("%q: %v", script, err)
		}
	}
}
