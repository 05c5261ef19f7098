"""What can go wrong, in a sentence fit to show to a player."""


class RefereeError(Exception):
    """Base of every error that the referee raises on purpose."""


class InputError(RefereeError):
    """A file, camera, position or option can't be used."""


class NotSeenError(RefereeError):
    """The picture is readable, but the mat or its tiles can't be made out in it."""
