// Runs the engine once.

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/engine"
	lifecycle "github.com/pulumi/pulumi/pkg/v3/engine/lifecycletest/framework"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy/deploytest"
	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
	"github.com/pulumi/pulumi/pkg/v3/util/cancel"
	pkgworkspace "github.com/pulumi/pulumi/pkg/v3/workspace"
	"github.com/pulumi/pulumi/sdk/v3/go/common/diag"
	"github.com/pulumi/pulumi/sdk/v3/go/common/esc"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/config"
	"github.com/pulumi/pulumi/sdk/v3/go/common/tokens"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
)

const projectName, stackName = "shop", "prod"

// An attempt is one run of the engine.
type attempt struct {
	*engine.TestJournal
	cloud  *cloud
	lifted map[failure]bool
	// The inputs of the resource that is being registered.
	declared object
	// The resource that a provider checked last. One of the engine's errors does not name it.
	checked resource.URN
	// Those that succeeded, in order.
	steps  []deploy.Step
	errors []engine.DiagEventPayload
}

func (a *attempt) BeginMutation(step deploy.Step) (engine.SnapshotMutation, error) {
	_, err := a.TestJournal.BeginMutation(step)
	return a, err
}

func (a *attempt) End(step deploy.Step, isDone bool) error {
	if isDone {
		a.steps = append(a.steps, step)
	}
	// The engine may skip the call, as `deletedWith` promises that the object goes with the other.
	if old := step.Old(); isDone && isDeletion(step) && old.DeletedWith != "" && !old.RetainOnDelete {
		region, _ := old.Outputs.Mappable()[regionKey].(string)
		a.cloud.delete(string(old.Type), region, string(old.ID))
	}
	return a.TestJournal.End(step, isDone)
}

func isDeletion(step deploy.Step) bool {
	return step.Op() == deploy.OpDelete || step.Op() == deploy.OpDeleteReplaced
}

func qualified(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return projectName + ":" + name
}

func environmentValue(value any) esc.Value {
	switch value := value.(type) {
	case []any:
		entries := []esc.Value{}
		for _, entry := range value {
			entries = append(entries, environmentValue(entry))
		}
		return esc.Value{Value: entries}
	case float64:
		return esc.Value{Value: json.Number(fmt.Sprint(value))}
	}
	return esc.Value{Value: value}
}

// configured merges the three places of settings with the CLI's own function.
func configured(p program) (workspace.Project, config.Map) {
	project := workspace.Project{
		Name: projectName, Runtime: workspace.NewProjectRuntimeInfo("test", nil),
		Config: map[string]workspace.ProjectConfigType{},
	}
	for name, value := range p.Project {
		project.Config[name] = workspace.ProjectConfigType{Default: value}
	}
	settings, environment := config.Map{}, map[string]esc.Value{}
	for name, value := range p.Stack {
		written := config.NewValue(fmt.Sprint(value))
		if _, isList := value.([]any); isList {
			text, err := json.Marshal(value)
			check(err)
			written = config.NewObjectValue(string(text))
		}
		settings[config.MustParseKey(qualified(name))] = written
	}
	for name, value := range p.Environment {
		environment[qualified(name)] = environmentValue(value)
	}
	check(pkgworkspace.ApplyProjectConfig(context.Background(), stackName, &project,
		esc.Value{Value: environment}, settings, config.NopEncrypter, config.NopDecrypter))
	return project, settings
}

func (a *attempt) deploy(p program, state *deploy.Snapshot) error {
	language := deploytest.NewLanguageRuntimeF(func(info plugin.RunInfo, monitor *deploytest.ResourceMonitor) error {
		if p.Folder != "" {
			return runText(p.Folder, info)
		}
		s := sdk{attempt: a, monitor: monitor, settings: map[string]string{}, registered: map[int]registration{}}
		for key, value := range info.Config {
			s.settings[strings.TrimPrefix(key.String(), projectName+":")] = value
		}
		return s.run(p)
	})
	// A real SDK asks for its own version.
	aws, random := providerLoader("aws", "6.83.0", a), providerLoader("random", "4.18.5", a)
	host := deploytest.NewPluginHostF(nil, nil, language, nil, nil, aws, random)()
	// The engine closes the host once this ends.
	cancellation, source := cancel.NewContext(context.Background())
	defer source.Terminate()
	events, drained := make(chan engine.Event), make(chan struct{})
	go func() {
		for event := range events {
			if payload, ok := event.Payload().(engine.DiagEventPayload); ok && payload.Severity == diag.Error {
				a.errors = append(a.errors, payload)
			}
		}
		close(drained)
	}()
	a.TestJournal = engine.NewTestJournal()
	project, settings := configured(p)
	target := deploy.Target{
		Name: tokens.MustParseStackName(stackName), Config: settings, Decrypter: config.NopDecrypter, Snapshot: state,
	}
	_, _, err := engine.Update(
		lifecycle.NewUpdateInfo(project, target),
		&engine.Context{Cancel: cancellation, Events: events, SnapshotManager: a, PluginManager: lifecycle.NopPluginManager{}},
		engine.UpdateOptions{
			Parallel: 1,
			HostFactory: func(context.Context, diag.Sink, diag.Sink, plugin.DebugContext) (plugin.Host, error) {
				return host, nil
			},
		},
		false,
	)
	close(events)
	<-drained
	check(a.Close())
	return err
}
