"""How well each hypothesis fits a sighting. Its cost is its surprise plus its misfit."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from referee.judge.config import CONFIG
from referee.judge.hypotheses import Hypothesis, Kind, Past, common, fouls, out_of_turn, rare
from referee.observation import Sighting
from referee.rules.position import UNSEEN, Position, Square, could_be, differences


@dataclass(frozen=True)
class Weighing:
    best: Hypothesis
    misfit: float
    margin: float  # over the best hypothesis that ends in another position
    guilt: float  # how much better it is than any hypothesis without a foul
    disputed: tuple[Square, ...]  # where that other position differs
    alike: tuple[Hypothesis, ...]  # fouls that the picture can't tell from the best
    reading: Position  # the best one, whatever the rules say
    chance: float  # that the reading's heights and tops are right
    rival: Kind  # of that other hypothesis


def read(sighting: Sighting, known: Position) -> tuple[Position, float]:
    """Covered squares keep their known stacks."""
    reading, chance = sighting.reading()
    return Position(tuple(b if a == UNSEEN else a for a, b in zip(reading.stacks, known.stacks, strict=True))), chance


def weigh(past: Past, sighting: Sighting) -> Weighing:
    reading, chance = read(sighting, past.on_mat)
    floor = sum(square.options(guess=True)[0][0] for square in sighting.squares)
    scored: dict[Position, tuple[float, Hypothesis]] = {}

    def fits_after(hypotheses: Iterable[Hypothesis]) -> bool:
        for each in hypotheses:
            total = each.surprise + sighting.misfit(each.position)
            if each.position not in scored or total < scored[each.position][0]:
                scored[each.position] = (total, each)
        return min(total - each.surprise for total, each in scored.values()) - floor <= CONFIG.good_fit

    # Rarer hypotheses are many, and can only matter when the common ones fit badly.
    fits = fits_after(common(past)) or fits_after(rare(past, reading))
    innocent = min(total for total, each in scored.values() if each.kind not in (Kind.STANDS, Kind.STEP))
    _, likeliest = min(scored.values(), key=lambda entry: entry[0])
    if likeliest.kind is Kind.PLAY and len(likeliest.moves) == 1:
        fits_after(each for each in out_of_turn(past) if each.position not in scored)
    if not fits or likeliest.kind is Kind.TAKEBACK:  # which is hardly less surprising than a slip
        fits_after(each for each in fouls(past, sighting) if each.position not in scored)
    if not any(could_be(reading, each) and sighting.misfit(each) - floor <= CONFIG.good_fit for each in scored):
        fits_after([Hypothesis(Kind.FOUL, reading, CONFIG.anything)])
    ranked = sorted(scored.values(), key=lambda entry: entry[0])
    total, best = ranked[0]
    rivals = (entry for entry in ranked if not could_be(entry[1].position, best.position))
    rival_total, rival = next(rivals, (total + CONFIG.anything, best))
    alike = tuple(each for cost, each in ranked if cost - total <= CONFIG.good_fit and each.kind is Kind.FOUL)
    misfit, disputed = sighting.misfit(best.position) - floor, differences(best.position, rival.position)
    return Weighing(best, misfit, rival_total - total, innocent - total, disputed, alike, reading, chance, rival.kind)
