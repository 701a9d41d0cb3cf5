package state

import (
	"bytes"
	"encoding/base64"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/archive"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/asset"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/urn"
	"github.com/pulumi/pulumi/sdk/v3/go/property"

	"github.com/plumbline-iac/plumbline/internal/base/prop"
)

// floatSignature marks NaN and the infinities, which JSON cannot hold. The SDK does not export it.
const floatSignature = "8ad145fe-0d11-4827-bfd7-1abcbf086f5c"

// builder lends the maps in which values are collected, one for each depth: property.NewMap copies its argument.
type builder []map[string]property.Value

func (b *builder) at(depth int) map[string]property.Value {
	for len(*b) <= depth {
		*b = append(*b, nil)
	}
	// Clearing costs a map's capacity, so one that has grown is let go.
	if entries := (*b)[depth]; entries == nil || len(entries) > 64 {
		(*b)[depth] = map[string]property.Value{}
	}
	clear((*b)[depth])
	return (*b)[depth]
}

// properties reads a resource's inputs or outputs.
func (d *decoder) properties(what string, depth int) (property.Map, error) {
	entries := d.builder.at(depth)
	err := d.object(what, func(name string) (err error) {
		// The engine keeps these from policies.
		if strings.HasPrefix(name, "__") {
			return d.skip()
		}
		entries[name], err = d.value(depth + 1)
		return err
	})
	return property.NewMap(entries), err
}

func (d *decoder) value(depth int) (property.Value, error) {
	if d.values++; d.values > maxValues {
		return property.Value{}, errTooManyValues
	}
	if depth > maxDepth {
		if err := d.skip(); err != nil {
			return property.Value{}, err
		}
		return d.unreadable(errTooDeep)
	}
	if d.weight++; d.lenient && d.weight > d.maxWeight && depth > 1 {
		return property.Value{}, errTooHeavy
	}
	switch d.PeekKind() {
	case '{':
		d.weight += mapWeight
		entries, err := d.properties("a value", depth)
		if signature := entries.Get(sig.Key); err == nil && signature.IsString() {
			return d.special(signature.AsString(), entries, depth)
		}
		return property.New(entries), err
	case '[':
		var items []property.Value
		err := d.array("a value", func() error {
			item, err := d.value(depth + 1)
			items = append(items, item)
			return err
		})
		return property.New(property.NewArray(items)), err
	default:
		return d.scalar()
	}
}

func (d *decoder) scalar() (property.Value, error) {
	token, err := d.ReadToken()
	if err != nil {
		return property.Value{}, err
	}
	switch token.Kind() {
	case '"':
		return d.textValue(token.String()), nil
	case '0':
		number, err := strconv.ParseFloat(token.String(), 64)
		if err != nil {
			return d.unreadable(errors.New("a number is out of range"))
		}
		return property.New(number), nil
	case 't', 'f':
		return property.New(token.Bool()), nil
	default:
		return property.Value{}, nil
	}
}

func (d *decoder) textValue(text string) property.Value {
	switch text {
	case prop.Hidden:
		if d.masked {
			return prop.Encrypted()
		}
	case sig.UnknownStringValue, sig.UnknownBoolValue, sig.UnknownNumberValue, sig.UnknownArrayValue,
		sig.UnknownObjectValue, sig.UnknownAssetValue, sig.UnknownArchiveValue:
		return property.New(property.Computed)
	}
	return property.New(text)
}

// special reads an object that stands for a value which JSON has no form for.
func (d *decoder) special(signature string, fields property.Map, depth int) (property.Value, error) {
	field := func(name string) string { return prop.Root(fields).Get(name).Str() }
	switch signature {
	case sig.Secret:
		return d.secret(fields, depth)
	case sig.AssetSig:
		return property.New(&asset.Asset{
			Sig: signature, Hash: field("hash"), Text: field("text"), Path: field("path"), URI: field("uri"),
		}), nil
	case sig.ArchiveSig:
		return property.New(&archive.Archive{
			Sig: signature, Hash: field("hash"), Assets: members(fields.Get("assets")), Path: field("path"), URI: field("uri"),
		}), nil
	case sig.ResourceReference:
		return property.New(property.ResourceReference{
			URN: urn.URN(field("urn")), ID: fields.Get("id"), PackageVersion: field("packageVersion"),
		}), nil
	case sig.ByteString:
		if decoded, err := base64.StdEncoding.DecodeString(field("value")); err == nil {
			return property.New(string(decoded)), nil
		}
	case floatSignature:
		if bits, err := strconv.ParseUint(field("value"), 16, 64); err == nil {
			return property.New(math.Float64frombits(bits)), nil
		}
	default:
		// A kind of value newer than this reader is unchecked, which costs less than refusing the stack.
		return property.New(property.Computed), nil
	}
	return d.unreadable(errors.New("an encoded string or number is damaged"))
}

func (d *decoder) secret(fields property.Map, depth int) (property.Value, error) {
	plaintext := fields.Get("plaintext")
	if !plaintext.IsString() {
		return prop.Encrypted(), nil
	}
	inner := newDecoder(bytes.NewBufferString(plaintext.AsString()))
	inner.values, inner.weight = d.values, d.weight
	value, err := inner.value(depth + 1)
	d.values, d.weight = inner.values, inner.weight
	if errors.Is(err, errTooDeep) || errors.Is(err, errTooManyValues) {
		return d.unreadable(err)
	}
	if err != nil {
		return d.unreadable(errors.New("the plaintext of a secret is not JSON"))
	}
	return value.WithSecret(true), nil
}

func (d *decoder) unreadable(err error) (property.Value, error) {
	if d.lenient {
		return property.New(property.Computed), nil
	}
	return property.Value{}, err
}

// members returns an archive's files in the SDK's own untyped form.
func members(value property.Value) map[string]any {
	if !value.IsMap() {
		return nil
	}
	files := map[string]any{}
	for name, member := range prop.All(value.AsMap()) {
		if member.IsAsset() {
			files[name] = member.AsAsset()
		} else if member.IsArchive() {
			files[name] = member.AsArchive()
		}
	}
	return files
}
