"""`minutebook`, with a scripted recognizer and summarizer, and no judge. The rest is real."""

from minutebook.cli import main
from minutebook.minutes.grounding.judge import JudgeChoice
from minutebook.minutes.summarizers.seq2seq import Seq2SeqChoice
from minutebook.speech.recognizers import RecognizerChoice
from tests.support.fakes import MeasuringRecognizer, ScriptedSummarizer

RecognizerChoice.load = lambda *_: MeasuringRecognizer()
Seq2SeqChoice.load = lambda *_: ScriptedSummarizer()
JudgeChoice.load = lambda *_: None
main()
