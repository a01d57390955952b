// Gives expressions their values while a program runs.

package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
)

// value also adds to `from` the resources whose outputs it is made of.
func (s *sdk) value(e expression, from *[]resource.URN) any {
	switch {
	case e.Setting != "":
		text := s.settings[e.Setting]
		var parsed any
		if json.Unmarshal([]byte(text), &parsed) != nil {
			return text
		}
		return parsed
	case e.Local != "":
		return s.locals[e.Local]
	case e.Output != nil:
		of := s.registered[e.Output.Of]
		if !slices.Contains(*from, of.urn) {
			*from = append(*from, of.urn)
		}
		return of.outputs[e.Output.Name]
	case e.Text != nil:
		return s.text(e.Text.Parts, from)
	case e.Applied != nil:
		return applied(e.Applied.Function, s.value(e.Applied.To, from).(string))
	case e.Map != nil:
		entries := object{}
		for _, name := range slices.Sorted(maps.Keys(e.Map)) {
			entries[name] = s.value(e.Map[name], from)
		}
		return entries
	}
	return e.Literal
}

func (s *sdk) known(e expression) any { return s.value(e, new([]resource.URN)) }

func (s *sdk) text(parts []expression, from *[]resource.URN) string {
	var text strings.Builder
	for _, part := range parts {
		fmt.Fprint(&text, s.value(part, from))
	}
	return text.String()
}

func applied(function, text string) string {
	switch function {
	case "upper":
		return strings.ToUpper(text)
	case "firstWord":
		return strings.Split(text, "-")[0]
	case "json":
		return fmt.Sprintf(`{"Resource":%q}`, text)
	}
	panic("no function is known as " + function)
}

// rounds gives the key and value of each time that a group's body runs.
func (s *sdk) rounds(r repeat) (all [][2]any) {
	switch {
	case r.Count != nil:
		for index := range int(s.known(*r.Count).(float64)) {
			all = append(all, [2]any{index})
		}
	case r.Keys != nil:
		for _, key := range s.known(*r.Keys).([]any) {
			all = append(all, [2]any{key})
		}
	case r.Entries != nil:
		for _, key := range slices.Sorted(maps.Keys(r.Entries)) {
			all = append(all, [2]any{key, r.Entries[key]})
		}
	case r.If == nil || s.known(*r.If) == true:
		all = append(all, [2]any{})
	}
	return all
}
