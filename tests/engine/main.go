// Command engine deploys every case with one release of Pulumi's engine, and writes what happened.
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

var languages = map[string]program{"sdk": viaSDK}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func release() string {
	info, _ := debug.ReadBuildInfo()
	for _, module := range info.Deps {
		if module.Path == "github.com/pulumi/pulumi/pkg/v3" {
			return module.Version
		}
	}
	panic("the engine is not among the dependencies")
}

func withoutKey(value any, key string) any {
	var data any
	check(json.Unmarshal([]byte(encode(value)), &data))
	for pending := []any{data}; len(pending) > 0; pending = pending[1:] {
		switch part := pending[0].(type) {
		case object:
			delete(part, key)
			for _, inner := range part {
				pending = append(pending, inner)
			}
		case []any:
			pending = append(pending, part...)
		}
	}
	return data
}

func record(cases []testCase, types []resourceType, language program) []string {
	packages, shapes := map[string]*schema.Package{}, map[string]shape{}
	for _, group := range [][]resourceType{types, awsNativeTypes} {
		var spec schema.PackageSpec
		check(json.Unmarshal([]byte(encode(packageSpec(group))), &spec))
		pkg, err := importSpec(spec)
		check(err)
		for _, each := range group {
			packages[each.token], shapes[each.token] = pkg, each.inputs
		}
	}
	outcomes, slots := make([]string, len(cases)), make(chan struct{}, 4)
	var running sync.WaitGroup
	for index, c := range cases {
		slots <- struct{}{}
		running.Go(func() {
			outcomes[index] = outcome(c, shapes[c.Type], packages[c.Type], language)
			<-slots
		})
	}
	running.Wait()
	return outcomes
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: engine FOLDER")
		os.Exit(2)
	}
	// Without this, older releases try to download the provider that is already in this process.
	check(os.Setenv("PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION", "true"))
	check(os.Setenv("PULUMI_SKIP_UPDATE_CHECK", "true"))
	write := func(name string, lines ...string) {
		check(os.WriteFile(filepath.Join(os.Args[1], name), []byte(strings.Join(lines, "\n")+"\n"), 0o644))
	}
	types := acmeTypes()
	cases := allCases(types)
	var lines []string
	for _, c := range cases {
		lines = append(lines, encode(c))
	}
	write("cases.jsonl", lines...)
	write("acme.json", encode(packageSpec(types)))
	write("state.json", encode(stateWithSecret(release())))
	for name, language := range languages {
		write(fmt.Sprintf("%s-%s.txt", release()[1:], name), record(cases, types, language)...)
	}
}
