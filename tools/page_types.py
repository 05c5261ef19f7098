"""Writes the types against which `tsc` checks the page, from the Python declarations and the page's own HTML.

Server     what the server sends
Sent       what the page may send; `Sent.Commands` has each command's details and its reply
Exported   the game inside an exported page
Html       each page's elements, by id, and the commands and flags that its buttons name
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from html.parser import HTMLParser
from pathlib import Path
from typing import Any, get_args, get_type_hints

from msgspec import NODEFAULT, Struct, inspect

from referee.rules.position import Move, Position, Squares
from referee.server.orders import AnyRequest, Order
from referee.server.replies import REPLIES
from referee.storage.export import ExportedGame
from referee.views.encoding import PAGE_FORMS
from referee.views.event import RepairStep
from referee.views.words import Instruction

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "referee" / "page"
OUTPUT = ROOT / "build" / "page-types.d.ts"
PROGRAM_FORMS: dict[type, Any] = {Position: str, Move: str, Squares: list[str], Instruction: RepairStep}

_Record = inspect.StructType | inspect.DataclassType | inspect.TypedDictType
_TEXTS = (
    inspect.StrType,
    inspect.BytesType,
    inspect.DateTimeType,
    inspect.DateType,
    inspect.TimeType,
    inspect.TimeDeltaType,
    inspect.UUIDType,
    inspect.DecimalType,
)


class Namespace:
    """The TypeScript declarations of some Python types, as msgspec writes them in JSON, or else as it reads them."""

    def __init__(self, name: str, forms: Mapping[type, Any], *, reading: bool = False) -> None:
        self.name = name
        self._forms = forms  # what a hook turns each custom type into
        self._reading = reading
        self._names: dict[type, str] = {}
        self._declarations: list[str] = []

    def add(self, annotation: Any) -> str:
        """The TypeScript for a type, whose classes are declared from now on."""
        return self._spelling(inspect.type_info(annotation))

    def text(self) -> str:
        return _namespace(self.name, self._declarations)

    def _spelling(self, kind: inspect.Type) -> str:
        match kind:
            case inspect.Metadata():
                return self._spelling(kind.type)
            case inspect.CustomType() if kind.cls in self._forms:
                return self.add(self._forms[kind.cls])
            case inspect.AnyType():
                return "unknown"
            case inspect.NoneType():
                return "null"
            case inspect.BoolType():
                return "boolean"
            case inspect.IntType() | inspect.FloatType():
                return "number"
            case _ if isinstance(kind, _TEXTS):
                return "string"
            case inspect.LiteralType():
                return _literals(kind.values)
            case inspect.UnionType():
                return " | ".join(map(self._spelling, kind.types))
            case inspect.CollectionType():
                return f"Array<{self._spelling(kind.item_type)}>"
            case inspect.TupleType():
                return _tuple(map(self._spelling, kind.item_types))
            case inspect.NamedTupleType():
                return _tuple(self._spelling(each.type) for each in kind.fields)
            case inspect.DictType():
                return f"Record<{self._spelling(kind.key_type)}, {self._spelling(kind.value_type)}>"
            case inspect.EnumType() | inspect.StructType() | inspect.DataclassType() | inspect.TypedDictType():
                return f"{self.name}.{self._declared(kind)}"
        raise TypeError(f"{self.name} has no JSON form for {kind}.")

    def _declared(self, kind: inspect.EnumType | _Record) -> str:
        """The name of a class. It is taken before the fields are followed, as they may lead back to it."""
        cls = kind.cls
        if cls not in self._names:
            name = cls.__name__
            if name in self._names.values():
                name = f"{cls.__module__}.{cls.__qualname__}".replace(".", "_")
            self._names[cls] = name
            self._declarations.append(f"type {name} = {self._definition(kind)};")
        return self._names[cls]

    def _definition(self, kind: inspect.EnumType | _Record) -> str:
        if isinstance(kind, inspect.EnumType):
            return _literals(member.value for member in kind.cls)
        members = {}
        if isinstance(kind, inspect.StructType):
            if kind.array_like:
                raise TypeError(f"{kind.cls.__name__} is array-like, so the page would have no names for its fields.")
            if kind.tag_field:
                members[json.dumps(kind.tag_field)] = json.dumps(kind.tag)
        for each in kind.fields:
            mark = "?" if self._may_be_absent(each, kind.cls) else ""
            members[json.dumps(each.encode_name) + mark] = self._spelling(each.type)
        return _object(members)

    def _may_be_absent(self, member: inspect.Field, cls: type) -> bool:
        if member.required:
            return False
        has_default = member.default is not NODEFAULT or member.default_factory is not NODEFAULT
        omits_defaults = issubclass(cls, Struct) and cls.__struct_config__.omit_defaults
        return self._reading or omits_defaults or not has_default


@dataclass
class _Element:
    type: str
    fields: dict[str, str] = field(default_factory=dict)  # a form's, by name

    def spelling(self) -> str:
        return f"{self.type} & {{ elements: {_object(self.fields)} }}" if self.fields else self.type


class Markup(HTMLParser):
    """What the scripts rely on in a page: its ids, its forms' fields, and its buttons' commands and flags."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._elements: dict[str, _Element] = {}
        self._form: _Element | None = None
        self._in_svg = False
        self._claims: list[str] = []
        self.feed(html)

    def elements(self) -> str:
        return _object({json.dumps(id): element.spelling() for id, element in self._elements.items()})

    def claims(self) -> list[str]:
        """Types that compile only if each button's command and flags exist."""
        return self._claims

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        attributes = dict(attrs)
        self._in_svg = self._in_svg or tag == "svg"
        element = _Element(f'{"SVG" if self._in_svg else "HTML"}ElementTagNameMap["{tag}"]')
        if id := attributes.get("id"):
            self._elements[id] = element
        if tag == "form":
            self._form = element
        elif self._form and (name := attributes.get("name")):
            self._form.fields[json.dumps(name)] = element.type
        if command := attributes.get("data-command"):
            self._claims.append(f"Command<{json.dumps(command)}>")
        for path in filter(None, map(attributes.get, ("data-enabled-by", "data-shown-by"))):
            keys = "".join(f"[{json.dumps(key)}]" for key in path.split("."))
            self._claims.append(f"Flag<Server.PageState{keys}>")

    def handle_endtag(self, tag: str) -> None:
        if tag == "svg":
            self._in_svg = False
        elif tag == "form":
            self._form = None


