package credential

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
)

// filler makes a made-up credential's body, so that no scanner takes this file for a leak.
func filler(length int) string { return strings.Repeat("a1b2c3d4e5", 6)[:length] }

var examples = []struct {
	before, secret, after string
	kind                  string
	certain               bool
}{
	{"aws_secret_access_key = ", filler(40), "", AWSSecretKey, true},
	{"id ", "AKIA" + strings.ToUpper(filler(16)), "", AWSKeyID, false},
	{"id ", "ASIA" + strings.ToUpper(filler(16)), "", AWSKeyID, false},
	{"gh ", "ghp_" + filler(36), "", "a GitHub token", true},
	{"gh ", "github_pat_" + filler(50), "", "a GitHub token", true},
	{"run ", "glpat-" + filler(20), "", "a GitLab token", true},
	{"run ", "glrt-" + filler(20), "", "a GitLab token", true},
	{"post ", "xoxb-" + "1234567-" + filler(12), "", "a Slack token", true},
	{"https://hooks.slack.com/services/", "T01/B01/" + filler(24), "", "a Slack webhook", true},
	{"use ", "pul-" + filler(40), "", "a Pulumi access token", true},
	{"use ", "npm_" + filler(36), "", "an npm token", true},
	{"use ", "hvs." + filler(24), "", "a Vault token", true},
	{"up ", "tskey-auth-" + filler(6) + "-" + filler(16), "", "a Tailscale key", false},
	{"postgres://shop:", filler(8), "@db/shop", "a password in a URL", false},
	{"Authorization: Bearer ", filler(20), "", "a bearer token", false},
	{`echo "root:`, filler(8), `" | chpasswd`, "a password", false},
	{"mysql --password ", filler(8), "", "a password", false},
	{"curl -u shop:", filler(8), " https://shop.example", "a password", false},
	{"ConvertTo-SecureString '", filler(8), "' -AsPlainText -Force", "a password", false},
	{"API_KEY: ", filler(8), "", "a password or token", false},
	{"licenseKey = ", filler(8), "", "a password or token", false},
	{"DB_PASSWORD=", filler(8), "", "a password or token", false},
	{"-----BEGIN RSA " + "PRIVATE KEY-----\n", filler(40), "", "a private key", true},
}

func TestEachExampleIsFoundAndRedacted(t *testing.T) {
	for _, e := range examples {
		text := e.before + e.secret + e.after
		want := Match{Kind: e.kind, Start: len(e.before), End: len(e.before) + len(e.secret), Certain: e.certain}
		if got := Find(text); !slices.Equal(got, []Match{want}) {
			t.Errorf("Find(%q) = %v, want %v", text, got, want)
		}
		if got := Redact(text); got != e.before+"[redacted]"+e.after {
			t.Errorf("Redact(%q) = %q", text, got)
		}
		if got := Redact("word " + base64.StdEncoding.EncodeToString([]byte(text)) + " more"); got != "word [redacted] more" {
			t.Errorf("Redact of %q in base64 = %q", text, got)
		}
	}
}

func TestEachRuleHasAnExample(t *testing.T) {
	if len(rules) > 32 {
		t.Fatal("rulesByPair has a bit for only 32 rules")
	}
	for i, rule := range rules {
		matched := false
		for _, e := range examples {
			matched = matched || e.kind == rule.kind && compiled()[i].MatchString(e.before+e.secret+e.after)
		}
		if !matched {
			t.Errorf("no example matches %s", rule.pattern)
		}
	}
}

func TestWhatIsFetchedOrNamedIsNoCredential(t *testing.T) {
	texts := []string{"PASSWORD=$(cat /run/a1)", "token: required", "SECRET=shop/db1", "API_KEY=<your-key-1>", "SECRET=arn:aws:ssm:1"}
	for _, verb := range cmdletVerbs {
		texts = append(texts, "$password = "+verb+"-S3SecretValue")
	}
	for _, text := range texts {
		if got := Find(text); len(got) > 0 {
			t.Errorf("Find(%q) = %v", text, got)
		}
	}
}
