"""Simulates, measures and forecasts microbial mats.

>>> import biomat
>>> int(biomat.run(size=20, seed=42, iters=3).board.sum())
137

Keywords are the flags of the `biomat` command, with underscores, and an array goes wherever a file does.
Nothing is written until a result's `write` is called.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ._native import VERSION

__version__ = VERSION
__all__ = [
    "BiomatWarning",
    "Check",
    "Fit",
    "Folder",
    "Measurement",
    "Run",
    "Sweep",
    "check",
    "evolve",
    "fit",
    "load",
    "measure",
    "run",
    "sweep",
]

if TYPE_CHECKING:
    from ._call import BiomatWarning
    from ._functions import check, evolve, fit, load, measure, run, sweep
    from ._results import Check, Fit, Folder, Measurement, Run, Sweep
else:
    # The `biomat` command imports this package too, and would spend most of a short run on importing NumPy.
    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'biomat' has no attribute {name!r}")
        for module in ("_call", "_results", "_functions"):
            found = vars(import_module(f"{__name__}.{module}"))
            globals().update({own: found[own] for own in __all__ if own in found})
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
