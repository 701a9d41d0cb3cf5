package serialize_test

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/plumbline-iac/plumbline/internal/base/serialize"
	"github.com/plumbline-iac/plumbline/internal/dev/outputtest"
)

func readBack(t outputtest.T, data []byte) {
	t.Helper()
	reader, err := gzip.NewReader(bytes.NewReader(serialize.Gzip(data)))
	if err != nil {
		t.Fatalf("%v", err)
	}
	if got, err := io.ReadAll(reader); err != nil || !bytes.Equal(got, data) {
		t.Fatalf("%d bytes came back as %d: %v", len(data), len(got), err)
	}
}

// sample is longer than the window, and has repeats of every length.
func sample() []byte {
	random := rand.NewPCG(1, 2)
	var data []byte
	for line := 0; len(data) < 100_000; line++ {
		data = fmt.Appendf(data, "- path: /etc/app/%x.conf\n", random.Uint64()>>(line%64))
		from := int(random.Uint64() % uint64(len(data)))
		data = append(data, data[from:min(from+line%300, len(data))]...)
	}
	return data
}

func TestGzipReadsBack(t *testing.T) {
	for _, data := range [][]byte{nil, {0}, make([]byte, 70_000), sample()} {
		readBack(t, data)
	}
	outputtest.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOfN(rapid.SliceOf(rapid.Byte()), 1, 8).Draw(t, "pieces")
		readBack(t, bytes.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "order"), nil))
	})
}

// Other bytes would replace users' nodes.
func TestGzipBytesNeverChange(t *testing.T) {
	const want = "3b37c3e3d6c45125627312156130ea5d6b003456da9f2635adcd6f138bfce0b5"
	if got := fmt.Sprintf("%x", sha256.Sum256(serialize.Gzip(sample()))); got != want {
		t.Errorf("got %s", got)
	}
}

func TestJSONReadsBack(t *testing.T) {
	outputtest.Check(t, func(t *rapid.T) {
		text := outputtest.HostileText().Draw(t, "text")
		written, err := serialize.JSON(serialize.Object(serialize.Field(text, serialize.Texts([]string{text, ""}))))
		var got map[string][]string
		if err != nil || !serialize.PlainASCII(written) || json.Unmarshal([]byte(written), &got) != nil || len(got[text]) != 2 || got[text][0] != text {
			t.Fatalf("got %s, %v", written, err)
		}
	})
}
