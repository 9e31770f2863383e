"""Names in place of claims, and `compare` of two subjects."""

import json

import pytest

from apl_board.board import load_board
from apl_board.protocol import hash_of
from tests.importers.harness import changed, results, sample_rows, write_run
from tests.world import bridge, claim, claim_with_items, frame, identity, item_set, run, write

QUIZ, EXAM, ESSAY, SHOTS = frame(), frame("exam"), frame("essay"), frame("essay", shots=5)
OWL = claim(QUIZ, "acme/owl [bfloat16]", 0.5)
RECORDS = (
    *(QUIZ, EXAM, ESSAY, SHOTS, OWL),
    claim(EXAM, "acme/owl [bfloat16]", 0.6),
    claim(ESSAY, "acme/owl [bfloat16]", 0.3),
    claim(QUIZ, "acme/lark", 0.7),
    claim(EXAM, "acme/lark", 0.61),
    claim(SHOTS, "acme/lark", 0.9),
    claim(QUIZ, "wren [int8]", 0.2),
    claim(QUIZ, "wren [int4]", 0.1),
)


@pytest.fixture
def folder(tmp_path):
    return write(tmp_path / "records", *RECORDS)


def compare(folder, *words):
    return json.loads(run("compare", *words, "--records", folder, "--json").stdout)


@pytest.mark.parametrize(
    "name", ["acme/owl [bfloat16]", "acme/owl", " ACME/Owl ", "owl", hash_of("acme/owl [bfloat16]")]
)
def test_a_name_needs_only_be_clear(folder, name):
    assert compare(folder, name, "lark")["left"]["name"] == "acme/owl [bfloat16]"


@pytest.mark.parametrize("command", ["compare", "plan", "gate"])
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("wren", ["could mean 2 subjects", "wren [int4]", "wren [int8]"]),
        ("acme/larc", ['The nearest name is "acme/lark"']),
        ("acme", ["These names hold it", "acme/lark"]),
        ("x" * 300, ["neither a file nor"]),
        (" ", ["is empty"]),
    ],
)
def test_an_unclear_name_is_never_guessed(folder, command, name, said):
    done = run(command, "owl", name, "--records", folder)
    assert (done.exit_code, [part for part in said if part not in done.stderr]) == (2, [])


@pytest.mark.parametrize(
    ("dates", "ordered"),
    [(("2026-01-01", "2026-02-01"), True), ((None, "2026-02-01"), False), ((None, None), False)],
)
def test_runs_that_no_dates_put_in_order_are_said_to_be(folder, dates, ordered):
    write(folder, *(claim(QUIZ, "jay", 0.5 + n / 10, observed_at=d) for n, d in enumerate(dates)))
    said = run("compare", "jay", "jay", "--records", folder).stdout
    assert ("No dates tell which run came first" in said) != ordered


def test_two_subjects_without_current_results_are_not_taken_for_one(folder):
    write(folder, *(claim(QUIZ, name, 0.5, retracted="Leaked.") for name in ("jay", "auk")))
    done = run("compare", "jay", "auk", "--records", folder)
    assert (done.exit_code, "share no benchmark" in done.stdout) == (1, True)


def test_a_name_that_starts_a_claims_hash_is_ambiguous(folder):
    name = identity(OWL)[7:11]
    write(folder, claim(QUIZ, name, 0.4))
    assert (
        "names a subject, and also starts" in run("gate", name, "lark", "--records", folder).stderr
    )


def test_two_subjects_are_compared_on_all_that_they_share(folder):
    rows = {row["benchmark"]: row for row in compare(folder, "owl", "lark")["benchmarks"]}
    assert {key: row["difference"] and row["difference"]["value"] for key, row in rows.items()} == {
        "quiz": 0.2,
        "exam": 0.01,
        "essay": None,
    }
    assert (rows["essay"]["outcome"], rows["essay"]["right"]["value"]) == ("incomparable", None)
    claims = (rows["quiz"][side]["claims"][0] for side in ("left", "right"))
    assert compare(folder, *claims)["difference"] == rows["quiz"]["difference"]
    assert compare(folder, "owl", "wren [int8]")["only_left"] == ["essay", "exam"]
    done = run("compare", "owl", "lark", "--records", folder)
    assert (done.exit_code, "right better" in done.stdout) == (0, True)
    assert run("compare", "owl", "lark", "--records", folder, "--benchmark", "essay").exit_code == 1


