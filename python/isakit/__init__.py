"""Read, check, patch and run GPU kernels, in any file that holds them.

file = isakit.open("kernels.c")
file.entries[0].set_attribute("SLMSize", 4, kernel="fill")
file.save()
"""

from . import _native
from ._errors import Error, Fault
from ._file import Entry, File, open, parse
from ._folder import check_folder, check_since, diff_commit, diff_folders
from ._reports import Change, Edit, Finding
from ._run import Difference, Input, Kernel, Local, Sampler, Surface, View

__all__ = [
    "Change",
    "Difference",
    "Edit",
    "Entry",
    "Error",
    "Fault",
    "File",
    "Finding",
    "Input",
    "Kernel",
    "Local",
    "Sampler",
    "Surface",
    "View",
    "check_folder",
    "check_since",
    "diff_commit",
    "diff_folders",
    "open",
    "parse",
]
__version__: str = _native.VERSION

# Tracebacks, help() and pickles then use the names that stay.
for _name in __all__:
    globals()[_name].__module__ = __name__
