"""The claim or frame that a user names. Looking leaves the board as it is."""

from apl_board.board import Board, Result
from apl_board.errors import BoardError
from apl_board.lab.names import Names, result_lines
from apl_board.lab.sides import NOT_A_NAME, claim_by_hash, is_record_file
from apl_board.protocol import OPEN, frame_fault
from apl_board.records import FrameRecord, Records
from apl_board.records.lookup import find_claim, find_frame
from apl_board.wording import counted, quoted


def named_result(board: Board, name: str, benchmark: str | None = None) -> Result:
    """A subject's name will do where it has one current claim, or one on the `benchmark`."""
    names = Names(board)
    if result := _named_claim(board, names, name):
        return result
    subject = names.subject(name, NOT_A_NAME)
    key = benchmark and names.benchmark(benchmark).id
    current = [run for run in subject.results if not run.withdrawn and key in (None, run.benchmark)]
    if len(current) != 1:
        place = f" on {key}" if key else ""
        remedy = f"Name one by its hash{', or add --benchmark' * (not key)}:" if current else ""
        raise BoardError(
            f"{quoted(subject.name)} has {counted(len(current), 'current claim')}{place}. "
            f"{remedy}{result_lines(board, current)}".rstrip()
        )
    return current[0]


def result_of_subject(board: Board, name: str) -> Result:
    """A claim from which to copy a subject: the named one, or one of the named subject's."""
    names = Names(board)
    if result := _named_claim(board, names, name):
        return result
    subject = names.subject(name, NOT_A_NAME)
    return min(subject.results, key=lambda run: (run.withdrawn, run.subject_id != subject.name))


def _named_claim(board: Board, names: Names, name: str) -> Result | None:
    key: str | None
    if is_record_file(board.records, name):
        key = find_claim(Records(board.records.folder, claims=dict(board.records.claims)), name)
    elif not (key := claim_by_hash(board.records, names, name)):
        return None
    if key not in board.results:
        raise BoardError(
            f"{name} is not a valid claim of {board.records.folder}, so it was never published "
            "there. Mend or remove its file instead."
        )
    return board.results[key]


def named_frame(board: Board, name: str) -> FrameRecord:
    """It is valid, and may be from a file outside the board."""
    records = Records(board.records.folder, frames=dict(board.records.frames))
    frame = records.frames[find_frame(records, name)]
    if fault := frame_fault(frame.value, profile=OPEN):
        raise BoardError(f"{name} is not a valid frame: {fault.explanation}")
    return frame
