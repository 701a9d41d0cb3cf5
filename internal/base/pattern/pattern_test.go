package pattern

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestATypeMatchesInBothSpellings(t *testing.T) {
	for pattern, want := range map[string]bool{
		"aws:ec2/vpc:Vpc": true, "aws:ec2:Vpc": true, "aws:ec2:*": true, "aws:ec2/*": true, "*:Vpc": true, "*::main": true,
		"aws:ec2:vpc": false, "aws:ec2:VpcEndpoint": false, "aws:ec2:V": false, "*::mai": false,
	} {
		list, err := Parse([]string{pattern})
		if got := list.Match("aws:ec2/vpc:Vpc", "urn:pulumi:dev::shop::aws:ec2/vpc:Vpc::main"); err != nil || got != want {
			t.Errorf("%s: got %v, %v", pattern, got, err)
		}
	}
}

func TestTheIndexAgreesWithRegularExpressions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(letters string, longest int) string {
		text := make([]byte, random.IntN(longest))
		for i := range text {
			text[i] = letters[random.IntN(len(letters))]
		}
		return string(text)
	}
	matches := 0
	for range 30 {
		expressions := map[string]*regexp.Regexp{}
		var patterns []string
		for range random.IntN(4 * fewPatterns) {
			pattern := word("aab:b*", 10)
			patterns, expressions[pattern] = append(patterns, pattern), regexp.MustCompile("^"+strings.ReplaceAll(pattern, "*", ".*")+"$")
		}
		x := newIndex(patterns)
		for range 100 {
			text, got := word("aab:b", 12), map[string]bool{}
			x.each(text, func(pattern string) bool {
				got[pattern] = true
				return true
			})
			matches += len(got)
			for pattern, expression := range expressions {
				if got[pattern] != expression.MatchString(text) {
					t.Fatalf("%q on %q: got %v", pattern, text, got[pattern])
				}
			}
		}
	}
	if matches < 1000 {
		t.Errorf("only %d matches were tried", matches)
	}
}

func TestUnmatched(t *testing.T) {
	known := Known{Types: func() []string {
		return []string{"aws-native:ec2:Vpc", "aws:ec2/vpc:Vpc", "aws:ecs/service:Service", "aws:s3/bucket:Bucket", "aws:autoscaling/group:Group"}
	}}
	if misses := known.Unmatched([]string{"aws:ec2:Vpc", "aws:s3/*", "*", "*::web", "aws-native:*"}); len(misses) > 0 {
		t.Errorf("got %v", misses)
	}
	for _, want := range []Miss{
		{Pattern: "aws:ec2:vpc", Suggestion: "aws:ec2:Vpc"},
		{Pattern: "aws:ec2/vpc:VPC", Suggestion: "aws:ec2/vpc:Vpc"},
		{Pattern: "aws:ecs:Servcie", Suggestion: "aws:ecs:Service"},
		{Pattern: "aws:autoscalling/*", Suggestion: "aws:autoscaling/*"},
		{Pattern: "aws.s3.*", Suggestion: "aws:s3:*"},
		{Pattern: "s3:Bucket", Suggestion: "aws:s3:Bucket"},
		{Pattern: "aws:storage:Bucket", Suggestion: "aws:s3/bucket:Bucket"},
		{Pattern: "aws:nothing:Like"},
		{Pattern: "gcp:storage:Bucket", Foreign: true},
		{Pattern: "kubernetes:*", Foreign: true},
		{Pattern: "awsx:ec2:Vpc", Suggestion: "aws:ec2:Vpc", Foreign: true},
	} {
		// Each setting that holds a wrong pattern gets its warning.
		for range 2 {
			if got := known.Unmatched([]string{want.Pattern, "aws:s3/*", want.Pattern}); !slices.Equal(got, []Miss{want}) {
				t.Errorf("got %#v, want %#v", got, want)
			}
		}
	}
}

func BenchmarkMatch(b *testing.B) {
	const urn = "urn:pulumi:prod::shop::aws:s3/bucket:Bucket::"
	for name, format := range map[string]string{"exact": urn + "logs-%d", "suffix": "*::logs-%d", "infix": "*::logs-%d-*"} {
		patterns := make([]string, 7700)
		for i := range patterns {
			patterns[i] = fmt.Sprintf(format, i)
		}
		list, err := Parse(patterns)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err != nil || list.Match("aws:s3/bucket:Bucket", urn+"logs-9999") {
					b.Fatal(err)
				}
			}
		})
	}
}
