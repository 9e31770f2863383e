"""What holds for the whole suite."""

import pytest
from jinja2 import Environment


@pytest.fixture(scope="session", autouse=True)
def compile_each_stock_template_once():
    """Each build compiles them afresh, which is most of the time that a small build takes."""
    compile_template, compiled = Environment.compile, {}

    def compile_once(environment, *arguments, **options):
        # A board's own templates run in the sandbox, and may change what a stock one compiles to.
        if environment.sandboxed or options:
            return compile_template(environment, *arguments, **options)
        key = (type(environment), *arguments)
        if key not in compiled:
            compiled[key] = compile_template(environment, *arguments)
        return compiled[key]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Environment, "compile", compile_once)
        yield
