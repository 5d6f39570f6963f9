package config

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func (c *Config) addSavedTable(name, node *yaml.Node, limits *Limits) {
	var saved Table
	saved.Entry = read(SavedName, name, node, &saved)
	if saved.Err != nil {
		c.report(SavedName, saved.Err)
		c.saved.incomplete = append(c.saved.incomplete, saved.Name)
		return
	}
	at := slices.IndexFunc(c.Tables, func(t Table) bool { return strings.EqualFold(t.Name, saved.Name) })
	own := Entry{Name: saved.Name, File: SavedName, lines: saved.lines, origin: origin{node: newMapping()}}
	if at >= 0 {
		own = c.Tables[at].Entry
	}
	if own.Err != nil {
		return
	}

	m := merger{config: c, limits: limits, own: own, saved: saved}
	m.origin = origin{saved: slices.Clip(own.saved), added: map[string]bool{}}
	maps.Copy(m.origin.added, own.added)
	m.origin.node = m.merge(nil, own.node, node, reflect.TypeFor[Table]())
	if len(m.origin.saved) == len(own.saved) {
		return
	}
	var t Table
	t.Entry = read(own.File, &yaml.Node{Value: own.Name, Line: own.lines[""]}, m.origin.node, &t)
	t.origin, t.closed = m.origin, limits.of(t.Name).level >= FixedCells
	switch {
	case t.Err != nil:
		c.report(SavedName, saved.Wrap("",
			errors.New("These settings cannot be merged with those in reckon.yaml. Move them there.")))
		c.saved.incomplete = append(c.saved.incomplete, saved.Name)
	case at >= 0:
		c.Tables[at] = t
	default:
		c.Tables = append(c.Tables, t)
	}
}

// A merger adds the saved settings of one table to those that it has.
type merger struct {
	config *Config
	limits *Limits
	own    Entry
	saved  Table
	origin origin // of the result
}

// merge returns a mapping with the keys of own, and those of saved that may be added. It changes neither.
func (m *merger) merge(path keyPath, own, saved *yaml.Node, t reflect.Type) *yaml.Node {
	merged := newMapping()
	for key, value := range pairs(own) {
		merged.Content = append(merged.Content, key, value)
	}
	for key, value := range pairs(saved) {
		at := indexOfKey(merged, key.Value)
		field, _ := fieldFor(t, key.Value) // the saved entry has been checked
		isGroup := field.Type.Kind() == reflect.Map || field.Type.Kind() == reflect.Struct
		if at >= 0 {
			inner := append(slices.Clip(path), merged.Content[at].Value)
			if isGroup {
				merged.Content[at+1] = m.merge(inner, merged.Content[at+1], value, field.Type)
			} else {
				m.report(key, alreadySet(inner.String(), m.own.fileOf(inner.String())))
			}
			continue
		}

		inner := append(slices.Clip(path), key.Value)
		if isGroup {
			value = m.merge(inner, newMapping(), value, field.Type)
			if len(value.Content) == 0 {
				continue
			}
		} else if err := m.limits.refuse(m.saved, inner, len(own.Content) == 0); err != nil {
			m.report(key, err)
			m.config.saved.incomplete = append(m.config.saved.incomplete, m.saved.Name)
			continue
		} else {
			m.origin.saved = append(m.origin.saved, inner)
		}
		merged.Content = append(merged.Content, key, value)
		m.markAdded(inner.String(), value)
	}
	return merged
}

func (m *merger) report(key *yaml.Node, err error) {
	m.config.report(SavedName, fmt.Errorf("%s line %d, %s: %w", SavedName, key.Line, m.saved.Name, err))
}

func (m *merger) markAdded(path string, value *yaml.Node) {
	m.origin.added[path] = true
	for key, inner := range pairs(value) {
		m.markAdded(path+"."+key.Value, inner)
	}
}
