"""The `dxgraph` command: its subcommands, and the one place where errors become exit statuses."""

import atexit
import gc
import io
import logging
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from dxgraph.core.errors import DxgraphError

COMMANDS = {
    "Cases": ("demo", "chat", "diagnose", "ask", "board", "review", "export", "replay"),
    "Guidelines and plans": ("plan", "search", "tools"),
    "Cohorts": ("batch", "manifest", "eval", "ablate", "calibrate", "judge"),
    "Models": ("train", "distil"),
    "Set-up": ("doctor", "mcp"),
}

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for panel, names in COMMANDS.items():
    for name in names:
        app.command(name, rich_help_panel=panel)(import_module(f"dxgraph.cli.{name}").command)


def _show_version(asked: bool) -> None:
    if asked:
        from dxgraph import __version__

        print(f"dxgraph {__version__}")
        raise typer.Exit


@app.callback()
def _describe(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Evidence-based diagnosis from medical images. Research software, not a medical device."""


def main() -> None:
    """Run the command line. An error becomes one line on stderr and an exit status."""
    # Imports make few cycles and many objects. Searching them, and again at exit, was a fifth of a short command.
    gc.set_threshold(50_000, 100)
    atexit.register(gc.freeze)
    _write_utf8()
    handler = logging.StreamHandler(sys.stderr)
    logger = logging.getLogger("dxgraph")
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        app(prog_name="dxgraph")
    except Exception as error:
        if os.environ.get("DXGRAPH_DEBUG"):
            raise
        print(f"Error: {_explain(error)}", file=sys.stderr)
        sys.exit(error.exit_code if isinstance(error, DxgraphError) else 1)
    finally:
        logger.removeHandler(handler)


def _write_utf8() -> None:
    """Redirected output on Windows is Windows-1252, which has no "≥". A terminal keeps its own encoding."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            keeps_encoding = stream.isatty() or "PYTHONIOENCODING" in os.environ
            stream.reconfigure(encoding=None if keeps_encoding else "utf-8", errors="backslashreplace")


def _explain(error: Exception) -> str:
    if isinstance(error, DxgraphError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"{type(error).__name__}: {error} (set DXGRAPH_DEBUG=1 for the traceback)"
