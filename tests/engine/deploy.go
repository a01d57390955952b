package main

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/pulumi/pulumi/pkg/v3/engine"
	lifecycle "github.com/pulumi/pulumi/pkg/v3/engine/lifecycletest/framework"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy"
	"github.com/pulumi/pulumi/pkg/v3/resource/deploy/deploytest"
	"github.com/pulumi/pulumi/pkg/v3/resource/stack"
	"github.com/pulumi/pulumi/pkg/v3/secrets/b64"
	"github.com/pulumi/pulumi/sdk/v3/go/common/apitype"
	"github.com/pulumi/pulumi/sdk/v3/go/common/workspace"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

// strict is what the lifecycle framework takes for a test. A failed assertion of its own ends the recording.
type strict struct{ testing.TB }

func (strict) Helper()                           {}
func (strict) Name() string                      { return "record" }
func (strict) Log(...any)                        {}
func (strict) Logf(string, ...any)               {}
func (strict) Errorf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// update runs the engine once. The text is every error that it gave.
func update(pkg string, c *cloud, before *deploy.Snapshot, body pulumi.RunFunc) (*deploy.Snapshot, string) {
	language := deploytest.NewLanguageRuntimeF(func(info runInfo, _ *deploytest.ResourceMonitor) error {
		return run(info.MonitorAddress, body)
	})
	options := lifecycle.TestUpdateOptions{T: strict{}, SkipDisplayTests: true, HostF: pluginHost(language, providerLoader(pkg, c))}
	var plan lifecycle.TestPlan
	var failure string
	gather := func(_ workspace.Project, _ deploy.Target, _ engine.JournalEntries, events []engine.Event, err error) error {
		for _, event := range events {
			if payload, ok := event.Payload().(engine.DiagEventPayload); ok && payload.Severity == "error" {
				failure += payload.Message
			}
		}
		return err
	}
	after, err := lifecycle.TestOp(engine.Update).Run(plan.GetProject(), plan.GetTarget(strict{}, before), options, false, nil, gather)
	if err != nil {
		return after, failure + err.Error()
	}
	return after, ""
}

func causeOf(failure string) string {
	for _, known := range [][2]string{
		{"cannot ignore changes", "ignore"},
		{errRefused.Error(), "refused"},
		{"protect", "protected"},
		{"path", "malformed"},
	} {
		if strings.Contains(failure, known[0]) {
			return known[1]
		}
	}
	panic("a failure of an unknown kind: " + failure)
}

func exported(snapshot *deploy.Snapshot) *apitype.DeploymentV3 {
	snapshot.SecretsManager = b64.NewBase64SecretsManager()
	deployment, err := stack.SerializeDeployment(context.Background(), snapshot, false)
	check(err)
	return deployment
}

// outcome deploys both versions of a case. It gives "failed" and the cause, or the provider's calls and those
// stored inputs that are not the program's.
func outcome(c testCase, inputs shape, pkg *schema.Package, language program) string {
	behind := &cloud{inputs: inputs}
	version := func(edited bool) pulumi.RunFunc {
		return func(ctx *pulumi.Context) error { return language(ctx, c, edited, pkg) }
	}
	first, failure := update(pkg.Name, behind, nil, version(false))
	if failure != "" {
		panic("cannot create " + encode(c) + ": " + failure)
	}
	behind.calls = nil
	second, failure := update(pkg.Name, behind, first, version(true))
	if failure != "" {
		return "failed " + causeOf(failure)
	}
	kept, written := object{}, c.inputs(true)
	for _, stored := range exported(second).Resources {
		for _, input := range inputs.fields {
			if string(stored.Type) == c.Type && encode(stored.Inputs[input.name]) != encode(written[input.name]) {
				kept[input.name] = stored.Inputs[input.name]
			}
		}
	}
	if len(behind.calls) == 0 {
		return "same " + encode(kept)
	}
	return strings.Join(behind.calls, ",") + " " + encode(kept)
}

// stateWithSecret is a stack export, without the times and identifiers that differ from run to run.
func stateWithSecret(release string) any {
	snapshot, failure := update("acme", &cloud{inputs: machine.inputs}, nil, func(ctx *pulumi.Context) error {
		inputs := pulumi.Map{"label": pulumi.String("first"), "token": pulumi.ToSecret("hunter2")}
		var registered struct{ pulumi.CustomResourceState }
		return ctx.RegisterResource(machine.token, "main", inputs, &registered, pulumi.Protect(true))
	})
	if failure != "" {
		panic(failure)
	}
	deployment := exported(snapshot)
	deployment.Manifest = apitype.ManifestV1{Time: time.Unix(0, 0).UTC(), Version: release}
	for index := range deployment.Resources {
		stored := &deployment.Resources[index]
		stored.Created, stored.Modified, stored.SourcePosition, stored.Provider, stored.ID = nil, nil, "", "", "id"
	}
	return withoutKey(object{"version": apitype.DeploymentSchemaVersionCurrent, "deployment": deployment}, "stackTrace")
}
