package main

import (
	"errors"
	"fmt"
	"slices"
)

var errRefused = errors.New("the cloud refuses to update a create-only input")

// A cloud stands behind the provider of one case, and notes what it is asked to do.
type cloud struct {
	inputs  shape
	calls   []string
	created int
}

// replacedBy gives the inputs whose edit makes the provider itself plan a replacement.
func (c *cloud) replacedBy(before, after object) []string {
	var names []string
	for _, input := range c.inputs.fields {
		if input.providerReplaces && encode(before[input.name]) != encode(after[input.name]) {
			names = append(names, input.name)
		}
	}
	return names
}

func (c *cloud) create() string {
	c.calls, c.created = append(c.calls, "create"), c.created+1
	return fmt.Sprint("id-", c.created)
}

func (c *cloud) delete() { c.calls = append(c.calls, "delete") }

func (c *cloud) update(before, after object) error {
	c.calls = append(c.calls, "update")
	if touchesCreateOnly(c.inputs, before, after) {
		return errRefused
	}
	return nil
}

func touchesCreateOnly(of shape, before, after object) bool {
	return slices.ContainsFunc(of.fields, func(f field) bool {
		innerBefore, _ := before[f.name].(object)
		innerAfter, _ := after[f.name].(object)
		isChanged := encode(before[f.name]) != encode(after[f.name])
		return isChanged && (f.createOnly || touchesCreateOnly(f.shape, innerBefore, innerAfter))
	})
}
