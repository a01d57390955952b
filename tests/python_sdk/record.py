"""Runs a program under the real Pulumi SDK with a mock engine, and prints what each registration sends."""

import json
import runpy
import sys
from typing import Any

import pulumi
from google.protobuf.json_format import MessageToDict
from pulumi.runtime.mocks import MockMonitor


class Mocks(pulumi.runtime.Mocks):
    def new_resource(self, args: pulumi.runtime.MockResourceArgs) -> tuple[str, dict[str, Any]]:
        return args.name, {}

    def call(self, args: pulumi.runtime.MockCallArgs) -> dict[str, Any]:
        return {}


class Recorder(MockMonitor):
    """Mocks are not shown a resource's options, but the monitor is."""

    def __init__(self, mocks: Mocks) -> None:
        super().__init__(mocks)
        self.sent: dict[str, Any] = {}

    def RegisterResource(self, request: Any) -> Any:
        paths = [*request.ignoreChanges, *request.replaceOnChanges]
        self.sent[request.name] = {"inputs": MessageToDict(request.object), "paths": paths}
        return super().RegisterResource(request)


@pulumi.runtime.test
def run(program: str) -> None:
    runpy.run_path(program)


if __name__ == "__main__":
    mocks = Mocks()
    recorder = Recorder(mocks)
    pulumi.runtime.set_mocks(mocks, monitor=recorder)
    run(sys.argv[1])
    json.dump(recorder.sent, sys.stdout)
