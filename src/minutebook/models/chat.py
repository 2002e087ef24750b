"""A language model behind an OpenAI-compatible URL."""

import hashlib
import json
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property

import httpx
from pydantic import BaseModel, Field, ValidationError

from minutebook.errors import ModelError
from minutebook.models.cache import ModelCache
from minutebook.models.language import Prompt
from minutebook.settings import CHAT_TIMEOUT_SECONDS

PREFIX = "chat:"
ATTEMPTS = 3
# Other meetings wait meanwhile. A longer rest is left to the worker, which tries again later.
LONGEST_WAIT_SECONDS = 20.0
MAX_RESPONSE_BYTES = 1_000_000
# For a model that thinks although it was asked not to, as thinking counts towards the limit.
THINKING_TOKENS = 4096


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int = 0


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class _AttemptError(Exception):
    """Its message is ours: a server's own may repeat the meeting's text, or the key."""

    def __init__(self, cause: str, *, wait_seconds: float = 0.0, lasting: bool = False) -> None:
        super().__init__(cause)
        self.wait_seconds = wait_seconds
        self.lasting = lasting or wait_seconds > LONGEST_WAIT_SECONDS


@dataclass(frozen=True)
class ChatModel:
    url: str = field(repr=False)
    """What comes before `/chat/completions`, such as `http://localhost:11434/v1`."""
    model: str
    key: str | None = field(default=None, repr=False)
    timeout_seconds: float = CHAT_TIMEOUT_SECONDS
    """For one attempt."""
    pause_seconds: float = 1.0
    """After the server fails without saying how long to wait."""

    @property
    def name(self) -> str:
        return PREFIX + self.model

    @property
    def version(self) -> str:
        """Names the model and its server, whose address is hashed as it may hold a secret."""
        return f"{self.name} {hashlib.sha256(self.url.encode()).hexdigest()[:12]}"

    def is_ready(self, cache: ModelCache) -> bool:
        return True

    def fetch(self, cache: ModelCache) -> None:
        """Does nothing, as the model stays on its server."""

    def load(self, cache: ModelCache, threads: int) -> "ChatModel":
        return self

    def complete(self, prompts: Sequence[Prompt]) -> list[str]:
        """Returns an answer to each prompt, or raises ModelError if no attempt gives one."""
        return [self._complete(prompt) for prompt in prompts]

    def _complete(self, prompt: Prompt) -> str:
        attempt, most_tokens = 0, prompt.most_tokens
        while True:
            try:
                choice = self._ask(prompt, most_tokens)
                text = re.sub(r"(?s)^\s*<think>.*?(?:</think>|$)", "", choice.message.content or "")
                if choice.finish_reason != "length":
                    return text.strip()
                if text.strip():
                    return text.strip().rpartition("\n")[0]
                most_tokens = prompt.most_tokens + THINKING_TOKENS
                raise _AttemptError("used up its answer on thinking")
            except _AttemptError as error:
                attempt += 1
                if error.lasting or attempt == ATTEMPTS:
                    raise ModelError(f"The chat model {self.model} {error}") from None
                time.sleep(error.wait_seconds)

    def _ask(self, prompt: Prompt, most_tokens: int) -> _Choice:
        # What was said stays out of the instructions.
        messages = [
            {"role": "system", "content": prompt.guide},
            {"role": "user", "content": prompt.material + prompt.request},
        ]
        while True:
            options = {name: values[0] for name, values in self._options.items() if values}
            limit = "max_tokens" if options.pop("max_tokens", None) else "max_completion_tokens"
            request = {"model": self.model, "messages": messages, limit: most_tokens, **options}
            response, body = self._post(request)
            named = [name for name in self._options if name in request and name.encode() in body]
            if response.status_code not in (400, 422) or not named:
                self._see_status(response)
                return _read(body, len(" ".join(each["content"] for each in messages).split()))
            del self._options[named[0]][:1]

    @cached_property
    def _options(self) -> dict[str, list[object]]:
        """The values that are left to try for each parameter which a server may reject by name."""
        return {"max_tokens": [True], "temperature": [0], "reasoning_effort": ["none", "low"]}

    @cached_property
    def _client(self) -> httpx.Client:
        # A redirect could carry the meeting to a host that the operator did not name.
        return httpx.Client(timeout=self.timeout_seconds, follow_redirects=False)

    def _post(self, request: dict[str, object]) -> tuple[httpx.Response, bytes]:
        headers = {"Content-Type": "application/json"}
        if self.key:
            headers["Authorization"] = f"Bearer {self.key}"
        deadline, body = time.monotonic() + self.timeout_seconds, bytearray()
        try:
            url = httpx.URL(self.url)
            url = url.copy_with(path=f"{url.path.rstrip('/')}/chat/completions")
            content = json.dumps(request)
            with self._client.stream("POST", url, content=content, headers=headers) as response:
                for part in response.iter_bytes():
                    body += part
                    if len(body) > MAX_RESPONSE_BYTES:
                        raise _AttemptError("sent an answer that is too long")
                    # The client's own time-out starts afresh with every byte.
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        except httpx.TimeoutException:
            cause = f"did not answer in {self.timeout_seconds:g} seconds (--chat-timeout)"
            raise _AttemptError(cause) from None
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, httpx.LocalProtocolError, ValueError):
            raise _AttemptError("has a URL or a key that is not valid", lasting=True) from None
        except httpx.HTTPError as error:
            cause = f"cannot be reached ({type(error).__name__})"
            raise _AttemptError(cause, wait_seconds=self.pause_seconds) from None
        return response, bytes(body)

    def _see_status(self, response: httpx.Response) -> None:
        status = response.status_code
        if status in (408, 429) or response.is_server_error:
            wait = _seconds_until(response.headers.get("Retry-After", ""), self.pause_seconds)
            cause = "is busy" if status in (429, 503) else "failed"
            raise _AttemptError(f"{cause} (HTTP {status})", wait_seconds=wait)
        if not response.is_success:
            cause = {
                **dict.fromkeys(range(300, 400), "is redirected: give its final URL"),
                **dict.fromkeys([401, 403], "needs another key"),
                404: "was not found: check its name, and the URL, which usually ends in /v1",
            }.get(status, "rejected the request: it needs 4,096 tokens of context")
            raise _AttemptError(f"{cause} (HTTP {status})", lasting=True)


def _seconds_until(retry_after: str, default: float) -> float:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max(0.0, (parsedate_to_datetime(retry_after) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return default


def _read(body: bytes, prompt_words: int) -> _Choice:
    try:
        completion = _Completion.model_validate_json(body)
    except ValidationError:
        raise _AttemptError("did not answer with a chat completion") from None
    # Some servers cut a prompt to their context and say nothing. A word is at least one token.
    if completion.usage and 0 < completion.usage.prompt_tokens < prompt_words:
        cause = "read only part of the request: give it 4,096 tokens of context"
        raise _AttemptError(cause, lasting=True)
    choice = completion.choices[0]
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise _AttemptError("refused to answer")
    return choice
