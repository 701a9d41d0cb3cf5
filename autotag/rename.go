package autotag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/plumbline-iac/plumbline/internal/aws/catalogue"
	"github.com/plumbline-iac/plumbline/internal/base/prop"
	"github.com/plumbline-iac/plumbline/internal/tags"
)

const providerIgnores = "the provider's ignoreTags covers the key, so it would show as a change for ever"

// rename is a key and its old spellings, best first.
type rename struct {
	key string
	old []string
}

// repeat is an old spelling whose right key was already there.
type repeat struct {
	key string
	old tags.Tag
}

// rename moves the best old spelling to the right key, and returns the others.
func (m *merger) rename(d *draft, r rename) (repeats []repeat) {
	for _, spelling := range r.old {
		old, found := d.own.exact[spelling]
		if !found {
			if old, found = d.defaults.exact[spelling]; !found {
				continue
			}
		}
		if reason := m.frozen(d, r.key); reason != "" {
			m.skipKey(d, spelling, fmt.Sprintf("it cannot become %s: %s", prop.Quote(r.key, false), reason))
			continue
		}
		removable := m.removable(d, spelling)
		switch _, taken := m.holder(d, r.key, old); {
		case taken && removable:
			repeats = append(repeats, repeat{r.key, old})
		case taken, !m.allowed(d, tags.Tag{Key: r.key}):
		case removable:
			d.move(old, r.key)
			m.note(d, Change{Key: r.key, Value: old.Value.Value(), From: spelling})
			m.note(d, Change{Key: spelling, Removed: true})
		case d.Rules.FoldCase && strings.EqualFold(spelling, r.key): // both spellings at once would be a duplicate
		case m.fits(d, tags.Tag{Key: r.key}):
			m.write(d, tags.Tag{Key: r.key, Value: old.Value}, spelling)
		}
	}
	return repeats
}

// holder returns the tag that already has the right key. A provider's default gives way to a value of the resource's.
func (m *merger) holder(d *draft, key string, old tags.Tag) (tags.Tag, bool) {
	own, isOwn := d.own.find(key)
	if isOwn && own.Key != old.Key && !m.fromProvider(d, own) {
		return own, true
	}
	inherited, found := d.defaults.find(key)
	return inherited, found && inherited.Key != old.Key && (inherited.Key != key || m.fromProvider(d, old))
}

// fromProvider reports whether a tag is a default, or the copy of one that pulumi-aws v6 puts among a resource's own.
func (m *merger) fromProvider(d *draft, tag tags.Tag) bool {
	inherited, found := d.defaults.exact[tag.Key]
	copies := catalogue.Before(m.subject.Provider.Version, "7.0.0")
	return tag.Default || found && copies && inherited.Value.Str() == tag.Value.Str() && !d.edited(tag.Key)
}

// dropRepeat removes an old spelling only if it says the same as the right key, so that no value is lost.
func (m *merger) dropRepeat(d *draft, key string, old tags.Tag) {
	holder, _ := m.holder(d, key, old)
	have, haveKnown := holder.Value.Text()
	was, wasKnown := old.Value.Text()
	skip := Skip{Path: d.Node.Path(), Key: old.Key, Clash: true}
	switch {
	case !haveKnown || !wasKnown:
		skip.Reason, skip.Clash = "it stays until its value can be compared with that of "+holder.QuotedKey(), false
	case have != was:
		skip.Reason = fmt.Sprintf("it is %s and %s is %s, so both stay", old.Value.Quoted(), holder.QuotedKey(), holder.Value.Quoted())
	case old.Propagates().Str() != "false" && holder.Propagates().Str() == "false":
		skip.Reason = fmt.Sprintf("it reaches the instances and %s does not, so both stay", holder.QuotedKey())
	default:
		m.remove(d, old)
		return
	}
	m.skip(skip)
}

// removable reports whether a key can be taken off, and says why not where the key is there.
func (m *merger) removable(d *draft, key string) bool {
	if !d.reaches(key) {
		return false
	}
	reason := m.frozen(d, key)
	if d.defaults.has(key) {
		reason = "it comes from the provider's defaultTags, and can be removed only there"
	}
	if reason != "" {
		m.skipKey(d, key, reason)
	}
	return reason == ""
}

// frozen says why a key may be neither written nor removed, or returns "".
func (m *merger) frozen(d *draft, key string) string {
	switch {
	case m.ignored(d, key):
		return ignoredReason
	case m.subject.Provider.Ignores(key):
		return providerIgnores
	}
	return ""
}

func (m *merger) remove(d *draft, tag tags.Tag) {
	d.move(tag, "")
	m.note(d, Change{Key: tag.Key, Removed: true})
}

// checkCleanup gathers the keys that go, and refuses options under which a key would have two fates.
func (o *options) checkCleanup() error {
	slices.SortFunc(o.renames, func(a, b rename) int { return strings.Compare(a.key, b.key) })
	fates := map[string]string{}
	decide := func(option, key, fate string) error {
		quoted := prop.Quote(key, false)
		earlier, decided := fates[key]
		switch owner := tags.Owner(key); {
		case key == "":
			return fmt.Errorf("%s: a key is empty", option)
		case owner != "":
			return fmt.Errorf("%s: key %s belongs to %s, and is never touched", option, quoted, owner)
		case decided && earlier != fate:
			return fmt.Errorf("%s: key %s is both %s and %s", option, quoted, earlier, fate)
		}
		fates[key] = fate
		return nil
	}
	for _, r := range o.renames {
		if len(r.old) == 0 {
			return fmt.Errorf("rename: key %s has no old spellings", prop.Quote(r.key, false))
		}
		if err := decide("rename", r.key, "a right spelling"); err != nil {
			return err
		}
		for _, old := range r.old {
			if err := decide("rename", old, "an old spelling of "+prop.Quote(r.key, false)); err != nil {
				return err
			}
			o.retired[old] = true
		}
	}
	for _, key := range o.remove {
		if err := decide("remove", key, "to be removed"); err != nil {
			return err
		}
		o.retired[key] = true
	}
	return nil
}
