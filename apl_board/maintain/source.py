"""Where a new board's workflows install apl-board from."""

import json
import re
from importlib import metadata
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit, urlunsplit
from urllib.request import url2pathname

from apl_board.errors import BoardError
from apl_board.maintain.git import git_answer
from apl_board.wording import one_line, quoted

_EXAMPLE = "a Git address such as git+https://github.com/OWNER/apl-board@COMMIT, or a wheel file"
_MEND = (
    "Before you push, set APL_BOARD_SOURCE in .github/workflows/ to a public address, or delete "
    "the workflows and run init again with --source WHEEL."
)
_ARCHIVES = (".whl", ".tar.gz", ".zip")
_COPIES = ".github/apl-board"
_NAMED = re.compile(r"^apl[-_]board\s*@\s*", re.IGNORECASE)
_SCP_STYLE = re.compile(r"[\w.-]+@([\w.-]+):(?!//)/?(.+)")
_GITHUB_PAGE = re.compile(r"(/[^/]+/[^/]+)/(?:tree|commit|releases/tag)/(.+?)/?")
_WEB_SCHEMES = ("https", "http", "git+https", "git+http", "git+ssh")


class Source(NamedTuple):
    requirement: str
    """What pip is given, at the top of the board's repository."""
    remarks: tuple[str, ...] = ()
    """What the user must know before relying on it."""
    archive: Path | None = None
    """A file to copy to `requirement`, so that it travels with the board."""


def install_source(named: str | None, board: Path) -> Source:
    """The source that the user names, or else the one that this installation came from."""
    text = _NAMED.sub("", named.strip()) if named is not None else _installed_from()
    source = _source(text, board, must_exist=named is not None)
    # GitHub expands ${{ }} anywhere in a workflow, whatever the quotes around it.
    if "${{" in source.requirement or one_line(text) != text:
        raise BoardError(f"The source holds ${{{{ or a control character. Give {_EXAMPLE}.")
    return source


def _installed_from() -> str:
    """The address in the installer's record (PEP 610), pinned to a commit or hash if it has one."""
    record = json.loads(metadata.distribution("apl-board").read_text("direct_url.json") or "{}")
    url = record.get("url")
    if not url:
        raise BoardError(
            "This installation does not record where it came from, and apl-board cannot be "
            f"installed by name. Nothing was written. Give --source {_EXAMPLE}."
        )
    if vcs := record.get("vcs_info"):
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    digest = record.get("archive_info", {}).get("hashes", {}).get("sha256")
    marks = {"sha256": digest, "subdirectory": record.get("subdirectory")}
    fragment = "&".join(f"{key}={value}" for key, value in marks.items() if value)
    return f"{url}#{fragment}" if fragment else str(url)


def _source(text: str, board: Path, *, must_exist: bool) -> Source:
    if text.startswith("git+file:"):
        folder, _, revision = urlsplit(text).path.partition("@")
        return _published_checkout(Path(url2pathname(folder)), revision or "HEAD") or _local(text)
    if ("://" in text and not text.startswith("file:")) or _SCP_STYLE.fullmatch(text):
        return _remote(text)
    path = Path(url2pathname(urlsplit(text).path) if text.startswith("file:") else text).resolve()
    if path.is_file() and path.name.endswith(_ARCHIVES):
        return Source(f"./{_COPIES}/{path.name}", archive=path)
    if text and (path / "pyproject.toml").is_file():
        if path.is_relative_to(board.resolve()):
            return Source("/".join((".", *path.relative_to(board.resolve()).parts)))
        return _published_checkout(path, "HEAD") or _local(str(path))
    if must_exist:
        raise BoardError(
            f"--source {quoted(text)} is no address, wheel or checkout. A bare name will not do: "
            f"apl-board is in no package index, so it could fetch anything. Give {_EXAMPLE}."
        )
    return _local(str(path))


def _local(requirement: str) -> Source:
    remark = f"The source {requirement} is on this computer, where GitHub cannot reach it. {_MEND}"
    return Source(requirement, (remark,))


def _published_checkout(folder: Path, revision: str) -> Source | None:
    if not (folder / ".git").exists():
        return None
    origin = git_answer(folder, "remote", "get-url", "origin") or ""
    commit = git_answer(folder, "rev-parse", "--verify", "--end-of-options", revision)
    if not commit or not (re.match("(https?|ssh)://", origin) or _SCP_STYLE.fullmatch(origin)):
        return None
    source = _remote(f"{origin}@{commit}")
    if git_answer(folder, "branch", "--remotes", "--contains", commit, "--list", "origin/*"):
        return source
    remark = f"Commit {commit[:12]} of {folder} seems not to be pushed. Push it, or installs fail."
    return source._replace(remarks=(*source.remarks, remark))


def _remote(text: str) -> Source:
    if short := _SCP_STYLE.fullmatch(text):
        text = f"ssh://{short[1]}/{short[2]}"
    try:
        scheme, place, path, query, fragment = urlsplit(text)
    except ValueError:
        scheme = place = path = query = fragment = ""
    login, _, host = place.rpartition("@")
    if not scheme.startswith("git+") and not path.endswith(_ARCHIVES):
        scheme = f"git+{scheme}"
    if scheme not in _WEB_SCHEMES or not host or re.search(r"\s", text):
        # The text is not repeated, since it may hold a password.
        raise BoardError(f"The source is not an address that pip installs from. Give {_EXAMPLE}.")
    if host == "github.com" and (page := _GITHUB_PAGE.fullmatch(path)):
        # As copied from the browser, where Git finds no repository.
        path = f"{page[1]}@{page[2]}"
    remarks = []
    if scheme == "git+ssh":
        scheme, host = "git+https", host.partition(":")[0]
        remarks.append("A workflow has no SSH key, so the source is fetched over HTTPS.")
    elif login or query:
        remarks.append("The source's login and query were left out, since they may be secret.")
    if remarks:
        remarks[0] += " It must be public; if it is not, give --source a wheel file."
    if scheme.endswith("http"):
        remarks.append(f"The source is fetched without encryption. {_MEND}")
    return Source(urlunsplit((scheme, host, path, "", fragment)), tuple(remarks))
