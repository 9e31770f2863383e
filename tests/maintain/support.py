"""Git repositories and folders for the tests of the maintainer's commands."""

import subprocess

from tests.tools import require_tool

GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": "/dev/null",
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Test",
    "GIT_AUTHOR_EMAIL": "test@example.org",
    "GIT_COMMITTER_NAME": "Test",
    "GIT_COMMITTER_EMAIL": "test@example.org",
}
SOURCE = "git+https://example.org/apl-board@" + "a" * 40


def git(folder, *arguments):
    require_tool("git")
    command = ["git", "-C", folder, *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout.strip()


def commit(folder):
    if not (folder / ".git").exists():
        git(folder, "init", "-b", "main")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "-m", "Change")
    return git(folder, "rev-parse", "HEAD")


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
