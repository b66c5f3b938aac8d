"""What the scripts in this folder share."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).parent.parent


def add_only(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", nargs="+", metavar="NN", help="these chapters, such as 03 04")


def run(main: Callable[[], int | None]) -> None:
    """A fault in the teacher's input ends in its message, without a traceback."""
    try:
        sys.exit(main())
    except (OSError, ValueError) as error:
        sys.exit(str(error))
