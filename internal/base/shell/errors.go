package shell

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Error is a syntax error.
type Error struct {
	// Text quotes only the shell's own words and operators.
	Text         string
	Line, Column int
	// Certain is set where bash is known to refuse the script too. This parser is stricter in places.
	Certain bool
}

func errorAt(at syntax.Pos, text string) *Error {
	line, column := position(at)
	return &Error{Text: text, Line: line, Column: column}
}

// grammarErrors are the parser's words for faults in the grammar that it shares with bash.
var grammarErrors = []string{
	"can only be used in a", "can only be used to end", "can only be used to close a subshell", "can only be used to close a block",
	"must be followed by `then`", "must be followed by `do`", "must end with", "can only immediately follow",
}

func describe(err error, text string) *Error {
	parseError, ok := errors.AsType[syntax.ParseError](err)
	if !ok {
		if language, ok := errors.AsType[syntax.LangError](err); ok {
			return errorAt(language.Pos, language.Feature+" is not bash")
		}
		return &Error{Text: err.Error(), Line: 1}
	}
	// What follows a colon is the script's own text.
	words, _, _ := strings.Cut(parseError.Text, ": ")
	described := errorAt(parseError.Pos, words)
	if word, unclosed := strings.CutPrefix(parseError.Text, "unclosed here-document "); unclosed {
		return describeHereDocument(described, strings.Trim(word, "`'\""), text)
	}
	inGrammar := parseError.Incomplete || slices.ContainsFunc(grammarErrors, func(sure string) bool { return strings.Contains(words, sure) })
	described.Certain = inGrammar && !strings.Contains(text, "expand_aliases") && !strings.Contains(text, "\x00") && failsWhenRead(text, described.Line)
	return described
}

// failsWhenRead reports whether a script still fails without the text that bash parses only when it expands it.
func failsWhenRead(text string, line int) bool {
	eager, known := withoutLazyText(text, line)
	if !known {
		return false
	}
	for _, err := range reached(eager, syntax.LangBash) {
		if parseError, failed := errors.AsType[syntax.ParseError](err); failed {
			return !strings.Contains(parseError.Text, "here-doc") &&
				(parseError.Incomplete || slices.ContainsFunc(grammarErrors, func(sure string) bool { return strings.Contains(parseError.Text, sure) }))
		}
	}
	return false
}

// describeHereDocument looks for the line that was meant to end the document. bash lets one run to the end of the file,
// so it is a certain fault only where commands are swallowed.
func describeHereDocument(described *Error, word, text string) *Error {
	lines := strings.Split(text, "\n")
	for i := described.Line; i < len(lines); i++ {
		if strings.TrimSpace(lines[i]) == word {
			// An expansion in a document may have misled the parser.
			stripsTabs := strings.Contains(lines[max(described.Line, 1)-1], "<<-")
			if slices.Contains(lines[i:], word) || stripsTabs && strings.TrimLeft(lines[i], "\t") == word {
				break
			}
			return &Error{
				Text: "the end of a here-document has white space around it, so the document swallows the rest of the script",
				Line: i + 1, Column: 1, Certain: strings.TrimSpace(strings.Join(lines[i+1:], "")) != "",
			}
		}
	}
	described.Text = "a here-document never ends"
	return described
}

// maxRespellings bounds the parses of one script.
const maxRespellings = 8

var (
	associative = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:declare|typeset|local|readonly)(?: +-\w+)* +-\w*A`)
	})
	subscript = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w\[[\w.:/@+,* -]+\]|\[[\w.:/@+,* -]+\]\+?=`) })
)

// respell rewrites the two things that bash reads by their context: the key of an associative array, which this parser
// takes for arithmetic, and a (( that turns out to open two subshells.
func respell(text string, err *Error) string {
	lines := strings.SplitAfter(text, "\n")
	if err.Line < 1 || err.Line > len(lines) {
		return text
	}
	switch line := lines[err.Line-1]; {
	case subscript().MatchString(line) && associative().MatchString(text):
		return subscript().ReplaceAllStringFunc(text, func(match string) string {
			open, end := strings.IndexByte(match, '['), strings.IndexByte(match, ']')
			return match[:open+1] + strings.Repeat("k", end-open-1) + match[end:]
		})
	case strings.Contains(line, "(("):
		lines[err.Line-1] = strings.Replace(line, "((", "( (", 1)
	}
	return strings.Join(lines, "")
}

// Bashism returns the first syntax in a script that bash has and a POSIX shell lacks, or nil.
func Bashism(text string) *Error {
	for _, err := range reached(readable(text), syntax.LangPOSIX) {
		if language, ok := errors.AsType[syntax.LangError](err); ok {
			return errorAt(language.Pos, language.Feature)
		}
	}
	// To the parser these are plain commands.
	for _, call := range Parse(text, "set", "source", "shopt", "declare", "pushd").Calls {
		if call.Program != "set" {
			return &Error{Text: call.Program, Line: call.Line}
		}
		if slices.ContainsFunc(call.Args, func(arg Word) bool { return arg.Text == "pipefail" }) {
			return &Error{Text: "pipefail", Line: call.Line}
		}
	}
	for statement := range Statements(text) {
		var found *Error
		visit(statement, func(node syntax.Node) {
			switch node.(type) {
			case *syntax.TestClause, *syntax.ProcSubst:
				if found == nil {
					found = errorAt(node.Pos(), "[[ and <( )")
				}
			}
		})
		if found != nil {
			return found
		}
	}
	return nil
}
