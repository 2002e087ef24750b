"""The commands that run an instance, and look after it."""

from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from minutebook.cli.arguments.flags import (
    BRIDGE,
    COMPUTE,
    MINUTES,
    SERVICE,
    SIGN_IN,
    SITE,
    SPEECH,
    STORE,
    with_settings,
)
from minutebook.settings import Settings

app = typer.Typer()


@app.command()
@with_settings(*SERVICE, *SITE, *SIGN_IN, *BRIDGE, *SPEECH, *MINUTES, *COMPUTE, "at_once")
def serve(settings: Settings) -> None:
    """Run Minutebook: the web process and both workers."""
    from minutebook.cli.serve import serve

    serve(settings)


@app.command()
@with_settings(*SERVICE, *SITE, *SIGN_IN, *BRIDGE, *MINUTES)
def web(settings: Settings) -> None:
    """Run the web process alone."""
    from minutebook.cli.serve import announce_key, check_site
    from minutebook.store.database import Database
    from minutebook.web.server import Server

    check_site(settings)
    database = Database(settings)
    announce_key(settings, database)
    database.close()  # a connection must not cross gunicorn's fork
    Server(settings).run()


@app.command()
@with_settings(*SERVICE, *SPEECH, *MINUTES, *COMPUTE, "at_once")
def worker(settings: Settings, queue: Literal["transcription", "summarization"]) -> None:
    """Run one worker alone."""
    from minutebook.store.jobs import Queue
    from minutebook.workers.startup import run_worker

    run_worker(Queue(queue), settings)


@app.command()
@with_settings(*STORE)
def key(settings: Settings) -> None:
    """Print the instance key, which starts meetings from other computers."""
    from minutebook.store.database import Database
    from minutebook.store.instance import stored_key

    print(settings.instance_key or stored_key(Database(settings))[0])


@app.command()
@with_settings(*STORE)
def meetings(
    settings: Settings, title: Annotated[str, Argument(help="A part of the title.")] = ""
) -> None:
    """List the meetings on this server, with their ids, sizes and owners."""
    from minutebook.cli.administration import print_meetings

    print_meetings(settings, title)


@app.command()
@with_settings(*STORE, "public_url", "port")
def owner(
    settings: Settings,
    meeting: Annotated[str, Argument(help="Its edit link, which goes on working, or its id.")],
) -> None:
    """Issue a new owner's link for a meeting. The old one stops working."""
    from minutebook.cli.administration import issue_owners_link

    issue_owners_link(settings, meeting)


@app.command()
@with_settings(*STORE)
def backup(
    settings: Settings, file: Annotated[Path, Argument(help="Or - for standard output.")]
) -> None:
    """Write every meeting to one file. Minutebook may be running."""
    from minutebook.cli.backup import back_up

    back_up(settings, file)


@app.command()
@with_settings(*STORE)
def restore(
    settings: Settings,
    file: Annotated[Path, Argument(help="A backup, or - for standard input.")],
    existing: Annotated[
        Literal["refuse", "keep", "replace"],
        Option(envvar="MINUTEBOOK_EXISTING", help="What to do about meetings that are here too."),
    ] = "refuse",
    links: Annotated[
        Literal["keep", "new"] | None,
        Option(
            envvar="MINUTEBOOK_LINKS", help="Whether the meetings that are added get new links."
        ),
    ] = None,
) -> None:
    """Add a backup's meetings, all or none. Minutebook may be running."""
    from minutebook.cli.backup import restore

    restore(settings, file, existing, links)


@app.command()
@with_settings(*STORE)
def retry(settings: Settings) -> None:
    """Try all parked work again, in every meeting."""
    from minutebook.store.database import Database
    from minutebook.store.failed_jobs import retry_all
    from minutebook.store.open_meeting import Store

    print(f"Parked jobs to be tried again: {retry_all(Store(Database(settings)))}")


@app.command()
@with_settings("destinations")
def send_test(
    settings: Settings, name: Annotated[str, Argument(help="Its name in --destinations.")]
) -> None:
    """Send made-up minutes to one destination, and say why if that fails."""
    from minutebook.cli.delivery import send_test

    send_test(settings, name)


@app.command()
@with_settings(
    *STORE,
    "broker_url",
    "public_url",
    "destinations",
    *SIGN_IN,
    *BRIDGE,
    *SPEECH,
    *MINUTES,
    *COMPUTE,
)
def doctor(settings: Settings) -> None:
    """Check the models, database, broker, disk, device and destinations, and say what to mend."""
    from minutebook.cli.doctor import report

    if not report(settings):
        raise typer.Exit(1)
