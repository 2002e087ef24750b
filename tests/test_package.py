"""The package works outside the checkout, with the front end inside it."""

import re
import site
import subprocess
import sys
from pathlib import Path

from tests.support.instance import http

ROOT = Path(__file__).parents[1]


def test_a_package_built_from_a_git_url_serves_its_pages(tmp_path, start_instance):
    source, environment = tmp_path / "source", tmp_path / "environment"
    tracked = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT)
    source.mkdir()
    subprocess.run(["xargs", "-0", "cp", "--parents", "-t", source], input=tracked, cwd=ROOT)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "All"]):
        subprocess.run([*git, *step], cwd=source, check=True)

    # pip builds the wheel and installs it. The dependencies are borrowed, not installed again.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", environment], check=True)
    pip = [sys.executable, "-m", "pip", f"--python={environment}"]
    subprocess.run([*pip, "install", "--quiet", "--no-deps", f"git+{source.as_uri()}"], check=True)
    [packages] = environment.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    instance = start_instance(executable=environment / "bin" / "minutebook")
    assert str(environment) in instance.child("web").cmdline()[0]
    pages = [http.get(instance.url + path).text for path in ("/", "/m/any", "/jitsi-frame")]
    assets = [re.findall(r'"(/static/[^"]+)"', page) for page in pages]
    assert all(assets)
    for path in {"/static/sample/sample.json"}.union(*assets):
        assert http.get(instance.url + path).status_code == 200
    assert instance.new_meeting().say("Hello.") == ["1"]


def test_the_pins_name_no_download_address():
    assert "://" not in (ROOT / "constraints.txt").read_text()
    assert '"resolved"' not in (ROOT / "frontend" / "package-lock.json").read_text()
