package unwrap

import (
	"errors"
	"iter"
	"strings"
)

const (
	// shortestEncoded is the base64 length of the shortest thing that anyone looks for.
	shortestEncoded = 20
	// maxLayers allows for base64 within a base64 part of base64 user data.
	maxLayers = 3
	// Gzip within a text is read to embeddedRatio times the text's length, and embeddedFloor more. Real text shrinks by
	// about five.
	embeddedRatio, embeddedFloor = 32, 16 << 10
)

// Embedded yields what each run of base64 in text decodes and gunzips to, and what runs within that do, with the offset
// of the outermost run.
func Embedded(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		budget := NewBudget(embeddedFloor + embeddedRatio*int64(len(text)))
		var walk func(text string, layer, outermost int) bool
		walk = func(text string, layer, outermost int) bool {
			for start, end := nextBase64(text, 0); start < end && layer < maxLayers; start, end = nextBase64(text, end) {
				decoded, ok := Base64(strings.ReplaceAll(text[start:end], " ", ""))
				if layer == 0 {
					outermost = start
				}
				if ok && IsGzip(decoded) {
					var err error
					decoded, err = budget.Gunzip(decoded)
					ok = err == nil || errors.Is(err, ErrTooLarge)
				}
				if ok && (!yield(outermost, decoded) || !walk(decoded, layer+1, outermost)) {
					return false
				}
			}
			return true
		}
		walk(text, 0, 0)
	}
}

// nextBase64 returns the bounds of the next run of base64 that is long enough to matter. A long line joins the next one.
func nextBase64(text string, from int) (start, end int) {
	const wrapped = 60
	for start = from; start < len(text); start = end + 1 {
		for end = start; ; {
			line := end
			for end < len(text) && isBase64(text[end]) {
				end++
			}
			if end-line < wrapped || (end-line)%4 != 0 {
				break
			}
			rest := strings.TrimLeft(strings.TrimPrefix(text[end:], "\r"), "\n ")
			if rest == "" || !isBase64(rest[0]) || !strings.Contains(text[end:len(text)-len(rest)], "\n") {
				break
			}
			end = len(text) - len(rest)
		}
		for padding := 0; padding < 2 && end < len(text) && text[end] == '=' && end-start >= shortestEncoded-2; padding++ {
			end++
		}
		if end-start >= shortestEncoded {
			return start, end
		}
	}
	return len(text), len(text)
}

func isBase64(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || b == '+' || b == '/'
}
