package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

const generatedCases = 2000

type object = map[string]any

// A testCase is one resource before and after an edit. Both versions have the same options.
type testCase struct {
	// Claim names a case that was written to test one statement.
	Claim   string   `json:"claim,omitempty"`
	Type    string   `json:"type"`
	Old     object   `json:"old"`
	Edit    object   `json:"edit"` // top-level inputs; null removes one
	Ignore  []string `json:"ignore,omitempty"`
	Replace []string `json:"replace,omitempty"`
	Protect bool     `json:"protect,omitempty"`
	// Rename is "bare" or "alias".
	Rename string `json:"rename,omitempty"`
	// Component is "keeps" or "forwards": what a component around the resource does with the options.
	Component string `json:"component,omitempty"`
}

func (c testCase) inputs(edited bool) object {
	inputs := maps.Clone(c.Old)
	if edited {
		maps.Copy(inputs, c.Edit)
		maps.DeleteFunc(inputs, func(_ string, value any) bool { return value == nil })
	}
	return inputs
}

func (c testCase) name(edited bool) string {
	if edited && c.Rename != "" {
		return "renamed"
	}
	return "main"
}

func encode(value any) string {
	text, err := json.Marshal(value)
	check(err)
	return string(text)
}

func pick[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

type generator struct {
	*rand.Rand
	serial int
}

// Every scalar differs from every other of its case, so that it shows where it came from.
func (g *generator) value(of shape) any {
	switch of.kind {
	case "object":
		fields := object{}
		for _, field := range of.fields {
			if field.name == "name" || field.providerReplaces || g.IntN(4) > 0 {
				fields[field.name] = g.value(field.shape)
			}
		}
		return fields
	case "list":
		items := []any{}
		for range 1 + g.IntN(3) {
			items = append(items, g.value(*of.entry))
		}
		return items
	case "map":
		return object{pick(g.Rand, mapKeys): g.value(*of.entry), pick(g.Rand, mapKeys): g.value(*of.entry)}
	}
	g.serial++
	return fmt.Sprint("v", g.serial)
}

var mapKeys = []string{"k", "m", "a.b"}

func (g *generator) edited(of shape, old any) any {
	switch old := old.(type) {
	case object:
		changed := maps.Clone(old)
		chosen := field{name: pick(g.Rand, mapKeys), shape: scalar}
		if of.kind == "object" {
			chosen = pick(g.Rand, of.fields)
		}
		changed[chosen.name] = g.edited(chosen.shape, old[chosen.name])
		if old[chosen.name] != nil && !chosen.providerReplaces && g.IntN(4) == 0 {
			delete(changed, chosen.name)
		}
		return changed
	case []any:
		if len(old) == 0 {
			break
		}
		changed, at := slices.Clone(old), g.IntN(len(old))
		switch g.IntN(6) {
		case 0:
			return append(changed, g.value(*of.entry))
		case 1:
			return slices.Insert(changed, at, g.value(*of.entry))
		case 2:
			return slices.Delete(changed, at, at+1)
		case 3:
			slices.Reverse(changed)
		default:
			changed[at] = g.edited(*of.entry, old[at])
		}
		return changed
	}
	return g.value(of)
}

// path goes down from one input for a random number of steps.
func (g *generator) path(start field) string {
	text, at := start.name, start.shape
	for at.kind != "scalar" && g.IntN(5) > 0 {
		switch at.kind {
		case "object":
			next := pick(g.Rand, at.fields)
			text, at = text+"."+next.name, next.shape
		case "list":
			text, at = text+pick(g.Rand, []string{"[*]", "[*]", "[0]", "[1]"}), *at.entry
		default:
			text, at = text+pick(g.Rand, []string{".k", `["m"]`, `["a.b"]`, ".*"}), *at.entry
		}
	}
	return text
}

func (g *generator) mistake(path string) string {
	return pick(g.Rand, []string{
		path + "x", path + ".", path + "[0]", path + "[*]", strings.ToUpper(path[:1]) + path[1:], "all", "arn",
		strings.ReplaceAll(path, "[*]", ""), strings.ReplaceAll(path, "[0]", ".0"), strings.ReplaceAll(path, `"`, "'"),
		strings.ReplaceAll(path, `["a.b"]`, ".a.b"),
	})
}

func (g *generator) testCase(of resourceType) testCase {
	g.serial = 0
	c := testCase{Type: of.token, Old: g.value(of.inputs).(object), Edit: object{}, Protect: g.IntN(8) == 0}
	after := c.Old
	for range 1 + g.IntN(4)/3 {
		after = g.edited(of.inputs, after).(object)
	}
	// Most paths start at an input that was edited.
	starts := slices.Clone(of.inputs.fields)
	for _, input := range of.inputs.fields {
		if encode(c.Old[input.name]) != encode(after[input.name]) {
			c.Edit[input.name] = after[input.name]
			starts = append(starts, slices.Repeat([]field{input}, 10)...)
		}
	}
	path := func() string { return g.path(pick(g.Rand, starts)) }
	switch roll := g.IntN(20); {
	case roll < 3:
	case roll < 5:
		c.Ignore = []string{g.mistake(path())}
	case roll < 6:
		c.Replace = []string{g.mistake(path())}
	case roll < 8:
		c.Replace = []string{path()}
	case roll < 10:
		c.Ignore, c.Replace = []string{path()}, []string{path()}
	case roll < 12:
		c.Ignore = []string{path(), pick(g.Rand, []string{path(), path(), path(), "*"})}
	default:
		c.Ignore = []string{path()}
	}
	if g.IntN(25) == 0 {
		c.Rename = pick(g.Rand, []string{"bare", "alias"})
	}
	return c
}

func allCases(types []resourceType) []testCase {
	cases, g := claims(), generator{Rand: rand.New(rand.NewPCG(2, 2))}
	for range generatedCases {
		from := types
		if g.IntN(4) == 0 {
			from = awsNativeTypes
		}
		cases = append(cases, g.testCase(pick(g.Rand, from)))
	}
	return cases
}
