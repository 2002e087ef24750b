import numpy as np


def test_only_audio_counts_as_transcribing(desk):
    def status():
        return [desk.changes()["status"][name] for name in ("state", "transcribing")]

    action = desk.request("POST", "/outcomes", {"kind": "action", "text": "Call the roofer."})
    desk.request("PATCH", f"/outcomes/{action['id']}", {"status": "done"})
    assert status() == ["processing", False]
    desk.request("PUT", "/tracks/ada", {"speaker": "Ada"})
    desk.send_chunk("ada", 0, np.zeros(16_000, np.float32))
    desk.request("POST", "/stop")
    assert status() == ["processing", True]
