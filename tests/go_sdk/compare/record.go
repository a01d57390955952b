package compare

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
	"gopkg.in/yaml.v3"
)

const stackName = "dev"

// registered is a resource as a state export holds it.
type registered struct {
	URN      resource.URN   `json:"urn"`
	Type     string         `json:"type"`
	Custom   bool           `json:"custom"`
	ID       string         `json:"id,omitempty"`
	Parent   resource.URN   `json:"parent,omitempty"`
	Provider string         `json:"provider,omitempty"`
	Inputs   map[string]any `json:"inputs,omitempty"`
}

func (r *registered) needs(other *registered) bool {
	return r.Parent == other.URN || strings.HasPrefix(r.Provider, string(other.URN)+"::")
}

type recorder struct {
	project   tokens.PackageName
	lock      sync.Mutex
	resources []*registered
}

func (m *recorder) NewResource(args pulumi.MockResourceArgs) (string, resource.PropertyMap, error) {
	request := args.RegisterRPC
	parent := resource.URN(request.GetParent())
	var parentType tokens.Type
	if parent != "" && parent.QualifiedType() != resource.RootStackType {
		parentType = parent.QualifiedType()
	}
	r := &registered{
		URN:      resource.NewURN(stackName, m.project, parentType, tokens.Type(args.TypeToken), args.Name),
		Type:     args.TypeToken,
		Custom:   args.Custom,
		Parent:   parent,
		Provider: args.Provider,
		Inputs:   args.Inputs.Mappable(),
	}
	if args.Custom {
		r.ID = args.Name + "-id"
	}
	m.lock.Lock()
	defer m.lock.Unlock()
	m.resources = append(m.resources, r)
	return r.ID, args.Inputs, nil
}

func (*recorder) Call(args pulumi.MockCallArgs) (resource.PropertyMap, error) {
	return nil, errors.New("no mock for " + args.Token)
}

// record takes the project's name and settings from the files that pulint reads.
func record(t *testing.T, program func(*pulumi.Context) error) []*registered {
	var files struct {
		Name   string
		Config map[string]string
	}
	for _, name := range []string{"Pulumi.yaml", "Pulumi." + stackName + ".yaml"} {
		text, err := os.ReadFile(name)
		must(t, err)
		must(t, yaml.Unmarshal(text, &files))
	}
	mocks := &recorder{project: tokens.PackageName(files.Name)}
	// The mocks are not told of the stack's own resource.
	root := resource.DefaultRootStackURN(stackName, mocks.project)
	mocks.resources = []*registered{{URN: root, Type: string(resource.RootStackType)}}
	settings := func(info *pulumi.RunInfo) { info.Config = files.Config }
	must(t, pulumi.RunErr(program, pulumi.WithMocks(files.Name, stackName, mocks), settings))
	return mocks.resources
}

func export(t *testing.T, resources []*registered) []byte {
	text, err := json.Marshal(map[string]any{
		"version":    3,
		"deployment": map[string]any{"resources": resources},
	})
	must(t, err)
	return text
}
