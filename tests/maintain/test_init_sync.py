"""The workflows of a board that follows a file, run step by step in local repositories."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from apl_board.board import load_board
from tests.importers.boards import EditedBoard, row
from tests.maintain.support import SOURCE, commit, git
from tests.tools import require_tool
from tests.world import run

FILE = "-the $(results).csv"


def init(folder, *flags):
    return run("init", folder, "--source", SOURCE, *flags)


def workflow(top, name):
    return yaml.safe_load((top / f".github/workflows/{name}.yml").read_text("utf-8"))


def run_job(top, name, job):
    """What its scripts print, but for the one that installs apl-board."""
    require_tool("bash")
    document = workflow(top, name)
    environment = (
        os.environ
        | document["env"]
        | {
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "GITHUB_OUTPUT": str(top.parent / "output"),
            "GITHUB_STEP_SUMMARY": str(top.parent / "summary"),
            "GITHUB_REF": "refs/heads/main",
            "TOKEN": "invented",
        }
    )
    scripts = [step["run"] for step in document["jobs"][job]["steps"] if "run" in step][1:]
    return "".join(
        subprocess.check_output(["bash", "-ec", script], cwd=top, env=environment, text=True)
        for script in scripts
    )


@pytest.fixture
def board(tmp_path):
    (tmp_path / "board").mkdir()
    board = EditedBoard(tmp_path / "board", map(row, range(4)), name=FILE)
    board.save()
    assert (
        init(tmp_path / "board", "--sync", board.file, "--mapping", "mapping.toml").exit_code == 0
    )
    return board


def test_a_push_is_synced_and_a_pull_request_is_reviewed_as_its_effect(board, tmp_path):
    top, origin = board.file.parent, tmp_path / "origin"
    git(tmp_path, "init", "--bare", origin)
    commit(top)
    git(top, "remote", "add", "origin", origin)
    run_job(top, "publish", "sync")
    synced = git(origin, "rev-parse", "main")
    assert (tmp_path / "output").read_text() == f"commit={synced}\n"
    assert (git(top, "status", "--porcelain"), len(load_board(board.records).results)) == ("", 4)
    run_job(top, "publish", "sync")
    assert git(top, "rev-parse", "HEAD") == synced

    board.rows["run-1"]["model"] = "model-one"
    del board.rows["run-2"]
    board.save()
    commit(top)
    shown = run_job(top, "check", "review")
    assert "claim-superseded" in shown
    assert "claim-retracted" in shown
    assert "Passed" in shown


def test_only_the_sync_job_may_write_and_the_build_takes_its_commit(board):
    check, publish = (workflow(board.file.parent, name) for name in ("check", "publish"))
    jobs = publish["jobs"]
    assert check["permissions"] == {"contents": "read"}
    assert [n for n in jobs if jobs[n]["permissions"].get("contents") == "write"] == ["sync"]
    assert jobs["build"]["steps"][0]["with"]["ref"] == "${{ needs.sync.outputs.commit }}"
    steps = [step for job in (check["jobs"] | jobs).values() for step in job["steps"]]
    assert not any("${{" in step.get("run", "") for step in steps)


def test_the_workflows_pass_actionlint(board):
    require_tool("actionlint")
    files = list(board.file.parent.glob(".github/workflows/*"))
    done = subprocess.run(["actionlint", *files], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")


def test_the_started_mapping_file_is_enough_for_a_plain_table(tmp_path):
    assert init(tmp_path, "--sync", "data/results.csv", "--key", "id").exit_code == 0
    assert "data/results.csv" in (tmp_path / "CONTRIBUTING.md").read_text()
    (tmp_path / "results.csv").write_text("id,model,benchmark,runner,grader,score\n1,a,q,r,g,0.5\n")
    flags = ["-o", tmp_path / "records", "--sync", "--mapping", tmp_path / "sync.toml"]
    assert "1 added" in run("import", "table", tmp_path / "results.csv", *flags).stdout


@pytest.mark.parametrize(
    "flags",
    [
        ["--sync", "../outside.csv"],
        ["--sync", "records/results.csv"],
        ["--sync", "${{ secrets.TOKEN }}.csv"],
        ["--key", "id"],
    ],
)
def test_a_file_that_the_workflows_could_not_use_is_refused(tmp_path, flags):
    assert init(tmp_path / "board", *flags).exit_code == 2
    assert not (tmp_path / "board").exists()
