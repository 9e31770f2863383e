"""A table as text for other programs. frontend/src/export writes the same from the same sheet."""

from apl_board.render.exports.data import as_csv, as_json
from apl_board.render.exports.latex import as_latex
from apl_board.render.exports.markdown import as_markdown
from apl_board.render.exports.sheet import sheet_file, sheet_of

__all__ = ["as_csv", "as_json", "as_latex", "as_markdown", "sheet_file", "sheet_of"]
