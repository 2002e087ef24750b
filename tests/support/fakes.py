"""Stand-ins for the models, for scripting what happens while one is at work."""

import zlib

from minutebook.meeting import SAMPLE_RATE, Word


class Scripted:
    def __init__(self):
        self.calls = []
        self.meanwhile = []  # one is run, and may raise, during each of the next calls

    def _called(self, argument):
        self.calls.append(argument)
        if self.meanwhile:
            self.meanwhile.pop(0)()


class ScriptedSummarizer(Scripted):
    """Answers with the first sentence that it is given."""

    load_error = None

    def load(self):
        if self.load_error:
            raise self.load_error
        return self

    def writes(self, language):
        return True

    def fits(self, dialogue):
        return True

    def summarize(self, dialogue):
        self._called(dialogue)
        return [dialogue.partition(".")[0].replace(":", " says that") + "."]


class ScriptedFinder(Scripted):
    def __init__(self):
        super().__init__()
        self.finds = []

    def find(self, utterances, **options):
        found = list(self.finds)
        self._called(utterances)
        return found


class MeasuringRecognizer(Scripted):
    """Hears one word, which differs if a single sample does."""

    def recognize(self, samples, language, terms=()):
        self._called(len(samples))
        name = f"heard{zlib.crc32(samples.tobytes())}"
        return [Word(text=name, start=0, end=len(samples) / SAMPLE_RATE)]


def raising(error):
    def fail():
        raise error

    return fail
