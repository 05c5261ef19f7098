"""Reading a list of moves as people write it: `b2 a1 b2-b1`, with or without numbers and commas."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from referee.common.errors import InputError
from referee.rules.arguments import described
from referee.rules.position import Move

MOST_MOVES = 1000
EXAMPLE = '"b2 a1 b2-b1"'

_HYPHENS = str.maketrans(dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212\u2192>", "-"))  # dashes and arrows
_PUNCTUATION = re.compile(r"""(?<=\d)[?!]+|[\s,;:.|*`"'()\[\]\u2018\u2019\u201c\u201d\u2022]+""")
_STEP = re.compile(r"(?<=[a-z]\d) ?-+ ?(?=[a-z]\d)", re.IGNORECASE)
_BULLET = re.compile(r"(^|\b\d+[.)]?) ?-+")
_DECIMAL = re.compile(r"\b\d{1,4}(\.0+|(\.\d+)?E\+0\d)\b(?!\.)")  # a whole number, as a spreadsheet may write it
_HEADING = re.compile(  # a code fence, or the names of columns
    r"```[a-z]*|(?=.*[a-z])\W*+((moves?|number|no|ply|turn)\W*+)*((player )?a\W++(player )?b\W*)?", re.IGNORECASE
)
_SQUARE = re.compile(r"\b[a-z]\d\b", re.IGNORECASE)
_NUMBER = re.compile(r"#?([0-9]{1,6})")
_MOVE = re.compile(r"[a-c][1-3](-[a-c][1-3])*", re.IGNORECASE)


class ListedMove(NamedTuple):
    move: Move
    place: str  # where it is written, such as " on line 3"; nothing in a list of one line


def names_a_square(text: str) -> bool:
    """Whether the text has a word like `b2`, and so may be meant as a list of moves."""
    return bool(_SQUARE.search(text))


def parse_moves(text: str) -> list[ListedMove]:
    """The moves, legal or not. Numbers may count the moves or the pairs of moves, and must not skip any."""
    moves: list[ListedMove] = []
    moves_per_number = {1, 2}  # as far as the numbers have shown
    for word, place in _words(text):
        if number := _NUMBER.fullmatch(word):
            moves_per_number = {each for each in moves_per_number if int(number[1]) == len(moves) // each + 1}
            if not moves_per_number:
                raise InputError(
                    f"The number {number[1]}{place} doesn't fit, as move {len(moves) + 1} comes next. "
                    "Is a move missing, or written twice?"
                )
        elif not _MOVE.fullmatch(word):
            raise InputError(
                f"Move {len(moves) + 1}{place} is {described(word)}, which I can't read. "
                "Write a square from a1 to c3, such as b2, or a walk, such as a1-a2-b2."
            )
        elif len(moves) == MOST_MOVES:
            raise InputError(f"The list has more than the limit of {MOST_MOVES:,} moves.")
        else:
            moves.append(ListedMove(Move.parse(word), place))
    if not moves:
        raise InputError(f"The list has no moves. Write them as in {EXAMPLE}.")
    return moves


def _words(text: str) -> Iterator[tuple[str, str]]:
    """Each word and its place. A dash joins two squares, or is a bullet at a line's start or after a number."""
    lines = unicodedata.normalize("NFKC", text).translate(_HYPHENS).rstrip().splitlines()
    for number, line in enumerate(lines, 1):
        visible = "".join(each for each in line if unicodedata.category(each) != "Cf")
        tidy = _DECIMAL.sub(lambda found: f"{float(found[0]):g}", " ".join(visible.split()))
        if _HEADING.fullmatch(tidy):
            continue
        tidy = _BULLET.sub(r"\1 ", _STEP.sub("-", tidy))
        for word in filter(None, _PUNCTUATION.split(tidy)):
            yield word, f" on line {number}" if len(lines) > 1 else ""
