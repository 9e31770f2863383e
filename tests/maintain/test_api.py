import json
import re
import subprocess
import sys

import pytest

import apl_board
from apl_board.cli import main
from tests.demo import small_demo
from tests.shared import CHECKOUT
from tests.world import bridge, claim, frame, identity, run, write

A, B = frame(), frame(runner="runner@2")
LEFT, RIGHT = claim(A, "left", 0.5), claim(B, "right", 62.5, unit="percent")


@pytest.fixture
def folder(tmp_path):
    others = claim(A, "bare", 1, None), claim(A, "gone", 0.9, retracted="x"), claim(A, "bad", 78)
    return write(tmp_path / "records", A, B, bridge(A, B), *others, left=LEFT, right=RIGHT)


def test_results_and_problems_are_those_of_the_site(folder, tmp_path):
    run("build", folder, "-o", tmp_path / "site")
    board, data = apl_board.load(str(folder)), tmp_path / "site/data"
    published = json.loads((data / "results.json").read_text())["results"]
    table = board.results()[list(published[0])]
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    assert rows == published
    assert (len(rows), table.rank_low.dtype) == (4, "Int64")
    assert board.problems() == json.loads((data / "problems.json").read_text())["problems"] != []


def test_compare_is_the_commands(folder):
    printed = run("compare", "left.json", "right.json", "--records", folder, "--json").stdout
    answer = apl_board.load(folder).compare(folder / "left.json", identity(RIGHT)[7:15])
    assert answer == json.loads(printed)
    assert answer["difference"]["value"] == 0.125
    cited = apl_board.load(folder, bridges="cited").compare("left.json", "right.json")
    assert (cited["outcome"], cited["difference"]) == ("incomparable", None)


def test_a_claim_from_outside_leaves_no_trace(folder, tmp_path):
    outside = claim(A, "outside", 0.75)
    board = apl_board.load(folder)
    path = write(tmp_path, outside=outside) / "outside.json"
    assert board.compare("left.json", path)["difference"]["value"] == 0.25
    with pytest.raises(apl_board.BoardError, match="neither a file"):
        board.compare("left.json", identity(outside))


def test_an_empty_folder_and_wrong_calls(tmp_path):
    assert apl_board.load(tmp_path).results().query("value > 0").empty
    with pytest.raises(apl_board.BoardError, match="supplied"):
        apl_board.load(tmp_path, bridges="all")
    with pytest.raises(apl_board.BoardError, match="not a folder"):
        apl_board.load(tmp_path / "nowhere")
    with pytest.raises(apl_board.BoardError, match="TOML"):
        apl_board.load(write(tmp_path, settings="bridges = cited"))


def test_importing_and_help_load_nothing_heavy():
    script = (
        "import sys, apl_board, apl_board.cli as cli;"
        "cli.main(['--help'], standalone_mode=False);"
        "sys.exit(' '.join({'numpy', 'pandas', 'scipy', 'jinja2'} & set(sys.modules)) or 0)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("name", main.list_commands(None))
def test_each_commands_help_has_an_example(name):
    assert re.search(rf"Examples?:\n +apl-board {name} ", run(name, "--help").stdout)


def test_the_documented_example(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(small_demo(tmp_path / "records").parent)
    page = (CHECKOUT / "docs/python-api.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], {})
    printed = capsys.readouterr().out
    assert [word for word in ("llama-65b", "0.736108", "worse") if word not in printed] == []


def test_every_public_name_is_documented():
    page = (CHECKOUT / "docs/python-api.md").read_text("utf-8")
    names = {*apl_board.__all__, *vars(apl_board.Leaderboard), *vars(apl_board.Gate)}
    assert [name for name in names if name[0] != "_" and f"`{name}" not in page] == []
