"""`python -m training` goes from nothing to both networks. See docs/contributors/training.md."""

import argparse
import os
from dataclasses import fields
from pathlib import Path

from training.run import Recipe, train


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m training", description="Renders scenes and trains both networks on them."
    )
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parents[1] / "referee/vision/networks")
    parser.add_argument("--workers", type=int, default=max(1, (os.cpu_count() or 1) - 2), help="that invent scenes")
    parser.add_argument("--checkpoint", type=Path, help="a file to save progress in, and to go on from")
    for field in fields(Recipe):
        parser.add_argument("--" + field.name.replace("_", "-"), type=int, default=field.default, help="%(default)s")
    given = vars(parser.parse_args())
    folder, workers, checkpoint = (given.pop(name) for name in ("output", "workers", "checkpoint"))
    print(train(Recipe(**given), folder, workers, checkpoint))


if __name__ == "__main__":
    main()
