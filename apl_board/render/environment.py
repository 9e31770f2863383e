"""The Jinja environment, and the sandbox for templates that come from a records folder."""

import re
from collections.abc import Hashable, MutableMapping
from functools import lru_cache
from typing import Any

from jinja2 import (
    BaseLoader,
    ChoiceLoader,
    Environment,
    FileSystemLoader,
    FunctionLoader,
    PrefixLoader,
    StrictUndefined,
    nodes,
)
from jinja2.compiler import CodeGenerator, Frame
from jinja2.exceptions import SecurityError
from jinja2.ext import Extension
from jinja2.runtime import Context, Macro
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup, escape

from apl_board.render.labels import name_parts
from apl_board.render.notes import note_html
from apl_board.render.overrides import templates_folder
from apl_board.render.parts import json_bytes
from apl_board.wording import counted

_PLAIN_MODULES = ("apl_board", "builtins", "jinja2", "markupsafe")


class _Context(Context):
    def call(self, callee: Any, /, *args: Any, **kwargs: Any) -> Any:
        """A macro is called directly, since the general way costs as much as a small macro."""
        if type(callee) is not Macro:
            return super().call(callee, *args, **kwargs)
        kwargs.pop("_block_vars", None)
        kwargs.pop("_loop_vars", None)
        return callee(self.eval_ctx, *args, **kwargs)


class _Environment(Environment):
    context_class = _Context

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain copy, since every page and include reads them all. Set them before loading."""
        return {**self.globals, **(d or {})}


class _Sandbox(_Environment, ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**"))

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        # The stock sandbox would allow the methods of a path or an array, which reach the disk.
        plain = type(obj).__module__.partition(".")[0] in _PLAIN_MODULES
        return plain and super().is_safe_attribute(obj, attr, value)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "**" or not all(isinstance(side, int | float) for side in (left, right)):
            raise SecurityError("a template may multiply only numbers, and raise none to a power")
        return super().call_binop(context, operator, left, right)


def make_environment(overrides: dict[str, str]) -> Environment:
    """An override reaches the template that it replaces as `default/NAME`."""
    stock = FileSystemLoader(templates_folder())
    loader: BaseLoader = stock
    if overrides:
        own = FunctionLoader(
            lambda name: (overrides[name], name, None) if name in overrides else None
        )
        loader = ChoiceLoader([own, stock, PrefixLoader({"default": stock})])
    environment = (_Sandbox if overrides else _Environment)(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        cache_size=-1,
        extensions=[_Unindent],
    )

    environment.code_generator_class = _QuickEscapes

    @lru_cache(maxsize=16384)
    def named(name: str) -> Markup:
        return Markup(environment.get_template("name.html").render(parts=name_parts(name)))

    @lru_cache(maxsize=4096, typed=True)
    def reused(macro: object, *arguments: Hashable) -> str:
        """What a macro writes, kept for the next call with the same arguments."""
        if not isinstance(macro, Macro):
            raise SecurityError("only a macro can be reused")
        return macro(*arguments)

    environment.filters.update(
        markdown=note_html, named=named, reused=reused, counted=counted, thousands="{:,}".format
    )
    environment.filters["data_json"] = _data_json
    # The stock test, without a Python call for each cell of each table.
    environment.tests["string"] = str.__instancecheck__
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    # These two would make the same records give different bytes.
    del environment.filters["random"], environment.globals["lipsum"]
    return environment


def _data_json(value: object) -> Markup:
    """`tojson` for a table's values, which are a large share of a site."""
    return htmlsafe_json_dumps(value, lambda plain: json_bytes(plain).decode())


def escape_value(value: object) -> str:
    """The same text as `markupsafe.escape`, which spends a fifth of a build on making Markup."""
    if type(value) is str:
        special = "&" in value or "<" in value or ">" in value or '"' in value or "'" in value
        return escape(value) if special else value
    return value if type(value) is Markup else escape(value)


class _QuickEscapes(CodeGenerator):
    """Compiles templates to escape each value with `escape_value`."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import escape_value as escape")


class _Unindent(Extension):
    """Drops the templates' indentation, which would be a tenth of a large site."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^[ \t]+", "", source)