def test_a_bridged_pair_gives_its_shifts_by_name_too(tmp_path):
    later = frame(runner="runner@2")
    pair = claim(QUIZ, "old", 0.5), claim(later, "new", 0.8)
    witnesses = claim(QUIZ, "witness", 0.4), claim(later, "witness", 0.41)
    folder = write(tmp_path, QUIZ, later, bridge(QUIZ, later), *pair, *witnesses)
    (by_name,), by_claim = (
        compare(folder, "old", "new")["benchmarks"],
        compare(folder, *map(identity, pair)),
    )
    for key in ("allowed_shift", "undoing_shift"):
        assert by_name[key] == by_claim[key] > 0
    text = run("compare", "old", "new", "--records", folder).stdout
    assert ("still allow a shift" in text, "would undo" in text) == (True, True)


def test_plan_takes_names_that_leave_one_pair(folder):
    done = run("plan", "owl", "lark", "--records", folder)
    assert (done.exit_code, identity(OWL)[7:19] in done.stderr) == (2, True)
    by_name = run("plan", "owl", "lark", "--benchmark", "quiz", "--records", folder, "--json")
    assert json.loads(by_name.stdout)["items"] == 91
    assert (
        run("plan", identity(OWL), "lark", "--records", folder, "--json").stdout == by_name.stdout
    )


def test_add_takes_names(folder):
    def add(*words):
        return run("add", "--records", folder, *words)

    done = add("--retract", "owl", "--reason", "Leaked.")
    assert (done.exit_code, "has 3 current claims" in done.stderr) == (2, True)
    assert add("--retract", identity(OWL), "--benchmark", "exam", "--reason", "x").exit_code == 2
    assert add("--retract", "owl", "--benchmark", "quiz", "--reason", "Leaked.").exit_code == 0
    assert add("--supersedes", "wren [int8]", "--value", "25%").exit_code == 0
    in_shots = "--frame", hash_of(SHOTS), "--value", "400/500"
    assert add("--same-model-as", "owl", *in_shots).exit_code == 0
    assert "is a new subject beside" in add("--model", "acme/owl", *in_shots, "--dry-run").stdout
    current = {
        (r.subject_id, r.score) for r in load_board(folder).results.values() if not r.withdrawn
    }
    assert {("acme/owl [bfloat16]", 0.8), ("wren [int8]", 0.25)} <= current
    assert not {("acme/owl [bfloat16]", 0.5), ("wren [int8]", 0.2)} & current


@pytest.mark.parametrize(
    ("metric", "won", "lost"), [("accuracy", [5], [0, 1]), ("wer", [0, 1], [5])]
)
def test_changed_items_by_cluster_follow_the_metrics_direction(tmp_path, metric, won, lost):
    own = frame(aspect="wer", better="lower") if metric == "wer" else QUIZ
    items = item_set(6, 3)
    sides = {"old": [1, 1, 1, 0, 0, 0], "new": [0, 0, 1, 0, 0, 1]}
    claims = [claim_with_items(own, n, items, s, metric=metric) for n, s in sides.items()]
    folder = write(tmp_path, own, items, *claims)
    changes = compare(folder, *map(identity, claims))["items"]
    assert changes == compare(folder, "old", "new")["benchmarks"][0]["items"]
    for word, numbers in (("won", won), ("lost", lost)):
        assert [each["label"] for each in changes[word]] == [f"item-{n}" for n in numbers]
    assert changes["clusters"][0]["lost"] == len(lost)


def test_no_items_are_given_for_an_incomparable_pair(tmp_path):
    items = item_set(4)
    claims = [
        claim_with_items(f, "owl", items, s) for f, s in ((ESSAY, [1, 0] * 2), (SHOTS, [0, 1] * 2))
    ]
    assert (
        compare(write(tmp_path, ESSAY, SHOTS, items, *claims), *map(identity, claims))["items"]
        is None
    )


def test_items_go_by_the_tools_own_numbers(tmp_path):
    records = tmp_path / "records"
    for date, b in ((1e9, [1, 1, 1, 0]), (1.1e9, [1, 1, 0, 0])):
        tasks = {"a": [1, 0, 1], "b": b}
        samples = {task: sample_rows(task, own)[::-1] for task, own in tasks.items()}
        data = changed(results(tasks, group="both"), {"date": date})
        run("import", "lm-eval", write_run(tmp_path / str(date), data, samples), "-o", records)
    rows = compare(records, "small", "small")["benchmarks"]
    lost = {row["benchmark"]: [each["label"] for each in row["items"]["lost"]] for row in rows}
    assert lost == {"a": [], "b": ["2"], "both": ["b/2"]}
