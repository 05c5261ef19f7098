"""Every number that the judge is tuned by. Times are in seconds; costs, margins and surprises in nats."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class JudgeConfig:
    # How surprising each hypothesis is before looking.
    move: float = 1.0
    second_move: float = 2.6  # more, for a reply that was not seen apart
    overlooked: float = 4.5  # a move that was looked at and missed, and its reply; just under a slip
    unchanged_foul: float = 1.5  # just over a move, so that a repair by a legal move is one
    repair_step: float = 1.25  # the players usually do as they were asked
    asked_for: float = 0.5  # under a move, so that what was undone does not come back by itself
    cleared: float = 2.0
    takeback: float = 3.5
    takeback_turn: float = 0.5  # more, for each turn taken back
    takeback_turns_most: float = 3.0
    misread: float = 4.0
    misread_untouched: float = 0.5  # with no reach, a new reading is likelier than any move
    slip: float = 5.0
    anything: float = 8.0
    hindsight_share: float = 0.5  # misreads repeat, so an earlier doubtful look counts for less
    hindsight_most: float = 1.0  # the most that such a look can speak for two moves
    likely_first_moves: int = 3  # tried before a foul that follows a move; each costs a list of slips

    # Fits and margins.
    good_fit: float = 1.5  # this near the best reading, rarer hypotheses can't matter
    poor_fit: float = 7.0  # beyond this, a hypothesis is not believed even if it is the best
    plain_margin: float = 5.0  # called at once
    enough_margin: float = 2.3  # ten to one: called after `weak_s`
    innocent_margin: float = 1.1  # for a move whose rival is no foul either, after `innocent_s`
    restored_margin: float = 0.75  # a repair is expected, so it takes less to believe in one
    guilt_margin: float = 2.0  # over every innocent hypothesis, to accuse
    sure_reading: float = 0.8  # the chance needed to take the mat as it stands
    fair_reading: float = 0.4  # enough to join a game after `join_doubtful_s`, as later moves can amend it

    # How long one hypothesis must have been the best.
    weak_s: float = 0.5
    innocent_s: float = 1.2
    unusual_s: float = 0.8  # take-backs, clearing, and moves onto a covered square
    accuse_s: float = 0.85  # with the time for a picture to settle, a foul is called in about 1.2 s
    hand_near_s: float = 0.7  # more, as the hand may not have finished
    odd_s: float = 0.7  # more, for a foul with no name, or an only stack that may be in the air
    patient_s: float = 0.9  # more, before a prompt: a tile may be on its way to the mat, or from it
    stray_s: float = 2.5  # before asking about a loose tile beside an unchanged position
    join_s: float = 1.0  # heights sharpen over the first looks
    join_doubtful_s: float = 2.5  # leaves time to find the mat within the promised 5 s

    # Promised in docs/commands.md.
    unclear_s: float = 5.0
    hand_s: float = 15.0  # for which a hand stops that clock
    remind_s: float = 20.0
    out_of_sight_s: float = 10.0  # beyond this, an unexplained change is no foul
    ignored_moves: int = 2  # after a foul, before the mat is taken as it stands

    # What may have been missed.
    missed_move_s: float = 1.0  # out of sight for long enough to miss one reach
    missed_moves_s: float = 4.0  # or several
    frame_gap_s: float = 2.0  # between frames, that counts as time out of sight
    many_chances: int = 3  # reaches that are enough to clear the mat and start again
    few_tiles: int = 3  # so few that a new opening is likelier a take-back
    longest_line: int = 3  # plies searched to explain a change that took as many reaches
    drifts: int = 3  # changes that lead away from a repair, before giving up on it
    regrowths: int = 2  # additions to a mat that should be cleared, before following it as a game
    tipped_tiles: int = 3  # this many at once on a bare mat is no attempt at a move

    # Hands. Bearings have a size of up to 1.
    seats_apart: float = 1.2  # between the players' mean bearings, to be sure of the seats
    seats_off_axis_deg: float = 38.0  # at 45 nobody could tell
    seats_settled: float = 10.0  # about seven moves' worth; players may swap colours later without moving
    hands_apart: float = 0.7  # between the mean bearings, to tell whose a hand is; less is one person playing both
    hand_clearly: float = 0.3  # of the way from between the players to one of them
    hand_memory: float = 0.75  # the weight that a player's earlier reaches keep at each new one
    other_colour: float = 0.7  # a distance in log RGB, past which a player's colour is a new one


CONFIG = JudgeConfig()
