package state

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// MaxSize holds some 250,000 resources of a real stack.
	MaxSize = 1 << 30
	// maxResourceSize bounds what the JSON decoder holds at once.
	maxResourceSize = 64 << 20
	// maxExpansion applies past freeExpansion. Real state shrinks 10 to 20 times, a stack of identical resources
	// under 200 times, and a bomb 1,000 times.
	maxExpansion  = 300
	freeExpansion = 4 << 20
	// maxWindow is the most memory that zstd's own command gives a file unasked.
	maxWindow = 128 << 20
	// maxValues bounds the memory of one resource: a value of two bytes in the file takes fifty once it is read.
	maxValues = 500_000
	// maxDepth is far past WAF rules, the deepest of real inputs.
	maxDepth = 256
)

var (
	errTooLarge         = errors.New("it is larger than 1 GiB, the limit for a file")
	errResourceTooLarge = errors.New("it holds a resource or a value larger than 64 MiB, the limit")
	errBomb             = errors.New("it expands to more than 300 times its size, the limit for a compressed state file")
	errTooManyValues    = errors.New("a resource has more than 500,000 values in its inputs, the limit")
	errTooDeep          = errors.New("it is nested more than 256 levels deep, the limit")
)

// source yields a file's text as UTF-8, counts its lines, and stops at the limits.
type source struct {
	text     io.Reader
	stored   *counter
	buffered *bufio.Reader
	size     int64
	newlines int
	// resourceStart is the offset at which the last resource ended.
	resourceStart int64
	// err is kept since the JSON decoder words a reader's error as its own.
	err error
}

func newSource(input io.Reader) (*source, error) {
	stored := &counter{reader: input}
	buffered := bufio.NewReaderSize(stored, 64<<10)
	var text io.Reader = buffered
	magic, err := buffered.Peek(4)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")):
		// With one worker the decoder starts no goroutine, and so needs no Close.
		if text, err = zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow)); err != nil {
			return nil, err
		}
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		if text, err = gzip.NewReader(buffered); err != nil {
			return nil, fmt.Errorf("its gzip header is damaged: %w", err)
		}
	}
	return &source{text: transform.NewReader(text, unicode.BOMOverride(transform.Nop)), stored: stored, buffered: buffered}, nil
}

func (s *source) Read(buffer []byte) (int, error) {
	var n int
	var err error
	room := s.resourceStart + maxResourceSize - s.size
	if room <= 0 {
		err = errResourceTooLarge
	} else {
		buffer = buffer[:min(int64(len(buffer)), room)]
	}
	// The decoder scans a long value again after each read, so short reads would make it slow.
	for n < len(buffer) && err == nil {
		var more int
		more, err = s.text.Read(buffer[n:])
		n += more
		s.size += int64(more)
		switch {
		case s.size > MaxSize:
			err = errTooLarge
		case s.size > freeExpansion+maxExpansion*(s.stored.size-int64(s.buffered.Buffered())):
			err = errBomb
		}
	}
	s.newlines += bytes.Count(buffer[:n], []byte{'\n'})
	if err != nil && !errors.Is(err, io.EOF) {
		s.err = err
		return 0, err
	}
	return n, err
}

// lineBefore returns the line on which the last bytes that were read start.
func (s *source) lineBefore(unread []byte) int {
	return 1 + s.newlines - bytes.Count(unread, []byte{'\n'})
}

type counter struct {
	reader io.Reader
	size   int64
}

func (c *counter) Read(buffer []byte) (int, error) {
	n, err := c.reader.Read(buffer)
	c.size += int64(n)
	return n, err
}
