"""The errors that users can mend. The command line prints each as one line."""


class NerkitError(Exception):
    """The base of every expected failure."""


class InputError(NerkitError, ValueError):
    """A file, corpus or setting is malformed. The message names the place."""


class UnavailableError(NerkitError):
    """A package, program, pretrained model or the time that the job needs is missing."""


class EncoderError(NerkitError):
    """A pretrained encoder could not be had, loaded or run. The message names it."""
