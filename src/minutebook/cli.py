"""The commands' arguments. Each imports its work only when run, so the web process stays light."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from typer import Argument, Option

from minutebook.commands.processes import end_with_supervisor
from minutebook.errors import InputError, MinutebookError
from minutebook.flags import COMPUTE, MINUTES, SERVICE, SITE, SPEECH, STORE, with_settings
from minutebook.languages import LANGUAGES
from minutebook.meeting import DEFAULT_WORD_COUNT, MAX_SPEAKERS, WORD_COUNTS
from minutebook.settings import Settings

app = typer.Typer(
    help="Live meeting transcripts and minutes. MINUTEBOOK_* variables set whatever flags set.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
models = typer.Typer(help="Manage the models.", no_args_is_help=True)
app.add_typer(models, name="models")
torchserve = typer.Typer(help="Summarize in TorchServe.", no_args_is_help=True)
app.add_typer(torchserve, name="torchserve")

Language = Annotated[
    str | None, Option(envvar="MINUTEBOOK_LANGUAGE", help="A code such as en (default) or cs.")
]
Files = Annotated[list[Path], Argument(help="Audio, video, a transcript or meeting JSON.")]
Tracks = Annotated[
    bool,
    Option(
        "--tracks",
        envvar="MINUTEBOOK_TRACKS",
        help="The files are one meeting's separate tracks, each named after its speaker.",
    ),
]
Glossary = Annotated[
    Path | None,
    Option(envvar="MINUTEBOOK_GLOSSARY", help="A text file of names and terms, one a line."),
]
SpeakerCount = Annotated[
    int | None,
    Option(
        envvar="MINUTEBOOK_SPEAKER_COUNT",
        min=1,
        max=MAX_SPEAKERS,
        help="How many people speak in a recording, if you know.",
    ),
]


@app.command()
@with_settings(*SERVICE, *SITE, *SPEECH, *MINUTES, *COMPUTE, "at_once")
def serve(settings: Settings) -> None:
    """Run Minutebook: the web process and both workers."""
    from minutebook.commands.serve import serve

    serve(settings)


@app.command()
@with_settings(*SERVICE, *SITE, *MINUTES)
def web(settings: Settings) -> None:
    """Run the web process alone."""
    from minutebook.commands.serve import announce_key, check_port
    from minutebook.store.database import Database
    from minutebook.web.server import Server

    check_port(settings)
    database = Database(settings)
    announce_key(settings, database)
    database.engine.dispose()  # a connection must not cross gunicorn's fork
    Server(settings).run()


@app.command()
@with_settings(*SERVICE, *SPEECH, *MINUTES, *COMPUTE, "at_once")
def worker(settings: Settings, queue: Literal["transcription", "summarization"]) -> None:
    """Run one worker alone."""
    from minutebook.store.jobs import Queue
    from minutebook.workers.start import run_worker

    run_worker(Queue(queue), settings)


@app.command()
@with_settings(*SPEECH, *COMPUTE)
def transcribe(
    settings: Settings,
    files: Files,
    format: Annotated[
        Literal["json", "txt", "vtt", "srt"], Option(envvar="MINUTEBOOK_FORMAT")
    ] = "txt",
    language: Language = None,
    speaker_count: SpeakerCount = None,
    glossary: Glossary = None,
    tracks: Tracks = False,
) -> None:
    """Print the transcript of each file."""
    from minutebook.commands.files import FileReader, transcript_of
    from minutebook.commands.glossary import read_glossary
    from minutebook.commands.printing import print_meeting

    if len(files) > 1 and not tracks and format in ("vtt", "srt"):
        raise InputError(f"One {format} file holds one recording: give one file at a time.")
    reader = FileReader(settings, _known(language), speaker_count, read_glossary(glossary))
    for paths in [files] if tracks else [[path] for path in files]:
        meeting = reader.read_tracks(paths) if tracks else reader.read(paths[0])
        print_meeting(transcript_of(meeting), format, paths[0])


@app.command()
@with_settings(*SPEECH, *MINUTES, *COMPUTE)
def minutes(
    settings: Settings,
    files: Files,
    format: Annotated[
        Literal["json", "md", "docx", "html", "csv"], Option(envvar="MINUTEBOOK_FORMAT")
    ] = "md",
    transcript: Annotated[
        bool | None,
        Option(envvar="MINUTEBOOK_TRANSCRIPT", help="Append it. By default only md does."),
    ] = None,
    language: Language = None,
    speaker_count: SpeakerCount = None,
    glossary: Glossary = None,
    word_count: Annotated[
        int,
        Option(
            envvar="MINUTEBOOK_WORD_COUNT",
            min=WORD_COUNTS[0],
            max=WORD_COUNTS[-1],
            help="Words of talk for each point.",
        ),
    ] = DEFAULT_WORD_COUNT,
    tracks: Tracks = False,
) -> None:
    """Print the minutes of a file."""
    from minutebook.commands.files import FileReader, minutes_of
    from minutebook.commands.glossary import read_glossary
    from minutebook.commands.printing import check_output, print_meeting

    check_output(format)
    reader = FileReader(settings, _known(language), speaker_count, read_glossary(glossary))
    meeting = reader.read_tracks(files) if tracks else reader.read(_only(files))
    print_meeting(minutes_of(meeting, settings, word_count), format, files[0], transcript)


@app.command()
@with_settings(*SPEECH, *MINUTES, *COMPUTE)
def ask(
    settings: Settings,
    file: Annotated[Path, Argument(help="A recording or a transcript.")],
    question: Annotated[str, Argument(help="In quotes, in the meeting's language.")],
    format: Annotated[Literal["json", "txt"], Option(envvar="MINUTEBOOK_FORMAT")] = "txt",
    language: Language = None,
) -> None:
    """Answer a question from a file, with the lines that say so."""
    from minutebook.commands.asking import ask

    typer.echo(ask(file, question, settings, _known(language), format).encode(errors="replace"))


@app.command()
@with_settings(*SPEECH, *COMPUTE)
def compare(
    settings: Settings,
    files: Annotated[
        tuple[Path, Path], Argument(metavar="A B", help="Minutes, transcripts or recordings.")
    ],
    format: Annotated[Literal["json", "txt"], Option(envvar="MINUTEBOOK_FORMAT")] = "txt",
    language: Language = None,
) -> None:
    """Say whether two files are of one meeting, and what differs."""
    from minutebook.commands.asking import compare_files

    typer.echo(compare_files(files, settings, _known(language), format).encode(errors="replace"))


@app.command()
def replay(
    files: Files,
    url: Annotated[str, Option(envvar="MINUTEBOOK_URL", help="The meeting's link, in quotes.")],
    speed: Annotated[float, Option(envvar="MINUTEBOOK_SPEED", help="2 is twice as fast.")] = 1.0,
    tracks: Tracks = False,
) -> None:
    """Stream a file into a live meeting."""
    from minutebook.commands.replay import replay, replay_tracks

    if not speed > 0:
        raise InputError("--speed must be above 0.")
    if tracks:
        replay_tracks(files, url, speed)
    else:
        replay(_only(files), url, speed)


@app.command()
@with_settings(*STORE)
def key(settings: Settings) -> None:
    """Print the instance key, which starts meetings from other computers."""
    from minutebook.store.database import Database
    from minutebook.store.instance import stored_key

    print(settings.instance_key or stored_key(Database(settings))[0])


@app.command()
@with_settings(*STORE)
def backup(
    settings: Settings, file: Annotated[Path, Argument(help="Or - for standard output.")]
) -> None:
    """Write every meeting to one file. Minutebook may be running."""
    from minutebook.commands.backup import back_up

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
) -> None:
    """Add a backup's meetings, all or none. Minutebook may be running."""
    from minutebook.commands.backup import restore

    restore(settings, file, existing)


