"""The `biomat` command, which `python -m biomat` runs too."""

import glob
import os
import signal
import sys

from . import _native


def main(program: str | None = None) -> int:
    """`program` is what a Slurm job is to run."""
    # The command answers Ctrl-C itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    args = sys.argv[1:]
    if os.name == "nt":
        # There the shell leaves wildcards to the program.
        args = [found for arg in args for found in sorted(glob.glob(arg.replace("[", "[[]"))) or [arg]]
    return _native.main(program or sys.argv[0], args)


if __name__ == "__main__":
    import shutil
    import sysconfig

    sys.exit(main(shutil.which("biomat", path=sysconfig.get_path("scripts")) or shutil.which("biomat")))