def declarations() -> str:
    server = Namespace("Server", PAGE_FORMS)
    for reply in REPLIES:
        server.add(reply)
    sent = Namespace("Sent", PAGE_FORMS, reading=True)
    commands = _commands(sent, server)
    exported = Namespace("Exported", PROGRAM_FORMS)
    exported.add(ExportedGame)
    heading = "// Written by tools/page_types.py. Edit the Python or the HTML instead.\n"
    return "\n".join([heading, server.text(), sent.text(), commands, exported.text(), _html()])


def _commands(sent: Namespace, server: Namespace) -> str:
    members = {}
    for request in get_args(AnyRequest):
        reply = get_type_hints(request.carry_out)["return"] if issubclass(request, Order) else type(None)
        entry = {
            "details": f'Omit<{sent.add(request)}, "command">',
            "reply": "object" if reply is type(None) else server.add(reply),
        }
        members[json.dumps(request.__struct_config__.tag)] = _object(entry)
    # A plain command needs nothing but the game's moment, so a button can send it with no script of its own.
    plain = '{ [C in keyof Commands]: { moment: number } extends Commands[C]["details"] ? C : never }[keyof Commands]'
    return _namespace(sent.name, [f"type Commands = {_object(members)};", f"type PlainCommand = {plain};"])


def _html() -> str:
    table = Markup((PAGE / "index.html").read_text("utf-8"))
    export = Markup((PAGE / "export" / "game.html").read_text("utf-8"))
    return _namespace(
        "Html",
        [
            f"type Table = {table.elements()};",
            f"type Export = {export.elements()};",
            "type Command<C extends Sent.PlainCommand> = C;",
            "type Flag<F extends boolean> = F;",
            f"type Buttons = {_tuple(table.claims())};",
        ],
    )


def _literals(values: Iterable[object]) -> str:
    return " | ".join(json.dumps(value) for value in values)


def _tuple(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"


def _object(members: Mapping[str, str]) -> str:
    return _block(f"{name}: {kind};" for name, kind in members.items())


def _namespace(name: str, declarations: Iterable[str]) -> str:
    return f"declare namespace {name} {_block(declarations)}\n"


def _block(statements: Iterable[str]) -> str:
    lines = (line for statement in statements for line in statement.splitlines())
    return "{\n" + "".join(f"  {line}\n" for line in lines) + "}"


if __name__ == "__main__":
    OUTPUT.parent.mkdir(exist_ok=True)
    OUTPUT.write_text(declarations(), "utf-8")
