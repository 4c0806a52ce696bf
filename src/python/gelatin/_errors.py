"""What the package raises, besides TypeError and MemoryError."""


class Error(Exception):
    """The base of the others."""


class ArgumentError(Error, ValueError):
    """A value is out of range, has the wrong shape, or names something that is closed or gone."""


class FileError(Error, OSError):
    """A file could not be read."""


class FormatError(Error, ValueError):
    """A file's content is broken."""


class LimitError(Error, ValueError):
    """The input is past a documented limit."""


class ModelWarning(UserWarning):
    """A model was repaired, or something that it names is missing."""
