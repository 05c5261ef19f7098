"""The numbers that the judge is tuned by, but for the table in transitions.py.

Times are in seconds, costs in nats, and shares are of the belief's whole weight.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from referee.judge.weights import WEIGHTS


@dataclass(frozen=True, kw_only=True, eq=False)
class JudgeConfig:
    weights: Mapping[str, float] = field(default_factory=lambda: WEIGHTS)

    # The beam.
    width: int = 64  # histories
    depth: float = 14.0  # behind the best, at which one is dropped
    shallow_depth: float = 4.0  # for transitions with hundreds of results, which matter only if nothing else fits
    most_tried: int = (
        15_000  # results in one look, after which those are left out, so that a poor picture can't stall it
    )
    readings: int = 6  # tried for a mat that the rules don't explain
    unlikely_height: float = 7.0  # vision's cost for a height that is not among them
    first_moves: int = 3  # tried before a slip that follows a move

    # What adjusts a transition's cost.
    idle_reach: float = 1.0  # a hand came, and changed nothing
    presumed_reach: float = 1.5  # for each that it takes, if it can only have come while the picture was lost
    brief_reach: float = 3.0  # for each that it takes, if only a brief one was seen
    missing_reach: float = 7.0  # if none was
    wrong_hand: float = 4.5  # if it was plainly the other player's; people do put down each other's tiles
    wrong_hand_undoing: float = 1.6  # times that, as they take back only their own moves
    turn_undone: float = 0.5
    rare_slip: float = 2.0
    patient_slip: float = -1.5  # a player who is still thinking
    still_short: float = 0.5  # players who were asked for a tile seldom move others and keep it
    only_lifted: float = -3.5  # people clear the mat by the handful
    just_joined: float = 8.5  # that a mat just joined was no game; near enough to `_anything` that nobody is accused
    not_a_part: float = 3.5  # for a mat that can't become a resumed game's just by adding tiles
    other_side: float = 3.0  # that a resumed game lies another way round than its table or `--seat` has it
    new_side: float = 1.0  # likewise, at a table that is not known
    each_stack: float = 0.7  # on a mat that is only read; so a square that can't be seen is taken for empty

    # The limits of evidence. The networks learned from renderings, and real tiles mislead them more.
    miscount: float = 7.0  # the most that a stack one tile out can cost
    recount: float = 8.5  # likewise, if a hand came near and yet it is as it was, as a camera's errors repeat
    wrong_fall: float = 2.0  # likewise, for a stack that has shrunk by more or less than it seems to have
    most_for_square: float = 15.0
    plain_presence: float = 5.0  # vision's odds for a bare X or a tile, beyond which a second look adds to the first
    hidden_change: float = 0.5  # on a hidden square that a hand came near
    clear_top: float = 2.0  # the odds at which a top counts as seen
    clear_buried: float = 3.0  # more, as it is said long before it can be checked
    unread_buried: float = 3.0  # for a stack whose buried colours are not as they look

    # The share that it takes to speak, and for how long.
    plain: float = 0.99  # a move is called at once, and a foul may rest on tiles that were only read
    grave: float = 0.95  # for a foul or a win
    likely: float = 0.85
    fair: float = 0.7  # after `fair_s`, where no rival is a foul, as a later move can amend it
    joining: float = 0.5  # agreeing on the tops of a mat that is taken as it stands
    content: float = 0.8  # that there is nothing to say
    loyal: float = 0.12  # of those that agree on the news; with less behind it, what was said is amended
    innocent: float = 0.05  # of those that agree on the mat; with this much, nobody is accused
    alike: float = 0.2  # of the speaker's weight, for another foul to be as good a name for it
    likely_s: float = 0.5
    fair_s: float = 1.2
    unusual_s: float = 0.8  # take-backs, clearing and amendments
    accuse_s: float = 0.75
    hand_near_s: float = 0.7  # more, as the hand may not have finished
    odd_s: float = 0.7  # more, for a foul with no name, or a stack that may be in the air
    patient_s: float = 0.9  # more, before a prompt: a tile may be on its way to the mat, or from it
    recovery_s: float = 1.0  # after the picture has been lost for as long, as it may go again
    join_s: float = 1.2  # heights sharpen over the first looks
    stray_s: float = 2.5  # before asking about a loose tile beside an unchanged position

    # Promised in the manual.
    unclear_s: float = 5.0
    hand_s: float = 15.0  # for which a hand stops that clock
    remind_s: float = 20.0
    out_of_sight_s: float = 10.0  # beyond this, an unexplained change is no foul
    ignored_moves: int = 2  # after a foul, before the mat is taken as it stands

    # What may have been missed.
    missed_move_s: float = 1.0  # out of sight for long enough to miss a reach or two
    missed_moves_s: float = 4.0  # or several
    long_reach_s: float = 5.0  # of hands over the mat without a break: two placements' worth, so it may hide a reply
    frame_gap_s: float = 2.0  # between frames, that counts as time out of sight
    many_reaches: int = 3  # enough to clear the mat and start again, or for play that is too long to follow
    few_tiles: int = 3  # so few that a new opening is likelier a take-back
    drifts: int = 3  # changes that lead away from a repair, before giving up on it
    regrowths: int = 2  # additions to a mat that should be cleared, before following it as a game
    tipped_tiles: int = 3  # this many at once on a bare mat is no attempt at a move

    # Hands. Bearings have a size of up to 1.
    seats_apart: float = 1.2  # between the players' mean bearings, to be sure of the seats
    seats_off_axis_deg: float = 38.0  # at 45 nobody could tell
    seats_settled: float = 10.0  # about seven moves' worth; players may swap colours later without moving
    hands_apart: float = 0.7  # between the mean bearings, to tell whose a hand is; less is one person playing both
    hand_clearly: float = 0.7  # of the way from between the players to one of them
    hand_memory: float = 0.75  # the weight that a player's earlier reaches keep at each new one
    other_colour: float = 0.7  # a distance in log RGB, past which a player's colour is a new one
