"""How much to render and train."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Course:
    """The training of one network. Renderings, of eight tables each, come in evenly over the first of its steps."""

    steps: int
    batch: int
    pace: float  # the share of the optimiser's full rates
    renderings: int
    renderings_first: int
    renderings_held_out: int


@dataclass(frozen=True)
class Recipe:
    reader: Course
    finder: Course
    start: str | None  # the git revision whose networks are trained on; with none, they start from nothing
    rays: int  # to a pixel, and more on stacks
    seed: int = 0
    width: int = 48  # of the reader's first layers


RECIPES = {
    "shipped": Recipe(
        reader=Course(3100, batch=128, pace=0.16, renderings=350, renderings_first=80, renderings_held_out=40),
        finder=Course(1300, batch=8, pace=0.06, renderings=260, renderings_first=60, renderings_held_out=20),
        start="580fd14",
        rays=1,
    ),
    "gpu": Recipe(
        reader=Course(5000, batch=1536, pace=1, renderings=2400, renderings_first=80, renderings_held_out=128),
        finder=Course(4600, batch=96, pace=1, renderings=1900, renderings_first=80, renderings_held_out=128),
        start=None,
        rays=2,
    ),
}
