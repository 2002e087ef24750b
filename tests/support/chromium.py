"""The system's Chromium, kept off the network."""

import json
import shutil

from playwright.sync_api import expect

from tests.support.instance import PATIENCE_SECONDS

PATIENCE_MS = PATIENCE_SECONDS * 1000
expect.set_options(timeout=PATIENCE_MS)

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]
FEATURES_OFF = [
    # Two pages of the address bar's own in each new window, which cost more than ours does.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    "SpareRendererForSitePerProcess",
    "WebRtcHideLocalIpsWithMdns",  # it would announce names on the network
    # This list replaces Playwright's, so it repeats what that needs to steer and to stay offline.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "Translate",
]

_NOTE = """selector => {
    if (window !== top) return;
    const [seen, texts] = [((window.passed ??= {})[selector] = []), new WeakMap()];
    new MutationObserver(() => {
        for (const each of document.querySelectorAll(selector)) {
            if (texts.get(each) !== each.textContent) seen.push(each.textContent);
            texts.set(each, each.textContent);
        }
    }).observe(document, { subtree: true, childList: true, attributeFilter: ["class"] });
}"""
_SAW = """([selector, text]) => {
    const at = passed[selector].findIndex((seen) => seen.includes(text));
    return at >= 0 && passed[selector].splice(0, at + 1);
}"""


def launch_chromium(playwright, *flags, **options):
    found = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    assert found, "The tests need Chromium on the PATH; `make test` installs it."
    flags = [*QUIET, f"--disable-features={','.join(FEATURES_OFF)}", *flags]
    return playwright.chromium.launch(executable_path=found, args=flags, **options)


def new_page(context):
    """`context` is a Playwright browser or context."""
    page = context.new_page()
    page.set_default_timeout(PATIENCE_MS)
    return page


def note_passing(page, selector):
    """Gives a function that waits until some element of that kind has held a text.

    For what shows only for seconds, which a busy machine may spend elsewhere. It sees the pages
    that are loaded from now on, and each sighting answers one call.
    """
    page.add_init_script(f"({_NOTE})({json.dumps(selector)})")
    return lambda text: page.wait_for_function(_SAW, arg=[selector, text], polling=100)


def microphone_flags(wav):
    """For a browser whose microphone hears that file, from each Record on."""
    return [
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={wav}%noloop",
    ]
