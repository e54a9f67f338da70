"""Measure the README's headline figures, in a few minutes, or run one of the subcommands."""

import shlex
import sys
from argparse import ArgumentError, ArgumentParser
from inspect import getdoc

# Importing a module registers its subcommands.
from . import browser, cluster, compare, estimates, headline, solving, strength  # noqa: F401
from .harness import COMMANDS
from .programs import ProgramError


def main(arguments: list[str]) -> int:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--peer", type=shlex.split, metavar="COMMAND", help=headline.PEER_HELP)
    subparsers = parser.add_subparsers(title="subcommands", metavar="[SUBCOMMAND]")
    for name, (function, options) in sorted(COMMANDS.items()):
        text = getdoc(function) or ""
        subparser = subparsers.add_parser(name, help=text.splitlines()[0], description=text)
        for flags, settings in options:
            subparser.add_argument(*flags, **settings)
    if arguments and arguments[0] in COMMANDS:
        # Only a parser without subparsers lets flags stand among its positional arguments.
        parser, function = subparsers.choices[arguments[0]], COMMANDS[arguments[0]][0]
        values = parser.parse_intermixed_args(arguments[1:])
    elif set(arguments) & set(COMMANDS):
        parser.error("a subcommand must come before its flags")
    else:
        function, values = headline.headline, parser.parse_args(arguments)
    try:
        return function(**vars(values)) or 0
    except ArgumentError as error:
        parser.error(str(error))
    except ProgramError as error:
        parser.exit(2, f"error: {error}\n")


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # so that a pipe gets each row as it is measured
    sys.exit(main(sys.argv[1:]))
