import json

import pytest
from jinja2.exceptions import SecurityError
from markupsafe import Markup, escape

from apl_board.render.environment import escape_value, make_environment


def test_the_quick_escape_writes_what_markupsafe_does():
    texts = [f"a{chr(code)}b" for code in range(0x300)]
    for value in [*texts, "", 1, 0.5, None, ["<"], Markup("<b>")]:
        assert str(escape_value(value)) == str(escape(value))


def test_a_reused_macro_escapes_and_tells_text_from_markup():
    source = (
        "{% macro bold(x) %}<b>{{ x }}</b>{% endmacro %}{{ bold|reused(a) }}{{ bold|reused(b) }}"
    )
    page = make_environment({}).from_string(source).render(a=Markup("<i>"), b="<i>")
    assert page == "<b><i></b><b>&lt;i&gt;</b>"


def test_nothing_but_a_macro_is_reused():
    template = make_environment({"own.html": "{{ range|reused(3) }}"}).get_template("own.html")
    with pytest.raises(SecurityError):
        template.render()


def test_a_macro_takes_its_arguments_in_a_loop_and_in_a_block():
    source = (
        "{% macro pair(a, b='-', caller=none) %}"
        "<{{ a }}{{ b }}{{ caller() if caller }}>{% endmacro %}"
        "{% block body %}{% set x = '&' %}{% for y in 'ab' %}{{ pair(y, b=x) }}{% endfor %}"
        "{% call pair(1) %}!{% endcall %}{% endblock %}"
    )
    assert make_environment({}).from_string(source).render() == "<a&amp;><b&amp;><1-!>"


def test_a_tables_data_cannot_leave_its_attribute():
    value = {"values": ["'><script>&é\u2028", 1e-5, None]}
    written = make_environment({}).from_string("{{ value|data_json }}").render(value=value)
    assert json.loads(written) == value
    assert not set(written) & set("'<>&")
