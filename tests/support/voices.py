"""Speech in other languages than the sample meeting's, from the eSpeak NG synthesizer."""

import io
import subprocess
from functools import cache

import numpy as np

from minutebook.speech.samples import Decoder

SAYINGS = {
    "de": "Guten Morgen, wir sprechen heute über das Dach. Es regnet seit einer Woche in die "
    "Bibliothek, und die Reparatur kostet mehr, als wir im letzten Jahr geplant haben.",
    "es": "Buenos días, hoy vamos a hablar del tejado. Hace una semana que entra agua en la "
    "biblioteca, y la reparación cuesta más de lo que habíamos previsto el año pasado.",
    "ru": "Доброе утро, сегодня мы говорим о крыше. Уже неделю вода течёт в библиотеку, "
    "и ремонт стоит больше, чем мы планировали в прошлом году.",
    "ja": "おはようございます。きょうは やねに ついて はなします。としょかんに あめが "
    "はいって います。しゅうりは とても たかいと おもいます。よろしく おねがいします。",
}


@cache
def saying(language):
    return spoken(SAYINGS[language], language)


def spoken(text, voice):
    command = ["espeak-ng", "--stdout", "-s", "150", "-v", voice, "--", text]
    wav = subprocess.run(command, capture_output=True, check=True).stdout
    return np.concatenate(list(Decoder(io.BufferedReader(io.BytesIO(wav)))))
