"""`python -m training.judge` fits the judge's weights on traces with answers. See docs/contributors/training.md."""

from __future__ import annotations

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from referee.benchmark.answers import scenes
from referee.benchmark.marking import truth_of
from referee.judge import weights
from referee.judge.config import JudgeConfig
from referee.judge.fit import features
from referee.rules.position import UNSEEN, Player
from referee.storage import traces
from referee.vision.observation import Evidence

_TRACES = Path(__file__).parents[1] / "tests/data/traces/tuning"
_CONFIG = JudgeConfig()
_CAUTION = 1.0  # scikit-learn's C. Nearly every square is read rightly, so the weights would grow without end.


def fitted(folder: Path, seed: int = 0) -> dict[str, float]:
    """The weights under which each square's true stack is likeliest to beat each of its near rivals."""
    names = list(weights.WEIGHTS)
    margins = np.array(
        [
            _row(seen, was, rival, names) - _row(seen, was, stack, names)
            for trace in sorted(folder.glob(f"*/{traces.FILE}"))
            for seen, was, stack in _squares(trace)
            for rival in _rivals(was, stack)
        ]
    )
    model = LogisticRegression(C=_CAUTION, fit_intercept=False, max_iter=1000, random_state=seed)
    model.fit(np.vstack([margins, -margins]), np.repeat([1, 0], len(margins)))
    return {name: round(max(0.0, float(weight)), 2) for name, weight in zip(names, model.coef_[0], strict=False)}


def _squares(trace: Path) -> Iterator[tuple[Evidence, str, str]]:
    """Each square that was read afresh, with the stack that it last showed and the one that it shows."""
    pictured: list[str | None] = [UNSEEN] * 9
    for scene in scenes(traces.read(trace), truth_of(trace.parent)):
        for square, seen in enumerate(scene.sighting.squares):
            if seen.hidden:
                continue
            was, stack = pictured[square], scene.mat.stacks[square] if scene.mat else None
            pictured[square] = stack
            is_fresh = not seen.comparison or any(seen.comparison.rises) or was != stack
            if was is not None and stack is not None and is_fresh:
                yield seen, was, stack
                yield Evidence(seen.heights, seen.top, seen.differs), UNSEEN, stack  # as at a late join


def _rivals(was: str, stack: str) -> list[str]:
    """Stacks that are one mistake away from the true one."""
    found = {"", stack[1:], stack[:-1], was.strip(UNSEEN)}
    found |= {stack[:index] + Player(tile).opponent + stack[index + 1 :] for index, tile in enumerate(stack)}
    found |= {stack + player for player in Player} | {stack[:1] + stack}
    return sorted(found - {stack})


def _row(seen: Evidence, was: str, stack: str, names: list[str]) -> np.ndarray:
    """The last column takes up how seldom a square changes, which is the transitions' business."""
    found = features(seen, was, stack, _CONFIG)
    return np.array([*(found.get(name, 0.0) for name in names), was not in (stack, UNSEEN)])


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.judge", description="Fits the judge's weights on traces.")
    parser.add_argument("traces", type=Path, nargs="?", default=_TRACES, help="a folder of games, each with a trace")
    parser.add_argument("-o", "--output", type=Path, default=Path(weights.__file__))
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    if not any(given.traces.glob(f"*/{traces.FILE}")):
        parser.error(f"no folder in {given.traces} has a {traces.FILE}")
    found = fitted(given.traces, given.seed)
    rows = "".join(f"    {json.dumps(name)}: {weight},\n" for name, weight in found.items())
    given.output.write_text(f'"""{weights.__doc__}"""\n\nWEIGHTS = {{\n{rows}}}\n', encoding="utf-8")
    print(found)


if __name__ == "__main__":
    main()
