"""The models that hear speech, as the commands and the transcription worker both get them."""

from functools import cached_property

from minutebook.models.cache import ModelCache
from minutebook.models.registry import ModelRegistry, PendingDownload
from minutebook.settings import Settings
from minutebook.speech.recognizer import Recognizer
from minutebook.speech.recognizer_choice import RecognizerChoice, choose_recognizer
from minutebook.speech.speakers.encoder import SpeakerEncoder
from minutebook.speech.speakers.model import EncoderChoice
from minutebook.text.language_detection import likelihoods
from minutebook.text.languages import DEFAULT_LANGUAGE


class SpeechModels:
    """Gives the recognizers and the speaker encoder, each fetched and loaded when first used."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._cache = ModelCache(settings.models_dir)
        self._recognizers = ModelRegistry[Recognizer](self._cache, settings.threads)

    @cached_property
    def encoder(self) -> SpeakerEncoder:
        return EncoderChoice().load(self._cache, self._settings.threads)

    def choice_for(self, language: str | None) -> RecognizerChoice:
        settings = self._settings
        return choose_recognizer(settings.recognizer, settings.whisper, language, settings.device)

    def recognizer_for(self, language: str | None) -> Recognizer:
        """Returns the recognizer for a language, or with None, one that can tell which it is."""
        return self._recognizers.get(self.choice_for(language))

    def pending(self, language: str | None) -> PendingDownload | None:
        """Returns the download that `recognizer_for` would wait for, if any, and starts it."""
        return self._recognizers.pending(self.choice_for(language))

    def load_defaults(self) -> None:
        """Loads what a new meeting needs."""
        _ = self.recognizer_for(DEFAULT_LANGUAGE), self.encoder
        likelihoods("")  # Otherwise the first short line would wait for this model.
