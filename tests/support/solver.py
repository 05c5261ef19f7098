"""A slow, plain solver over the public rules, and random positions to compare the search with it on."""

from functools import cache
from itertools import product
from random import Random

from referee import Player, Position, Rules
from referee.rules.rules import CHOICES, results

EVERY_RULES = [Rules(**dict(zip(CHOICES, values, strict=True))) for values in product(*CHOICES.values())]
SOME_RULES = EVERY_RULES[::5]  # between them, they have each choice of each rule


def name_of(rules):
    return "-".join(vars(rules).values())


def random_positions(rules, count, seed=0):
    """Games still in play, mostly with every tile down and in few stacks: that is where house rules differ."""
    chance = Random(f"{seed} {rules}")
    while count:
        tiles = chance.sample("AAAAABBBBB", chance.choice([6, 8, 9, 10, 10, 10]))
        squares = chance.sample(range(9), chance.randint(3, 9))
        stacks = [""] * 9
        for tile in tiles:
            stacks[chance.choice([square for square in squares if len(stacks[square]) < 5])] += tile
        position = Position(tuple(stacks))
        player = chance.choice(list(Player))
        if not rules.outcome(position, player.opponent):
            count -= 1
            yield position, player


@cache
def value(rules, position, player, plies):
    """For the player to move: 100 - n for a win in n plies, n - 100 for a loss, and 0 for neither within `plies`."""
    afters = results(rules, position, player)
    if any(value_after(rules, after, player, 1) == 99 for after in afters):
        return 99
    return max(value_after(rules, after, player, plies) for after in afters)


def value_after(rules, after, mover, plies):
    """The value of a move for its mover, from the position after it."""
    if outcome := rules.outcome(after, mover):
        return {mover: 99, mover.opponent: -99, None: 0}[outcome.winner]
    reply = value(rules, after, mover.opponent, plies - 1) if plies > 1 else 0
    if reply == 0:
        return 0
    return 1 - reply if reply > 0 else -1 - reply  # the other side's result, one ply further off
