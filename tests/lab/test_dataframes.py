import json

import pandas as pd
import pytest

import apl_board
from apl_board.protocol import hash_of
from tests.world import bridge, claim, claim_with_items, frame, item_set, run, write

PLAIN, NORMED, LATER = (
    frame(grader="acc"),
    frame(grader="acc_norm"),
    frame(grader="acc", runner="r@2"),
)
ITEMS = item_set(40, 10)


@pytest.fixture
def folder(tmp_path):
    facts = {"step": 10, "date": "an attribute"}
    claims = (
        claim_with_items(PLAIN, "owl", ITEMS, [1, 0] * 20, cost_usd=2.5, attributes=facts),
        claim_with_items(PLAIN, "lark", ITEMS, [1, 0] * 19 + [1, 1], observed_at="2026-01-31"),
        claim(NORMED, "owl", 73.6, unit="percent"),
        claim(LATER, "wren", 1.0, 40),
    )
    return write(tmp_path, PLAIN, NORMED, LATER, ITEMS, bridge(PLAIN, LATER), *claims)


def test_results_tell_two_tables_apart(folder):
    results = apl_board.load(folder).results()
    owl = results[results.subject == "owl"]
    assert dict(zip(owl.grader, owl.score, strict=True)) == {"acc": 0.5, "acc_norm": 0.736}
    assert results.table_name.nunique() == results.table.nunique() == 3
    row = owl.set_index("grader").loc["acc"]
    assert (row.runner, row.cost, row.step, row.date_) == ("runner@1", 2.5, 10, "an attribute")
    assert (row.rank_low, row.joint_rank_low) == (1, 2)
    assert results.date.max() == pd.Timestamp("2026-01-31", tz="UTC")


def test_subjects_frames_and_items(folder):
    board = apl_board.load(folder)
    assert board.subjects().set_index("subject").results.to_dict() == {
        "lark": 1,
        "owl": 2,
        "wren": 1,
    }
    assert (
        board.frames().set_index("frame").loc[hash_of(NORMED), "procedure.grader_id"] == "acc_norm"
    )
    assert board.items().groupby("subject").score.mean().to_dict() == {"owl": 0.5, "lark": 0.525}
    assert board.items(subjects="wren").empty
    (change,) = board.changed_items("lark", "owl").itertuples()
    assert (change.item, change.cluster, change.won) == ("item-39", "group-3", False)
    with pytest.raises(apl_board.BoardError, match="no per-item scores"):
        board.changed_items("lark", "wren")


def test_the_gate_is_the_commands(folder):
    gate = apl_board.load(folder).gate("lark", "owl", margin=0.05, margins={"quiz": "1%"})
    call = "gate", "lark", "owl", "--records", folder, "--margin", "1%"
    assert gate.to_dict() == json.loads(run(*call, "--format", "json").stdout)
    assert f"{gate}\n" == run(*call).stdout
    assert not gate
    assert list(gate.to_frame().verdict) == ["cannot tell"]
    drawn = {trace.name: trace.x for trace in gate.plot().data}
    assert (drawn["change"], drawn["margin"]) == ((-2.5,), (-1,))


def test_the_gates_frame_has_a_row_for_each_reason_to_fail(folder):
    gate = apl_board.load(write(folder, claim(PLAIN, "lark", 90))).gate("lark", "owl")
    rows = gate.to_frame()
    assert (gate.passed, list(rows.verdict)) == (False, ["no drop found", "cannot tell"])
    assert list(rows.iloc[1][["benchmark", "cause"]]) == ["quiz", "unusable"]


def test_an_empty_board(tmp_path):
    board = apl_board.load(tmp_path)
    assert all(each.empty for each in (board.subjects(), board.frames(), board.items()))
    assert board._repr_html_() is None
    with pytest.raises(apl_board.BoardError, match="has no leaderboard"):
        board.leaderboard()
