"""`python -m training` makes both networks. See docs/contributors/training.md."""

import argparse
import os
from dataclasses import replace
from pathlib import Path

from training.recipe import RECIPES
from training.run import Run

_STAGES = {"finder": Run.finder, "reader": Run.reader}


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description="Renders tables and trains both networks.")
    parser.add_argument("--recipe", choices=RECIPES, default="shipped", help="see training/recipe.py")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", choices=_STAGES, help="train just this network")
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parents[1] / "referee/vision/networks")
    parser.add_argument("--workers", type=int, default=max(1, (os.cpu_count() or 1) - 2), help="that render")
    parser.add_argument("--work", type=Path, help="a folder to keep tables and progress in, and to go on from")
    given = parser.parse_args()
    work = given.work and given.work / f"{given.recipe}-{given.seed}"
    run = Run(replace(RECIPES[given.recipe], seed=given.seed), given.output, given.workers, work)
    for name in [given.only] if given.only else _STAGES:
        print(_STAGES[name](run))


if __name__ == "__main__":
    main()
