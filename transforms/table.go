package transforms

import "sync"

// table is a map that is safe for concurrent use. The zero table is empty.
type table[K comparable, V any] struct {
	mutex   sync.Mutex
	entries map[K]V
}

func (t *table[K, V]) get(key K) (V, bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	value, found := t.entries[key]
	return value, found
}

// update stores and returns change's result, which is given the zero value where there was no entry.
func (t *table[K, V]) update(key K, change func(V) V) V {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.entries == nil {
		t.entries = map[K]V{}
	}
	t.entries[key] = change(t.entries[key])
	return t.entries[key]
}

func (t *table[K, V]) put(key K, value V) { t.update(key, func(V) V { return value }) }

func (t *table[K, V]) take(key K) (V, bool) { return t.deleteIf(key, func(V) bool { return true }) }

func (t *table[K, V]) deleteIf(key K, condition func(V) bool) (V, bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	value, found := t.entries[key]
	if found && condition(value) {
		delete(t.entries, key)
	}
	return value, found
}
