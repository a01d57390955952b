// Package compare checks that pulint sees in a program what the real SDK registers when it runs.
package compare

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// The SDK's NewProvider adds these, so the program's text does not have them.
var sdkDefaults = []string{".skipCredentialsValidation", ".skipRegionValidation"}

type plan struct {
	Stacks []struct {
		Complete  bool
		Same      int
		Unchecked []any
		Steps     []struct{ Action, Name string }
	}
}

// Program runs the program of the current folder under mocks, and plans its source against what it registered.
func Program(t *testing.T, program func(*pulumi.Context) error) {
	resources := record(t, program)
	planned, text := planAgainst(t, resources)
	stack := planned.Stacks[0]
	unknown := 0
	for _, step := range stack.Steps {
		if step.Action == "unknown" {
			unknown++
		}
	}
	t.Logf("%d resources: %d same, %d unknown", len(resources), stack.Same, unknown)
	if !stack.Complete || len(stack.Unchecked) > 0 || len(stack.Steps) > 0 || stack.Same != len(resources) {
		t.Fatalf("pulint does not agree with the SDK:\n%s", text)
	}
	controls(t, resources)
}

// controls shows that agreement can fail. It changes every value, because pulint takes an input that only the state
// has for a provider's default: an input that it overlooked would be `same` too.
func controls(t *testing.T, resources []*registered) {
	values, dropped := 0, 0
	for i, r := range resources {
		eachValue(r.Inputs, "", func(path string) {
			if slices.Contains(sdkDefaults, path) {
				return
			}
			values++
			expect(t, resources, r, "a change of "+path, "update", "replace", "fail")
		})
		if provider := r.Provider; r.Custom && provider != "" {
			for _, other := range resources {
				if other.Type == "pulumi:providers:aws" && !r.needs(other) {
					r.Provider = string(other.URN) + "::" + other.ID
					expect(t, resources, r, "another provider", "replace")
					r.Provider = provider
				}
			}
		}
		if !slices.ContainsFunc(resources, func(other *registered) bool { return other.needs(r) }) {
			dropped++
			expect(t, slices.Delete(slices.Clone(resources), i, i+1), r, "its absence", "create")
		}
	}
	t.Logf("controls: %d changed values, %d dropped resources", values, dropped)
	if values == 0 || dropped == 0 {
		t.Error("a control did not run")
	}
}

// eachValue calls visit once for each scalar, while that one alone is changed.
func eachValue(value any, path string, visit func(path string)) {
	try := func(item any, path string, set func(any)) {
		switch item := item.(type) {
		case string:
			set(item + "x")
		case float64:
			set(item + 1)
		case bool:
			set(!item)
		default:
			eachValue(item, path, visit)
			return
		}
		visit(path)
		set(item)
	}
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			try(item, path+"."+key, func(v any) { value[key] = v })
		}
	case []any:
		for i, item := range value {
			try(item, fmt.Sprintf("%s[%d]", path, i), func(v any) { value[i] = v })
		}
	}
}

func expect(t *testing.T, state []*registered, r *registered, what string, actions ...string) {
	planned, text := planAgainst(t, state)
	for _, step := range planned.Stacks[0].Steps {
		if step.Name == r.URN.Name() && slices.Contains(actions, step.Action) {
			return
		}
	}
	t.Errorf("%s: pulint does not notice %s:\n%s", r.URN, what, text)
}

func planAgainst(t *testing.T, resources []*registered) (plan, []byte) {
	file := filepath.Join(t.TempDir(), "state.json")
	must(t, os.WriteFile(file, export(t, resources), 0o600))
	pulint := os.Getenv("PULINT")
	if pulint == "" {
		t.Fatal("set PULINT to the absolute path of the binary, or run .ci/go-sdk")
	}
	command := exec.Command(pulint, "plan", "--isolated", "--format", "json", "--state", file)
	command.Stderr = os.Stderr
	text, err := command.Output()
	// A plan that blocks exits 1.
	if command.ProcessState.ExitCode() != 1 {
		must(t, err)
	}
	var planned plan
	must(t, json.Unmarshal(text, &planned))
	if len(planned.Stacks) != 1 {
		t.Fatalf("expected one stack:\n%s", text)
	}
	return planned, text
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
