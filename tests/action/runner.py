"""Runs the steps of action.yml, as far as it uses the runner."""

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import yaml
from github import TOKEN

ROOT = Path(__file__).resolve().parents[2]


@dataclass
class Job:
    failed: bool = False
    log: str = ""
    summary: str = ""


def run_action(github, checkout, event_name, event, inputs=None):
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    context = {"github.token": TOKEN, "github.action_repository": "maker/pulint"}

    def expand(text):
        def value(found):
            return context.get(found[1], "") if found[1].startswith("steps.") else context[found[1]]

        return re.sub(r"\$\{\{ (\S+) }}", value, text)

    for name, declared in action["inputs"].items():
        context[f"inputs.{name}"] = (inputs or {}).get(name, expand(declared["default"]))
    temporary = Path(tempfile.mkdtemp(dir=checkout.parent))
    (temporary / "event").write_text(json.dumps(event))
    (temporary / "summary").touch()
    variables = {
        "PATH": os.environ["PATH"],
        "HOME": str(temporary),
        "RUNNER_OS": "Linux",
        "RUNNER_ARCH": {"x86_64": "X64", "aarch64": "ARM64"}[os.uname().machine],
        "RUNNER_TEMP": str(temporary),
        "GITHUB_ACTION_PATH": str(ROOT),
        "GITHUB_API_URL": f"{github.address}/api",
        "GITHUB_BASE_REF": "main" if "pull_request" in event else "",
        "GITHUB_EVENT_NAME": event_name,
        "GITHUB_EVENT_PATH": str(temporary / "event"),
        "GITHUB_OUTPUT": str(temporary / "output"),
        "GITHUB_REPOSITORY": "team/infra",
        "GITHUB_SERVER_URL": github.address,
        "GITHUB_STEP_SUMMARY": str(temporary / "summary"),
    }
    job = Job()
    for step in action["runs"]["steps"]:
        conditions = {
            None: not job.failed,
            "${{ !cancelled() && inputs.comment == 'true' }}": context["inputs.comment"] == "true",
        }
        if not conditions[step.get("if")]:
            continue
        (temporary / "output").write_text("")
        own = {name: expand(value) for name, value in step["env"].items()}
        command = ["bash", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(command, cwd=checkout, env=variables | own, capture_output=True, text=True, check=False)
        job.failed |= done.returncode != 0
        job.log += done.stdout + done.stderr
        for line in (temporary / "output").read_text().splitlines():
            name, value = line.split("=", 1)
            context[f"steps.{step['id']}.outputs.{name}"] = value
    job.summary = (temporary / "summary").read_text()
    return job
