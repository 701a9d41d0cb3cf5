package credential

type rule struct {
	kind    string
	hints   []string // three characters or more; one is on every matching line, which spares most lines the expression
	pattern string   // the last group is the credential
	certain bool
}

var rules = []rule{
	{
		AWSSecretKey,
		[]string{"secret"},
		`(?i)secret_?(?:access_?)?key["']?\s*[=: ]\s*["']?([A-Za-z0-9/+]{40})(?:[^A-Za-z0-9/+]|$)`, true,
	},
	{AWSKeyID, []string{"akia", "asia"}, `\b((?:AKIA|ASIA)[A-Z0-9]{16})\b`, false},
	{
		"a GitHub token",
		[]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"},
		`\b(gh[pousr]_[A-Za-z0-9]{36,}|github_pat_\w{50,})`, true,
	},
	{"a GitLab token", []string{"glpat-", "glrt-"}, `\b(gl(?:pat|rt)-[\w-]{20,})`, true},
	{"a Slack token", []string{"xox"}, `\b(xox[abprs]-\d{6,}-[\w-]{10,})`, true},
	{"a Slack webhook", []string{"hooks.slack"}, `hooks\.slack\.com/services/(T\w+/B\w+/\w{20,})`, true},
	{"a Pulumi access token", []string{"pul-"}, `\b(pul-[0-9a-f]{40})\b`, true},
	{"an npm token", []string{"npm_"}, `\b(npm_[A-Za-z0-9]{36})\b`, true},
	{"a Vault token", []string{"hvs."}, `\b(hvs\.[\w-]{24,})`, true},
	{"a Tailscale key", []string{"tskey-"}, `\b(tskey-[a-z]+-\w{6,}-\w{16,})`, false},
	{"a password in a URL", []string{"://"}, `://[^\s/:@"']*:([^\s/@"']{3,})@`, false},
	{"a bearer token", []string{"bearer "}, `(?i)bearer ([\w.~+/=-]{20,})`, false},
	{"a password", []string{"chpasswd"}, `["' ][a-z_][\w-]*:([^\s"']{4,})["']?\s*\|\s*(?:sudo\s+)?chpasswd`, false},
	{"a password", []string{"--password ", "login "}, `(?:--password|docker login[^|;&]* -p) +["']?([^\s"';,]{6,})`, false},
	{"a password", []string{"curl "}, `curl [^|;&]*(?:-u|--user) +["']?[\w.@-]+:([^\s"']{6,})`, false},
	{"a password", []string{"-asplaintext"}, `(?i)ConvertTo-SecureString +(?:-\w+ +)*["']([^"'\s]{6,})["']`, false},
	{
		"a password or token",
		[]string{"pass", "secret", "token", "apikey", "api_key", "api-key", "license"},
		`(?i)(?:password|passwd|passphrase|_pass|secret|token|(?:api|secret|license)[_-]?key)["']?\s*[=:]\s*["']?([^\s"';,]{6,})`, false,
	},
}
