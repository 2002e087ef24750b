"""The commands. Each imports its work only when it runs, so that the web process stays light."""

import os
import sys

# NumPy's products here are small, and on busy cores its threads spend longer waiting than working.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import typer

from minutebook.cli.arguments import files, jitsi, models, service
from minutebook.cli.processes import end_with_supervisor
from minutebook.cli.systems import obstacle
from minutebook.errors import MinutebookError

app = typer.Typer(
    help="Live meeting transcripts and minutes. MINUTEBOOK_* variables set whatever flags set.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(service.app)
app.add_typer(files.app)
app.add_typer(jitsi.app, name="jitsi")
app.add_typer(models.models, name="models")
app.add_typer(models.torchserve, name="torchserve")


def main() -> None:
    if reason := obstacle():
        sys.exit(reason)
    end_with_supervisor()
    try:
        app(prog_name="minutebook")
    except MinutebookError as error:
        sys.exit(f"minutebook: {error}")