@app.command()
@with_settings(*STORE)
def retry(settings: Settings) -> None:
    """Try all parked work again, in every meeting."""
    from minutebook.store.book import Store
    from minutebook.store.database import Database
    from minutebook.store.parking import retry_all

    print(f"Parked jobs to be tried again: {retry_all(Store(Database(settings)))}")


@app.command()
@with_settings(*STORE, "broker_url", *SPEECH, *MINUTES, *COMPUTE)
def doctor(settings: Settings) -> None:
    """Check the models, database, broker, disk and device, and say how to mend each."""
    from minutebook.commands.doctor import report

    if not report(settings):
        raise typer.Exit(1)


@models.command()
@with_settings(*SPEECH, *MINUTES)
def fetch(
    settings: Settings,
    language: Annotated[
        list[str] | None,
        Option(envvar="MINUTEBOOK_LANGUAGE", help="Also what this language needs. Repeatable."),
    ] = None,
    all_summarizers: Annotated[
        bool,
        Option(envvar="MINUTEBOOK_ALL_SUMMARIZERS", help="All on the list, not only the first."),
    ] = False,
) -> None:
    """Download and convert the models, and print their folder, which works offline."""
    from minutebook.commands.models import fetch_models

    languages = [_known(code) or "en" for code in [None, *(language or [])]]
    fetch_models(settings, languages, all_summarizers=all_summarizers)
    print(settings.models_dir)


@torchserve.command()
@with_settings("models_dir")
def pack(
    settings: Settings,
    checkpoint: Annotated[str, Argument(help="BART, T5 or LED, by name or folder.")],
    name: Annotated[
        str | None, Option(envvar="MINUTEBOOK_NAME", help="Default: the checkpoint's last part.")
    ] = None,
) -> None:
    """Pack a checkpoint as a .mar file, and print where that is."""
    from minutebook.torchserve.packing import pack

    print(pack(checkpoint, settings.archives_dir, name))


@torchserve.command("serve")
@with_settings("host", "port", "models_dir", *COMPUTE)
def serve_archives(settings: Settings) -> None:
    """Run TorchServe with every packed model."""
    from minutebook.commands.torchserve import serve_archives

    serve_archives(settings)


def _only(files: list[Path]) -> Path:
    if len(files) > 1:
        raise InputError("Give one file, or add --tracks if these are one meeting's tracks.")
    return files[0]


def _known(language: str | None) -> str | None:
    if language is not None and language not in LANGUAGES:
        raise InputError(f"--language: {language!r} is not a known code, such as en or cs.")
    return language


def main() -> None:
    end_with_supervisor()
    try:
        app(prog_name="minutebook")
    except MinutebookError as error:
        sys.exit(f"minutebook: {error}")
