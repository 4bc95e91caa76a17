"""minimd from Python. docs/library.md explains it, with examples."""

from minimd._library import InputError, MinimdError, RunError, version
from minimd._loan import Loan
from minimd._simulation import Simulation

__all__ = ["InputError", "Loan", "MinimdError", "RunError", "Simulation"]
__version__ = version()
