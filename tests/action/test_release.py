"""Installs a release and runs the action. RELEASE is the folder of what `dist build` made."""

import os
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest
import tomllib
from github import GitHub
from runner import ROOT, run_action

RELEASE = Path(os.environ["RELEASE"])
BUCKET = 'resource "aws_s3_bucket" "logs" {{\n  bucket = "{}"\n}}\n'


def git(folder, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    return subprocess.check_output(["git", *identity, *arguments], cwd=folder, text=True).strip()


@pytest.fixture
def github():
    server = GitHub(tomllib.loads((ROOT / "Cargo.toml").read_text())["package"]["version"], RELEASE)
    yield server
    server.shutdown()


class Remote:
    def __init__(self, folder):
        self.folder = folder
        git(folder.parent, "init", "-q", "-b", "main", folder.name)
        git(folder, "config", "uploadpack.allowAnySHA1InWant", "true")
        self.start = self.commit("main.tf", BUCKET.format("a"))
        git(folder, "checkout", "-qb", "edit")

    def commit(self, name, text):
        (self.folder / name).write_text(text)
        git(self.folder, "add", "-A")
        git(self.folder, "commit", "-qm", "edit")
        return git(self.folder, "rev-parse", "HEAD")

    def checkout(self, revision):
        """One commit deep, as actions/checkout leaves it."""
        folder = Path(tempfile.mkdtemp(dir=self.folder.parent))
        git(folder, "init", "-q")
        git(folder, "remote", "add", "origin", self.folder.as_uri())
        git(folder, "fetch", "-q", "--depth=1", "origin", git(self.folder, "rev-parse", revision))
        git(folder, "checkout", "-q", "FETCH_HEAD")
        return folder

    def review(self, github, inputs=None, revision=None):
        git(self.folder, "checkout", "-q", "--detach", "main")
        git(self.folder, "merge", "-q", "--no-ff", "-m", "merge", "edit")
        checkout = self.checkout(revision or "HEAD")
        git(self.folder, "checkout", "-q", "edit")
        event = {"pull_request": {"number": 7, "head": {"sha": git(self.folder, "rev-parse", "edit")}}}
        return run_action(github, checkout, "pull_request", event, inputs)


@pytest.fixture
def remote(tmp_path):
    remote = Remote(tmp_path / "remote")
    remote.commit("main.tf", BUCKET.format("b"))
    return remote


def test_a_destructive_edit_is_blocked_and_one_comment_follows_the_pushes(github, remote):
    person = {"login": "someone", "type": "User"}
    github.comments = [{"id": number, "body": "<!-- pulint --> mine", "user": person} for number in range(150)]
    job = remote.review(github)
    assert job.failed
    assert "::warning file=main.tf,line=2," in job.log
    assert "### pulint: blocked" in job.summary
    assert "--base origin/main" in job.summary
    assert github.comments[150]["body"] == job.summary

    remote.commit("main.tf", BUCKET.format("a"))
    job = remote.review(github)
    assert not job.failed, job.log
    assert len(github.comments) == 151
    assert "### pulint: no change" in github.comments[150]["body"]
    assert github.comments[0]["body"].endswith("mine")


def test_a_fork_gets_the_summary_and_no_comment(github, remote):
    github.may_write = False
    job = remote.review(github, {"fail-on": "error"})
    assert not job.failed, job.log
    assert "No comment was written" in job.log
    assert "1 edit loses data" in job.summary


def test_a_long_branch_is_fetched_to_its_merge_base(github, remote):
    for number in range(60):
        remote.commit("notes.txt", str(number))
    assert "### pulint: blocked" in remote.review(github, revision="edit").summary


def test_a_checkout_of_the_base_does_not_pass(github, remote):
    job = remote.review(github, revision="main")
    assert job.failed
    assert "does not hold the pull request" in job.log


def test_a_run_that_cannot_be_made_replaces_the_comment(github, remote):
    remote.review(github)
    remote.commit("pulint.toml", "no such key = 1")
    assert remote.review(github).failed
    assert [comment["body"].splitlines()[1] for comment in github.comments] == ["### pulint: could not run"]


def test_a_broken_path_fails_the_job_and_the_comment_says_so(github, remote):
    remote.commit("main.tf", BUCKET.format("a").replace("}", "  lifecycle {\n    ignore_changes = [tagz]\n  }\n}"))
    job = remote.review(github)
    assert job.failed
    assert "The job fails all the same" in job.summary


@pytest.mark.parametrize("name", ["push", "new branch", "merge_group"])
def test_other_events_have_their_own_base(github, remote, name):
    event = {
        "push": {"before": remote.start},
        "new branch": {"before": "0" * 40, "repository": {"default_branch": "main"}},
        "merge_group": {"merge_group": {"base_sha": remote.start}},
    }[name]
    job = run_action(github, remote.checkout("edit"), name, event)
    assert "### pulint: blocked" in job.summary, job.log
    assert github.comments == []


def test_a_damaged_download_is_refused(github, remote):
    for name in github.release:
        if name.endswith(".tar.gz"):
            github.release[name] += b"x"
    job = remote.review(github)
    assert job.failed
    assert "does not match its checksum" in job.log


def assert_plans(binary):
    command = [binary, "plan", "after", "--base-dir", "before"]
    done = subprocess.run(command, cwd=ROOT / "examples/billing", capture_output=True, text=True, check=False)
    assert (done.returncode, "DATA LOST" in done.stdout) == (1, True), done.stderr


def test_the_archive_runs(tmp_path):
    [archive] = RELEASE.glob("pulint-*-linux-gnu.tar.gz")
    subprocess.check_call(["tar", "-xzf", archive], cwd=tmp_path)
    [binary] = tmp_path.glob("*/pulint")
    assert_plans(binary)


def test_the_npm_package_installs(github, tmp_path):
    # The package has the release's address built in, so a copy is pointed at the stand-in.
    subprocess.check_call(["tar", "-xzf", RELEASE / "pulint-npm-package.tar.gz"], cwd=tmp_path)
    manifest = tmp_path / "package/package.json"
    assert "https://github.com/" in manifest.read_text()
    manifest.write_text(manifest.read_text().replace("https://github.com", github.address))
    with tarfile.open(tmp_path / "package.tgz", "w:gz") as packed:
        packed.add(tmp_path / "package", "package")
    subprocess.check_call(["npm", "install", "--global", "--prefix", tmp_path / "npm", tmp_path / "package.tgz"])
    assert_plans(tmp_path / "npm/bin/pulint")
