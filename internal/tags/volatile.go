package tags

import (
	"regexp"
	"strings"
)

var (
	commitValue = regexp.MustCompile(`^[0-9a-f]{40}$`)
	timeValue   = regexp.MustCompile(`^\d{4}-?\d\d-?\d\d[T ]\d\d:?\d\d`)
	// These see a key in lower case, without its separators.
	volatileKey = regexp.MustCompile(`(commit(id|sha|hash)?|^sha|git(sha|hash|rev|revision|head)|(build|run|pipeline|job|deploy|deployment)(id|number|time|date)|` +
		`timestamp|(deployed|updated|modified)(at|on)|last(deployed|updated|modified))$`)
	fixedTimeKey = regexp.MustCompile(`creat|expir|start|until|after`)
	separators   = strings.NewReplacer("-", "", "_", "", " ", "", ".", "", ":", "", "/", "")
)

// Volatile reports whether a tag looks as if its value changes with each run: a commit, a build's number or the time.
func Volatile(tag Tag) bool {
	value := tag.Value.Str()
	if !tag.Value.Unknown() && !strings.ContainsAny(value, "0123456789") {
		return false
	}
	key := strings.ToLower(separators.Replace(tag.Key))
	return commitValue.MatchString(value) || (volatileKey.MatchString(key) || timeValue.MatchString(value)) && !fixedTimeKey.MatchString(key)
}
