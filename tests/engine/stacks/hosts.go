// Runs the text of a program with its real SDK, in place of sdk.go.

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/pulumi/pulumi/pkg/v3/resource/plugin"
)

const pythonHost = `
import asyncio, runpy, sys
import pulumi
pulumi.runtime.configure(pulumi.runtime.Settings(monitor=sys.argv[1], project=sys.argv[2], stack=sys.argv[3], dry_run=False))
asyncio.run(pulumi.runtime.run_in_stack(lambda: runpy.run_path("__main__.py") and None))
`

// runText takes the SDKs from `node_modules` and `venv` in the folder that PULINT_SDKS names.
func runText(folder string, info plugin.RunInfo) error {
	sdks := os.Getenv("PULINT_SDKS")
	command := exec.Command(filepath.Join(sdks, "venv/bin/python"), "-c", pythonHost, info.MonitorAddress, projectName, stackName)
	if _, err := os.Stat(filepath.Join(folder, "index.ts")); err == nil {
		command = exec.Command("node", filepath.Join(sdks, "node_modules/@pulumi/pulumi/cmd/run"),
			"--monitor", info.MonitorAddress, "--project", projectName, "--stack", stackName, ".")
	}
	settings := map[string]string{}
	for key, value := range info.Config {
		settings[key.String()] = value
	}
	encoded, err := json.Marshal(settings)
	check(err)
	command.Dir = folder
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "NODE_PATH=" + filepath.Join(sdks, "node_modules"),
		"PULUMI_CONFIG=" + string(encoded), "PULUMI_NODEJS_TYPESCRIPT=true", "PULUMI_NODEJS_TRANSPILE_ONLY=true",
	}
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}
