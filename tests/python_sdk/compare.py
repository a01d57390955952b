"""Asserts that pulint reports a path exactly when the string that the real SDK sends reaches no input.

Usage: compare.py PULINT. Each resource sets every input that its paths could mean, so the request alone decides.
"""

import itertools
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# A class, its arguments, and the paths to try on it.
RESOURCES = [
    (
        "aws.eks.NodeGroup",
        (
            'cluster_name="c", node_role_arn="r", subnet_ids=["s"], labels={"team_name": "a"}, '
            'scaling_config={"desired_size": 1, "maxSize": 2, "min_size": 1}'
        ),
        (
            "cluster_name clusterName ClusterName cluster_nam scaling_config scalingConfig scaling_config.desired_size "
            "scaling_config.desiredSize scalingConfig.desired_size scalingConfig.desiredSize scalingConfig.maxSize "
            'subnet_ids subnet_ids[0] subnetIds[0] subnet_ids[*] subnetIds[*] ["subnet_ids"] ["subnetIds"] '
            "labels.team_name"
        ),
    ),
    (
        "aws.ec2.Instance",
        (
            'ipv6_address_count=1, user_data_base64="a", '
            'ebs_block_devices=[aws.ec2.InstanceEbsBlockDeviceArgs(device_name="d", volume_size=1)]'
        ),
        (
            "ipv6_address_count ipv_6_address_count user_data_base64 user_data_base_64 ebs_block_devices[0].volume_size "
            "ebsBlockDevices[*].volumeSize ebsBlockDevices[0].volume_size instance_state"
        ),
    ),
    (
        "aws.lambda_.Function",
        'role="r", s3_bucket="b", name="n"',
        "s3_bucket s3Bucket s_3_bucket name last_modified",
    ),
    (
        "k8s.helm.v3.Release",
        'chart="c", disable_crd_hooks=True',
        "disable_crd_hooks disableCRDHooks disable_c_r_d_hooks disableCrdHooks",
    ),
    (
        "k8s.apps.v1.Deployment",
        'spec={"min_ready_seconds": 1, "template": {"spec": {"host_ipc": True}}}',
        "api_version spec.min_ready_seconds spec.minReadySeconds spec.template.spec.hostIPC spec.template.spec.host_ipc",
    ),
]

# Each way to attach PATH to a resource through OPTION.
ROUTES = {
    "direct": "pulumi.ResourceOptions(OPTION=[PATH])",
    "merged": "pulumi.ResourceOptions(protect=True).merge(pulumi.ResourceOptions(OPTION=[PATH]))",
    "transformation": "pulumi.ResourceOptions(transformations=[lambda args: pulumi.ResourceTransformationResult("
    "args.props, pulumi.ResourceOptions.merge(args.opts, pulumi.ResourceOptions(OPTION=[PATH])))])",
}

IMPORTS = ["import pulumi", "import pulumi_aws as aws", "import pulumi_kubernetes as k8s"]


def cases() -> dict[str, str]:
    """Each resource's name, and the line that declares it."""
    lines = {}
    for constructor, arguments, paths in RESOURCES:
        for path, option, route in itertools.product(paths.split(), ["ignore_changes", "replace_on_changes"], ROUTES):
            name = f"{constructor} {route} {option} {path}"
            options = ROUTES[route].replace("OPTION", option).replace("PATH", repr(path))
            lines[name] = f"{constructor}({name!r}, {arguments}, opts={options})"
    # A provider's diff can name an output, so only `ignore_changes` is certain to miss one.
    for path in ["arn", "instanceState"]:
        lines[path] = f"aws.ec2.Instance({path!r}, opts=pulumi.ResourceOptions(ignore_changes=[{path!r}]))"
    return lines


def reaches(value: Any, steps: list[str]) -> bool:
    if not steps:
        return True
    if isinstance(value, list):
        value = {str(index): item for index, item in enumerate(value)}
    children = value.items() if isinstance(value, dict) else []
    return any(reaches(child, steps[1:]) for key, child in children if steps[0] in (key, "*"))


def output_of(*command: str | Path, folder: str) -> Any:
    result = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=False, timeout=300)
    return json.loads(result.stdout)


def main(pulint: str) -> int:
    lines = cases()
    with tempfile.TemporaryDirectory() as folder:
        project = f"name: paths\nruntime:\n  name: python\n  options:\n    virtualenv: {sys.prefix}\n"
        Path(folder, "Pulumi.yaml").write_text(project)
        Path(folder, "__main__.py").write_text("\n".join([*IMPORTS, *lines.values(), ""]))
        sent = output_of(sys.executable, Path(__file__).resolve().with_name("record.py"), "__main__.py", folder=folder)
        report = output_of(pulint, "check", "--format", "json", ".", folder=folder)

    # A path that works can still earn advice, which is not at issue here.
    dead_path_rules = {"unknown-property", "computed-ignore", "shape-mismatch", "malformed-path"}
    reported = {finding["resource"]["name"] for finding in report["findings"] if finding["rule"] in dead_path_rules}
    faults = [f"not checked: {entry}" for entry in report["unchecked"]]
    for name in lines:
        [path] = sent[name]["paths"]
        works = reaches(sent[name]["inputs"], re.findall(r"[\w*]+", path))
        if works == (name in reported):
            faults.append(f"{'false alarm' if works else 'missed'}: {name}, sent as {path}")
    print(*faults, f"{len(lines)} paths, {len(reported)} reported, {len(faults)} disagreements", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
