"""The models that write minutes, as the commands and the summarization worker both get them."""

from functools import cached_property

from minutebook.errors import ModelError
from minutebook.minutes.writer import Writer, writer_for
from minutebook.models.built_in import BuiltInChoice, BuiltInModel
from minutebook.models.cache import ModelCache
from minutebook.models.choice import choose_summarizer, configured_summarizers, default_summarizer
from minutebook.models.embedder import Embedder, EmbedderChoice
from minutebook.models.language import LanguageModel
from minutebook.models.registry import ModelRegistry, PendingDownload
from minutebook.models.seq2seq import Seq2SeqChoice
from minutebook.models.summarizer import Summarizer
from minutebook.settings import Settings


class MinutesModels:
    """Gives the writers, the judge and the embedder, each fetched and loaded when first used."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._cache = ModelCache(settings.models_dir)
        self._chosen = ModelRegistry[LanguageModel | Summarizer](self._cache, settings.threads)

    @cached_property
    def judge(self) -> BuiltInModel:
        return BuiltInChoice().load(self._cache, self._settings.threads)

    @cached_property
    def embedder(self) -> Embedder:
        return EmbedderChoice().load(self._cache, self._settings.threads)

    def default_writer(self) -> Writer:
        """Returns the writer that a new meeting gets."""
        return self.writer_named(configured_summarizers(self._settings)[0])

    def writer_named(self, name: str) -> Writer:
        choice = choose_summarizer(name, self._settings)
        chosen = self._chosen.get(choice) if choice else None
        return writer_for(self.judge, chosen)

    def pending(self, name: str) -> PendingDownload | None:
        """Returns the download that `writer_named` would wait for, if any, and starts it."""
        try:
            choice = choose_summarizer(name, self._settings)
        except ModelError:
            return None  # `writer_named` reports it, to whoever needs the writer
        return self._chosen.pending(choice) if choice else None

    def load_defaults(self) -> None:
        """Loads what a new meeting needs. A server that is away holds up only its own points."""
        if isinstance(default := default_summarizer(self._settings), Seq2SeqChoice):
            self._chosen.get(default)
        _ = self.judge, self.embedder
