package cli

import (
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/plumbline-iac/plumbline/internal/base/unwrap"
	"github.com/plumbline-iac/plumbline/internal/saved/state"
)

// encoding is the value of check's --encoding.
type encoding string

const (
	detect     encoding = "auto"
	raw        encoding = "raw"
	base64Text encoding = "base64"
)

const (
	// maxUserData is 256 times what EC2 takes.
	maxUserData = 4 << 20
	// shortestBase64 keeps a one-word script, such as "poweroff", from being taken for base64.
	shortestBase64 = 12
)

// readUserData returns the bytes that EC2 would store. A raw file is given as it is, since a byte order mark in it would
// reach the instance. How base64 was saved never does.
func (a *app) readUserData(path string, how encoding) ([]byte, error) {
	input, err := state.Open(path, a.stdin)
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Close() }()
	data, err := io.ReadAll(io.LimitReader(input, maxUserData+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxUserData:
		return nil, errors.New("it is larger than 4 MiB, the limit for this check; EC2 takes 16,384 bytes")
	case len(data) == 0:
		return nil, errors.New("it is empty; did the command that wrote it fail?")
	case how == raw:
		return data, nil
	}
	text := unwrapped(data)
	if how == detect && (len(text) < shortestBase64 || strings.ContainsFunc(text, notBase64)) {
		return data, nil
	}
	decoded, ok := unwrap.Base64(text)
	if !ok {
		return nil, errors.New("it is not whole, padded base64, which EC2 needs; if it is not meant to be base64, pass --encoding raw")
	}
	return []byte(decoded), nil
}

// unwrapped takes off what saving base64 adds: an encoding, line breaks, indentation, and the quotes of a JSON string.
func unwrapped(data []byte) string {
	text, _, _ := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	var joined strings.Builder
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		joined.WriteString(strings.TrimSpace(line))
	}
	return strings.Trim(joined.String(), `"`)
}

func notBase64(r rune) bool {
	return !strings.ContainsRune("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=", r)
}
