"""One settings object. A flag wins over its MINUTEBOOK_* variable, which wins over the default."""

import os
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import Field, field_validator, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

CHAT_TIMEOUT_SECONDS = 300.0
PREFIX = "MINUTEBOOK_"
BUILT_IN = "built-in"
DEFAULT_SUMMARIZERS = [
    BUILT_IN,
    "google/flan-t5-base",
    "lidiya/bart-large-xsum-samsum",
    "philschmid/flan-t5-base-samsum",
]
DATA_HOME = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share")
DEFAULT_MODELS_DIR = (
    Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "minutebook" / "models"
)
DEFAULT_WHISPER = "openai/whisper-small"
_HTTP_URL = r"^https?://[^\s?#]+$"
_KEY = r"^[\x21-\x7e]+$"  # what fits in a header

Device = Literal["auto", "cpu", "cuda"]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix=PREFIX, env_ignore_empty=True)

    host: str = "127.0.0.1"
    port: int = Field(7777, ge=1, le=65535)
    data_dir: Path = DATA_HOME / "minutebook"
    database_url: str | None = Field(None, pattern=r"^postgres(ql)?(\+psycopg2)?://")
    broker_url: str | None = Field(None, pattern=r"^amqps?://")
    metrics_port: int | None = Field(None, ge=1, le=65535)
    log_format: Literal["text", "json"] = "text"
    public_url: str | None = None
    jitsi_url: str | None = Field(None, pattern=_HTTP_URL)
    # It is also written into Jitsi's HOCON, Lua and .env files, where other signs have meanings.
    jitsi_key: str | None = Field(None, min_length=16, pattern=r"^[A-Za-z0-9_.~+/=-]+$")
    jitsi_owners: str | None = None
    jitsi_language: str | None = None
    instance_key: str | None = Field(None, min_length=16, pattern=_KEY)
    oidc_issuer: str | None = Field(None, pattern=_HTTP_URL)
    oidc_client_id: str | None = None
    oidc_client_secret: str | None = None
    oidc_scopes: str = "profile email"
    oidc_groups_claim: str = "groups"
    oidc_trust_email: bool = False
    sign_in_key: str | None = Field(None, min_length=32)
    sign_in_allow: str | None = None
    sign_in_hours: float = Field(12, ge=1, le=2400)
    admins: str | None = None
    require_sign_in: bool = False
    proxies: int | None = Field(None, ge=0, le=9)
    starts_per_minute: int = Field(100, ge=0)
    guesses_per_minute: int = Field(30, ge=0)
    destinations: Path | None = None
    retention_days: float | None = Field(None, gt=0, le=36_500)
    audio_days: int = Field(30, ge=0, le=36_500)
    house_style: Path | None = None
    models_dir: Path = DEFAULT_MODELS_DIR
    recognizer: str = "parakeet"
    whisper: str = DEFAULT_WHISPER
    summarizers: Annotated[list[str], NoDecode] = Field(list(DEFAULT_SUMMARIZERS), min_length=1)
    chat_url: str | None = Field(None, pattern=r"^https?://\S+$")
    chat_model: str | None = Field(None, min_length=1)
    chat_key: str | None = Field(None, pattern=_KEY)
    chat_timeout: float = Field(CHAT_TIMEOUT_SECONDS, gt=0, le=3600)
    torchserve_url: str | None = Field(None, pattern=_HTTP_URL)
    torchserve_key: str | None = Field(None, min_length=16, pattern=_KEY)
    device: Device = "auto"
    threads: int = Field(min(4, os.cpu_count() or 1), ge=1)
    at_once: int | None = Field(None, ge=1, le=64)

    @model_validator(mode="after")
    def pair_chat_settings(self) -> Self:
        if bool(self.chat_url) != bool(self.chat_model):
            raise ValueError("--chat-url and --chat-model go together: give both, or neither")
        return self

    @field_validator("summarizers", mode="before")
    @classmethod
    def split_names(cls, value: Any) -> Any:
        if isinstance(value, str):
            return [name.strip() for name in value.split(",") if name.strip()]
        return value

    @field_validator("data_dir", "models_dir", "house_style", "destinations")
    @classmethod
    def expand_home(cls, value: Path | None) -> Path | None:
        return value and value.expanduser()

    @field_validator("public_url")
    @classmethod
    def as_origin(cls, value: str | None) -> str | None:
        """Spells the address as a browser spells an Origin header."""
        if value is None:
            return None
        url = urlsplit(value.lower())
        default_port = {"http": 80, "https": 443}.get(url.scheme)
        if not default_port or not url.hostname or url.path.strip("/") or url.query or url.username:
            raise ValueError("give a scheme and a host only, such as https://minutes.example.org")
        host = url.netloc.removesuffix(f":{default_port}").encode("idna").decode()
        return f"{url.scheme}://{host}"

    @property
    def address(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @property
    def archives_dir(self) -> Path:
        """Returns the folder that is TorchServe's model store."""
        return self.models_dir / "torchserve"

    def as_environment(self) -> dict[str, str]:
        """Returns the variables that give another process these same settings."""
        values = self.model_dump(exclude_none=True) | {"summarizers": ",".join(self.summarizers)}
        return {PREFIX + name.upper(): str(value) for name, value in values.items()}
