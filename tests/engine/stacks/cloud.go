// The one account that stands behind the providers of a case.

package main

import (
	"errors"
	"fmt"
	"maps"
	"sync"
)

var (
	errTaken   = errors.New("the name is taken")
	errGuarded = errors.New("deletion protection is on")
)

// The output that says where an object is. No program reads it.
const regionKey = "__region"

type cloud struct {
	sync.Mutex
	// The outputs of each object, by type and ID.
	objects map[[2]string]object
	// The type and ID of the object that holds each unique name.
	names  map[string][2]string
	serial int
}

func newCloud() *cloud { return &cloud{objects: map[[2]string]object{}, names: map[string][2]string{}} }

func (c *cloud) clone() *cloud {
	return &cloud{objects: maps.Clone(c.objects), names: maps.Clone(c.names), serial: c.serial}
}

func (c *cloud) fresh() string {
	c.Lock()
	defer c.Unlock()
	c.serial++
	return fmt.Sprintf("%07x", c.serial)
}

// key tells apart the objects that have one ID in two regions.
func key(token, region, id string) [2]string {
	if namespace := behaviours[token].namespace; namespace != nil && namespace(birth{region: region}) == "" {
		region = ""
	}
	return [2]string{token + " " + region, id}
}

// create makes an object, with the given ID if there is one.
func (c *cloud) create(token, region, id string, inputs object, takesDuplicate bool) (object, error) {
	kind := behaviours[token]
	outputs := kind.settled(inputs, nil)
	name, _ := inputs[kind.nameInput].(string)
	born := birth{inputs: outputs, name: name, region: region, serial: c.fresh()}
	maps.Copy(outputs, kind.computed(born))
	outputs[regionKey] = region
	if id != "" {
		outputs["id"] = id
	}
	c.Lock()
	defer c.Unlock()
	own := key(token, region, outputs["id"].(string))
	if kind.namespace != nil {
		place := fmt.Sprint(token, " ", kind.namespace(born), " ", name)
		if _, isTaken := c.names[place]; isTaken && !takesDuplicate {
			return nil, errTaken
		}
		c.names[place] = own
	}
	c.objects[own] = outputs
	return outputs, nil
}

func (c *cloud) read(token, region, id string) object {
	c.Lock()
	defer c.Unlock()
	return c.objects[key(token, region, id)]
}

func (c *cloud) delete(token, region, id string) {
	c.Lock()
	defer c.Unlock()
	own := key(token, region, id)
	delete(c.objects, own)
	maps.DeleteFunc(c.names, func(_ string, holder [2]string) bool { return holder == own })
}
