"""Start Tertile: the command line if a subcommand or an option is given, otherwise the window."""

import sys


def main() -> int:
    """Run, and return the exit status."""
    from engine.cli import wants_command_line

    arguments = sys.argv[1:]
    if wants_command_line(arguments):
        from engine.cli.run import run

        return run(arguments)
    from gui.application import launch

    return launch(arguments)


if __name__ == "__main__":
    sys.exit(main())
