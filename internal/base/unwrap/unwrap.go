// Package unwrap undoes the base64 and gzip in which user data travels.
package unwrap

import (
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"strings"
)

// MaxUnzipped is the most that is decompressed: 64 times EC2's limit on the compressed bytes, where text shrinks by
// about five.
const MaxUnzipped = 1 << 20

// ErrTooLarge is returned for data that decompresses to more than MaxUnzipped.
var ErrTooLarge = errors.New("it decompresses to more than 1 MiB")

// Base64 decodes standard, padded base64. Like EC2, nodeadm and the provider, it passes over line breaks.
func Base64(text string) (string, bool) {
	// The decoder would allocate for the whole text before it met the first bad character.
	if text == "" || strings.ContainsAny(text[:min(len(text), 32)], " #:<[{-") {
		return "", false
	}
	decoded, err := base64.StdEncoding.DecodeString(text)
	return string(decoded), err == nil && len(decoded) > 0
}

// IsGzip reports whether data starts as gzip does.
func IsGzip(data string) bool { return strings.HasPrefix(data, "\x1f\x8b") }

// Budget is how much one value may still decompress to, so that many small bombs cost no more than one.
type Budget struct {
	left     int64
	exceeded bool
}

// NewBudget returns a budget of some bytes, or of MaxUnzipped if that is less.
func NewBudget(bytes int64) *Budget { return &Budget{left: min(bytes, MaxUnzipped)} }

// Left returns the bytes that are not spent.
func (b *Budget) Left() int64 { return b.left }

// Exceeded reports whether any data has not fitted.
func (b *Budget) Exceeded() bool { return b.exceeded }

// Gunzip decompresses data. With ErrTooLarge it returns as much as fitted.
func (b *Budget) Gunzip(data string) (string, error) {
	reader, err := gzip.NewReader(strings.NewReader(data))
	if err != nil {
		return "", err
	}
	var out strings.Builder
	written, err := io.Copy(&out, io.LimitReader(reader, b.left+1))
	if b.left -= written; b.left < 0 {
		b.left, b.exceeded = 0, true
		return out.String(), ErrTooLarge
	}
	return out.String(), err
}
