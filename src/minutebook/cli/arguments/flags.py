"""The flags that set a setting. A command names those that it takes, and is given the settings."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer
from pydantic import ValidationError

from minutebook.errors import InputError, describe
from minutebook.logs import set_up_logging
from minutebook.settings import Settings

Command = Callable[..., None]

# A secret has no flag, since other users can read a command line.
_FLAGS: dict[str, tuple[Any, str]] = {
    "host": (str, "Address to listen on. Default: 127.0.0.1"),
    "port": (int, "Port to listen on. Default: 7777"),
    "public_url": (str, "The address at which colleagues reach this server."),
    "jitsi_url": (str, "The Jitsi server that a bare room name is on."),
    "oidc_issuer": (str, "The OpenID Connect provider at which people sign in."),
    "oidc_client_id": (str, "What that provider calls this server."),
    "oidc_scopes": (str, "What to ask it for, besides openid. Default: profile email"),
    "oidc_groups_claim": (str, "The claim that lists a person's groups. Default: groups"),
    "oidc_trust_email": (bool, "Take an address as verified if the provider does not say."),
    "sign_in_allow": (
        str,
        "Who may sign in: @DOMAIN, ADDRESS, group:NAME or everyone, with commas.",
    ),
    "sign_in_hours": (float, "Hours after which the provider is asked again. Default: 12"),
    "admins": (str, "The administrators: ADDRESS or group:NAME, with commas."),
    "require_sign_in": (bool, "Let no link work without signing in."),
    "jitsi_owners": (
        str,
        "Who owns the bridge's meetings: ROOM=OWNER, with commas. * is any text.",
    ),
    "jitsi_language": (str, "The language of a room's first meeting. Default: en"),
    "proxies": (int, "Proxies in front that add to X-Forwarded-For. Default: 1 with an https URL"),
    "starts_per_minute": (int, "New meetings from one address; 0 is no limit. Default: 100"),
    "guesses_per_minute": (int, "Wrong links or keys from one address, likewise. Default: 30"),
    "retention_days": (float, "Delete a meeting this long after its last change. Default: never"),
    "destinations": (Path, "A TOML file of where minutes can be sent. Default: nowhere"),
    "data_dir": (Path, "Where meetings are kept."),
    "database_url": (str, "postgresql://… Default: SQLite in --data-dir"),
    "broker_url": (str, "amqp://… Default: the database is the queue"),
    "metrics_port": (int, "Serve /metrics, /livez and /readyz here."),
    "log_format": (str, "text (default) or json"),
    "audio_days": (int, "Days for which speech is kept to listen to; 0 keeps none. Default: 30"),
    "house_style": (Path, "A Word file whose page, styles, header and footer Word exports take."),
    "models_dir": (Path, "Where models are kept."),
    "recognizer": (str, "parakeet (default), whisper or a Parakeet folder."),
    "whisper": (str, "The Whisper checkpoint, by name or folder. Default: openai/whisper-small"),
    "summarizers": (
        str,
        "built-in, or BART or T5 checkpoints by name or folder, with commas. The first is used."
        " Default: built-in, with a few checkpoints on offer",
    ),
    "chat_url": (str, "An OpenAI-compatible server, such as http://localhost:11434/v1"),
    "chat_model": (str, "Its model, which becomes the default summarizer."),
    "chat_timeout": (float, "Seconds that it may take over one answer. Default: 300"),
    "torchserve_url": (str, "A TorchServe, whose models are offered too."),
    "device": (str, "auto (default), cpu or cuda"),
    "threads": (int, "CPU threads for a model."),
    "at_once": (int, "Jobs that a worker runs at once. The default suits its device and threads."),
}

STORE = ("data_dir", "database_url")
SERVICE = (
    "host",
    *STORE,
    "broker_url",
    "metrics_port",
    "log_format",
    "retention_days",
    "audio_days",
    "house_style",
    "destinations",
)
SITE = ("port", "public_url", "jitsi_url", "proxies", "starts_per_minute", "guesses_per_minute")
SIGN_IN = (
    "oidc_issuer",
    "oidc_client_id",
    "oidc_scopes",
    "oidc_groups_claim",
    "oidc_trust_email",
    "sign_in_allow",
    "sign_in_hours",
    "admins",
    "require_sign_in",
)
BRIDGE = ("jitsi_owners", "jitsi_language")
SPEECH = ("models_dir", "recognizer", "whisper")
MINUTES = ("summarizers", "chat_url", "chat_model", "chat_timeout", "torchserve_url")
COMPUTE = ("device", "threads")


def with_settings(*names: str) -> Callable[[Command], Command]:
    """Turns a command's first parameter, the settings, into these flags."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(context: typer.Context, **given: Any) -> None:
            flags = {name: value for name in names if (value := given.pop(name)) is not None}
            try:
                settings = Settings(**flags)
            except ValidationError as error:
                raise InputError(describe(error)) from None
            if "house_style" in names and settings.house_style:
                from minutebook.formats import house_style

                house_style.read(settings.house_style)  # a fault shows now, and not at an export
            set_up_logging(settings.log_format, given.get("queue") or context.info_name or "")
            command(settings, **given)

        settings, *own = inspect.signature(command).parameters.values()
        context = settings.replace(name="context", annotation=typer.Context)
        parameters = [context, *own, *map(_flag, names)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in parameters}
        return run

    return decorate


def _flag(name: str) -> inspect.Parameter:
    kind, meaning = _FLAGS[name]
    annotation = Annotated[kind | None, typer.Option(help=meaning)]  # type: ignore[valid-type]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
