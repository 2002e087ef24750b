"""A person in an Etherpad pad, in a real browser."""

from playwright.sync_api import expect

from tests.support.chromium import new_page, note_passing
from tests.support.instance import wait_for

SELECT = """(body, [first, last, collapse]) => {
  const walker = document.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const text = nodes.map((node) => node.data).join("").replaceAll("\\u00a0", " ");
  const point = (offset, isEnd) => {
    for (const node of nodes) {
      if (offset < node.length + isEnd) return [node, offset];
      offset -= node.length;
    }
  };
  const start = text.indexOf(first);
  const end = point(text.indexOf(last, start) + last.length, true);
  body.focus();
  getSelection().setBaseAndExtent(...(collapse ? end : point(start, false)), ...end);
}"""


class Visitor:
    def __init__(self, context, etherpad, pad_id):
        self.pad_id, self._etherpad = pad_id, etherpad
        self.page = new_page(context)
        self.is_told = note_passing(self.page, "#minutebook-problem, .gritter-item")
        self.keyboard = self.page.keyboard
        self.errors, self.heard, self.sent = [], [], []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("websocket", self._listen)
        frame = self.page.frame_locator("[name=ace_outer]").frame_locator("[name=ace_inner]")
        self.editor = frame.locator("#innerdocbody")
        self.page.goto(f"{etherpad.url}/p/{pad_id}")
        expect(self.page.locator("#editorcontainer.initialized")).to_be_attached()

    def _listen(self, socket):
        socket.on("framereceived", lambda frame: self.heard.append(str(frame)))
        socket.on("framesent", lambda frame: self.sent.append(str(frame)))

    def until(self, condition):
        """Playwright hands over what it has heard only during a call."""
        wait_for(lambda: self.page.title() and condition())

    def lines(self):
        """As Etherpad's server has them."""
        return self._etherpad.lines(self.pad_id)

    def open_popup(self):
        self.page.bring_to_front()
        if not self.page.locator("#minutebook.popup-show").count():
            self.page.locator("#minutebook-button").click()

    def close_popup(self):
        self.page.locator("#minutebook-button").click()

    def submit(self, link):
        self.open_popup()
        self.page.get_by_label("The meeting's edit link").fill(link)
        self.page.get_by_role("button", name="Link", exact=True).click()

    def link(self, link):
        """Gives the transcript pad's id."""
        self.submit(link)
        address = self.page.get_by_role("link", name="Open the transcript").get_attribute("href")
        self.close_popup()
        return address.removeprefix("./").replace("%24", "$")

    def command(self, **command):
        """What the plugin's own buttons would send."""
        self.page.evaluate(
            "command => pad.collabClient.sendMessage({type: 'MINUTEBOOK', ...command})", command
        )

    def sees(self, text):
        expect(self.editor).to_contain_text(text)

    def select(self, first, last=None):
        self._select(first, last or first, collapse=False)

    def go_after(self, text):
        self._select(text, text, collapse=True)

    def change(self, old, new):
        self.select(old)
        self.keyboard.type(new)

    def _select(self, first, last, *, collapse):
        self.page.bring_to_front()
        self.sees(first)
        self.editor.evaluate(SELECT, [first, last, collapse])
