"""What can go wrong. Each message is the one that the command line prints."""


class TournoiError(Exception):
    """The base class of all of Tournoi's errors."""


class InputError(TournoiError, ValueError):
    """A config, a name, a move or another argument is wrong."""


class FileError(TournoiError, OSError):
    """A file could not be read or written."""


class DataError(TournoiError, ValueError):
    """A run folder, data set, model or solved table is damaged, or of another format."""


class ConflictError(TournoiError):
    """Going on would harm what is stored: a folder holds another run, or is in use."""


class UnsupportedError(TournoiError, ValueError):
    """The game lacks an ability, is past a limit, or must be solved first."""


class AgentError(TournoiError):
    """An agent failed where it had to move, or could not save what it had learnt."""


class GameError(TournoiError):
    """A game's rules have a mistake. The message names the method, and the moves that led there."""
