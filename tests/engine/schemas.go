package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

type shape struct {
	kind   string // scalar, object, list or map
	fields []field
	entry  *shape
}

type field struct {
	name  string
	shape shape
	// injected is the schema's replaceOnChanges, and providerReplaces its willReplaceOnChanges.
	injected, providerReplaces bool
	// createOnly makes the cloud refuse an update.
	createOnly bool
}

type resourceType struct {
	token  string
	inputs shape
}

var scalar = shape{kind: "scalar"}

func objectOf(fields ...field) shape { return shape{kind: "object", fields: fields} }
func listOf(entry shape) shape       { return shape{kind: "list", entry: &entry} }
func text(name string) field         { return field{name: name, shape: scalar} }

func fixed(name string, of shape) field {
	return field{name: name, shape: of, injected: true, createOnly: true}
}

var (
	disk    = objectOf(text("name"), text("size"))
	tags    = field{name: "tags", shape: listOf(objectOf(text("key"), text("value")))}
	machine = resourceType{"acme:index:Machine", objectOf(
		text("label"), text("token"), field{name: "boot", shape: disk}, field{name: "disks", shape: listOf(disk)},
	)}
)

// awsNativeTypes are parts of real types, so that pulint judges them by its embedded table.
var awsNativeTypes = []resourceType{
	{"aws-native:ec2:Vpc", objectOf(fixed("cidrBlock", scalar), tags)},
	{"aws-native:ec2:DhcpOptions", objectOf(fixed("domainName", scalar), fixed("ntpServers", listOf(scalar)), tags)},
	{"aws-native:route53:HealthCheck", objectOf(field{name: "healthCheckConfig", shape: objectOf(
		field{name: "type", shape: scalar, createOnly: true}, text("resourcePath"),
	)})},
}

func randomShape(random *rand.Rand, depth int) shape {
	entry := func() shape {
		inner := field{name: "part", shape: randomShape(random, depth+1), injected: random.IntN(6) == 0}
		return objectOf(text("name"), inner)
	}
	switch roll := random.IntN(4 + 4*depth*depth); {
	case roll == 0:
		return entry()
	case roll == 1:
		return listOf(entry())
	case roll == 2 && random.IntN(2) == 0:
		return listOf(scalar)
	case roll == 2:
		return shape{kind: "map", entry: &scalar}
	}
	return scalar
}

func acmeTypes() []resourceType {
	random, types := rand.New(rand.NewPCG(1, 1)), []resourceType{machine}
	for number := range 40 {
		fields := []field{{name: "zone", shape: scalar, providerReplaces: number%2 == 0}}
		for _, name := range []string{"one", "two"} {
			fields = append(fields, field{name: name, shape: randomShape(random, 0), injected: random.IntN(5) == 0})
		}
		types = append(types, resourceType{fmt.Sprint("acme:index:T", number), objectOf(fields...)})
	}
	return types
}

// packageSpec is the Pulumi package schema of types that share a provider.
func packageSpec(types []resourceType) object {
	resources, named := object{}, object{}
	var properties func(of shape, token string) object
	var reference func(of shape, token string) object
	reference = func(of shape, token string) object {
		switch of.kind {
		case "object":
			named[token] = object{"type": "object", "properties": properties(of, token)}
			return object{"$ref": "#/types/" + token}
		case "list":
			return object{"type": "array", "items": reference(*of.entry, token)}
		case "map":
			return object{"type": "object", "additionalProperties": reference(*of.entry, token)}
		}
		return object{"type": "string"}
	}
	properties = func(of shape, token string) object {
		all := object{}
		for _, field := range of.fields {
			spec := reference(field.shape, token+strings.ToUpper(field.name[:1])+field.name[1:])
			for flag, isSet := range map[string]bool{"replaceOnChanges": field.injected, "willReplaceOnChanges": field.providerReplaces} {
				if isSet {
					spec[flag] = true
				}
			}
			all[field.name] = spec
		}
		return all
	}
	for _, each := range types {
		outputs := properties(each.inputs, each.token)
		outputs["arn"] = object{"type": "string"}
		resources[each.token] = object{"inputProperties": properties(each.inputs, each.token), "properties": outputs}
	}
	return object{"name": packageOf(types[0].token), "version": "1.0.0", "resources": resources, "types": named}
}

func packageOf(token string) string { return strings.Split(token, ":")[0] }
