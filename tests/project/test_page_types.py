"""The page's types say what msgspec really writes and reads."""

import pytest
from msgspec import UNSET, Struct, UnsetType

from referee import Position
from tools.page_types import Markup, Namespace


class Sample(Struct, rename="camel", tag_field="command", tag="sample"):
    on_mat: Position
    size_wh: tuple[int, int] | None = None
    note: str | UnsetType = UNSET


@pytest.mark.parametrize(("reading", "size"), [(False, '"sizeWh"'), (True, '"sizeWh"?')])
def test_a_field_with_a_default_is_always_written_but_need_not_be_read(reading, size):
    namespace = Namespace("Server", {Position: list[str]}, reading=reading)
    assert namespace.add(Sample) == "Server.Sample"
    assert [line.strip() for line in namespace.text().splitlines()[2:-2]] == [
        '"command": "sample";',
        '"onMat": Array<string>;',
        f"{size}: [number, number] | null;",
        '"note"?: string;',
    ]


def test_a_type_with_no_form_on_the_page_is_an_error():
    with pytest.raises(TypeError, match="Position"):
        Namespace("Server", {}).add(Sample)


def test_a_buttons_command_and_flags_are_checked():
    markup = Markup('<button data-command="undo" data-enabled-by="status.canUndo">')
    assert markup.claims() == ['Command<"undo">', 'Flag<Server.PageState["status"]["canUndo"]>']
